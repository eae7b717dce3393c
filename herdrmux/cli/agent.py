"""`herdrmux agent VERB`."""

import sys

from herdrmux.cli import agent_explain
from herdrmux.cli.flags import Invocation


def main(invocation: Invocation, socket_path: str) -> int:
    words = invocation.command[1:]
    if words[:1] == ["explain"]:
        return agent_explain.main(invocation, socket_path, words[1:])
    wants_help = words in (["-h"], ["--help"])
    print(
        agent_explain.parser().format_usage(), end="", file=sys.stdout if wants_help else sys.stderr
    )
    return 0 if wants_help else 2
