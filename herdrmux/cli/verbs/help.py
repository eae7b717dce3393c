"""`herdrmux help`: the manual, or one entry of it."""

import difflib
import pydoc
import re
import shutil
import sys

from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.verbs.manual import Passage, read_passages, render
from herdrmux.system.paths import data_path

USAGE = "usage: herdrmux help [verb | command | option | hook]"
_WIDEST = 100


def main(invocation: Invocation, socket_path: str) -> int:
    topics = invocation.command[1:]
    if topics in (["-h"], ["--help"]):
        print(USAGE)
        return 0
    passages = read_passages((data_path("man") / "herdrmux.1").read_text())
    width = min(max(shutil.get_terminal_size().columns, 40), _WIDEST) - 1
    if topics:
        print(render(_entries(passages, " ".join(topics)), width), end="")
    elif sys.stdout.isatty():
        pydoc.pager(render(passages, width))
    else:
        print(render(passages, width), end="")
    return 0


def _entries(passages: list[Passage], topic: str) -> list[Passage]:
    """Those of this name or alias; else all whose names start with it."""
    named = [
        (name, passage)
        for passage in passages
        if passage.kind == "TP"
        for name in (*passage.head.split()[:1], *re.findall(r"Alias: (\w+)", passage.body))
    ]
    found = [passage for name, passage in named if name == topic]
    found = found or [p for p in passages if p.kind == "TP" and p.head.startswith(topic)]
    if not found:
        close = difflib.get_close_matches(topic, [name for name, _ in named], n=1)
        raise Failure(f"no help on {topic}" + "".join(f". Did you mean {name}?" for name in close))
    return found
