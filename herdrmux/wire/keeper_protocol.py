"""Between the server and the keeper. Each frame is an object with a `kind`.

A keeper outlives upgrades, so a server must go on speaking every released version. Both sides
ignore kinds that they do not know. docs/contributing/formats.md lists the messages.
"""

from typing import NotRequired, TypedDict

VERSION = 1


class Spawn(TypedDict):
    program: str
    argv: list[str]
    directories: list[str]  # the first that exists is used
    environment: dict[str, str]
    size: tuple[int, int]  # columns, rows
    erase: int  # the tty's erase character
    pane: NotRequired[int]  # lets a new server tell whose it is, if no checkpoint does
