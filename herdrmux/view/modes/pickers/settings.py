"""What a picker's command asks for."""

from enum import Enum, IntEnum
from typing import NamedTuple


class PreviewSize(Enum):
    """In the order in which `v` goes through them."""

    NORMAL = 0
    OFF = 1
    BIG = 2


class Level(IntEnum):
    """Of the tree of sessions."""

    SESSION = 0
    WINDOW = 1
    PANE = 2


class Settings(NamedTuple):
    template: str
    format: str
    key_format: str | None = None
    filter: str | None = None
    order: str = ""
    reverse: bool = False
    preview: PreviewSize = PreviewSize.NORMAL
    confirms: bool = True
    open_to: Level = Level.PANE
    whole_groups: bool = False
