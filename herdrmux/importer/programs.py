"""What runs in a pane of tmux, and the line that would start it again."""

import shlex
from typing import NamedTuple

from herdrmux.agents.detection.identify import identify, program_name, script_of
from herdrmux.agents.manifests.library import Library
from herdrmux.agents.manifests.manifest import Manifest, Words
from herdrmux.agents.resuming.arguments import read_arguments
from herdrmux.agents.resuming.launch import AgentLaunch
from herdrmux.agents.resuming.resume import resume_line
from herdrmux.agents.resuming.saved import SavedAgent, for_snapshot
from herdrmux.api.pane_io.shells import SHELLS
from herdrmux.system import processes
from herdrmux.system.launches.reading import read_launch
from herdrmux.system.processes import ProcessInfo


class Running(NamedTuple):
    line: str = ""  # none for a shell at its prompt
    agent: str = ""
    is_certain: bool = True  # or else the agent's line might give it more rights
    takes_latest: bool = False  # the line names no conversation


def running_in(pid: int, library: Library) -> Running:
    group = processes.foreground_group_of(pid)
    members = processes.group_members(group, pid) if group else []
    agent = identify(
        members,
        library,
        lambda each: processes.environment_value(each, "HERDR_AGENT"),
        processes.resolve_path,
    )
    if agent and (manifest := library.find(agent.kind)):
        launch = read_launch(agent, pid, manifest, library)
        return _resumed(manifest, launch, _variables(launch, manifest, pid))
    if not members or not members[0].argv:
        return Running()
    program, *arguments = members[0].argv
    if program_name(program) in SHELLS and arguments[:1] == ["-c"]:
        return Running("".join(arguments[1:2]))
    if program_name(program) in SHELLS and all(word.startswith("-") for word in arguments):
        return Running()
    pipeline = [
        members[0],
        *(each for each in members[1:] if processes.parent_of(each.pid) == pid != group),
    ]
    return Running(" | ".join(shlex.join(each.argv) for each in pipeline))


def running_as(line: str, library: Library) -> Running:
    """From a saved command line."""
    words = line.split()
    agent = identify([ProcessInfo(0, program_name(words[0]), words)], library) if words else None
    if agent and (manifest := library.find(agent.kind)):
        return _resumed(manifest, AgentLaunch(agent.pid, arguments=agent.arguments))
    return Running(line)


def _resumed(manifest: Manifest, launch: AgentLaunch, variables: Words = ()) -> Running:
    program, *rest = resume_line(manifest, None, launch.arguments) or (manifest.command,)
    is_bare = launch.doubt or not _is_wrapped(launch.program, manifest)
    words = *variables, *([program] if is_bare else launch.program), *rest
    given = read_arguments(manifest.resuming, launch.arguments)
    is_named = given.conversation and not given.forks and manifest.resuming.conversation
    return Running(shlex.join(words), manifest.id, not (launch.doubt or given.doubt), not is_named)


def _is_wrapped(program: Words, manifest: Manifest) -> bool:
    """Whether there is more to it than the agent and its runtime, such as a sandbox."""
    if not program:
        return False
    is_agent = program_name(program[-1]) in manifest.processes or "node_modules/" in program[-1]
    return not is_agent or script_of(program)[1] != len(program) - 1


def _variables(launch: AgentLaunch, manifest: Manifest, pane_pid: int) -> Words:
    """Those that chose its profile or its rights, and that it did not inherit from tmux."""
    inherited = processes.environment(processes.parent_of(pane_pid) or pane_pid)
    saved = for_snapshot(SavedAgent(manifest.id, environment=launch.environment), manifest)
    own = [f"{name}={value}" for name, value in saved.environment if inherited.get(name) != value]
    return ("env", *own) if own else ()
