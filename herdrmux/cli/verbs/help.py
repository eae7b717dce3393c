"""`herdrmux help`: the manual, or one entry of it."""

import difflib
import pydoc
import re
import shutil
import sys

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.declarations import Argument, Count, Subcommand, Value
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.verbs.declaring import Options, verb
from herdrmux.cli.verbs.manual import ManualEntry, read_passages, render
from herdrmux.system.paths import data_path

_TOPICS = Argument("topics", Value("NAME"), "a verb, command, option or hook", Count.ANY_WORDS)
_WIDEST = 100


@verb(Subcommand("", "Show the manual, or one entry of it", takes=[_TOPICS]), misuse_status=1)
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
    topics = options.topics
    passages = read_passages((data_path("man") / "herdrmux.1").read_text())
    width = min(max(shutil.get_terminal_size().columns, 40), _WIDEST) - 1
    if topics:
        print(render(_entries(passages, " ".join(topics)), width), end="")
    elif sys.stdout.isatty():
        pydoc.pager(render(passages, width))
    else:
        print(render(passages, width), end="")
    return 0


def _entries(passages: list[ManualEntry], topic: str) -> list[ManualEntry]:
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
