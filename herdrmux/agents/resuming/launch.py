"""How an agent was started, as the processes in its pane show it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from herdrmux.agents.detection.identify import Process, program_name, script_of
from herdrmux.agents.manifests.manifest import Manifest, Words
from herdrmux.stored import stored

Variables = tuple[tuple[str, str], ...]

# These hand on what they were given, and restrict nothing.
_PLAIN_PARENTS = re.compile(
    "sh|ash|dash|bash|m?ksh|oksh|yash|zsh|fish|t?csh|nu|pwsh|elvish|xonsh|login"
    "|np[mx]|pnp[mx]|yarn|bunx|volta-shim"
)


@stored("pid program arguments directory environment doubt was_prompted", transient="is_followed")
@dataclass(frozen=True)
class AgentLaunch:
    """It holds secrets, so it stays in memory. A snapshot gets a SavedAgent."""

    pid: int
    program: Words = ()  # the executable, with any wrapper, runtime and script
    arguments: Words = ()
    directory: str = ""
    environment: Variables = ()
    doubt: str = ""  # why that may not be all
    was_prompted: bool = False  # a turn began before anybody had typed
    is_followed: bool = False  # this server has seen every key that it was sent


class SeenCommand(NamedTuple):
    pid: int  # of the process that it made
    program: Words
    arguments: Words
    doubt: str = ""


def command_of(
    lineage: Sequence[Process], manifest: Manifest, arguments: Sequence[str] | None
) -> SeenCommand:
    """`lineage` is the agent and its ancestors in the pane, the nearest first.

    There are no `arguments` if only HERDR_AGENT says that it is an agent. A wrapper may be a
    sandbox, so it is run again too.
    """
    agent = lineage[0]
    outermost = next((each for each in reversed(lineage[1:]) if not _is_plain(each)), agent)
    argv = tuple(outermost.argv)
    if outermost is agent and arguments is not None:
        program = argv[: len(_trimmed(argv)) - len(arguments)]
        return SeenCommand(agent.pid, program, argv[len(program) :])
    places = [
        at + 1
        for at, word in enumerate(argv)
        if program_name(word) in manifest.processes
        and (arguments is None or _trimmed(argv[at + 1 :]) == tuple(arguments))
    ]
    script, at = script_of(argv)
    if outermost is agent and script:
        places = [at + 1]
    if len(places) == 1:
        return SeenCommand(outermost.pid, argv[: places[0]], argv[places[0] :])
    wrapper = program_name(argv[0] if argv else outermost.name)
    doubt = f"it ran under {wrapper}, which may have restricted it"
    return SeenCommand(agent.pid, (manifest.command,), tuple(arguments or ()), doubt)


def _is_plain(parent: Process) -> bool:
    """npm makes its whole command its name."""
    words = (script_of(parent.argv)[0], *parent.argv[:1])
    return any(_PLAIN_PARENTS.fullmatch(program_name(word).partition(" ")[0]) for word in words)


def _trimmed(argv: Words) -> Words:
    """As `identify` counts them."""
    return _trimmed(argv[:-1]) if argv and not argv[-1] else argv
