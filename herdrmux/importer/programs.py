"""What runs in a pane of tmux, and the line that would start it again."""

import shlex
from typing import NamedTuple

from herdrmux.agents.detection.identify import identify, program_name
from herdrmux.agents.manifests.library import Library
from herdrmux.agents.resuming.arguments import read_arguments
from herdrmux.agents.resuming.resume import resume_line
from herdrmux.api.pane_io.shells import SHELLS
from herdrmux.system import processes
from herdrmux.system.launches.reading import read_launch
from herdrmux.system.processes import ProcessInfo


class Running(NamedTuple):
    line: str = ""  # none for a shell at its prompt
    agent: str = ""
    is_certain: bool = True  # or else the agent's line might give it more rights


def running_in(pid: int, library: Library) -> Running:
    group = processes.foreground_group_of(pid)
    members = processes.group_members(group, pid) if group else []
    if agent := identify(
        members,
        library,
        lambda each: processes.environment_value(each, "HERDR_AGENT"),
        processes.resolve_path,
    ):
        manifest = library.find(agent.kind)
        doubt = read_launch(agent, pid, manifest, library).doubt if manifest else ""
        return _resumed(library, agent.kind, agent.arguments, doubt)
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
    return _resumed(library, agent.kind, agent.arguments) if agent else Running(line)


def _resumed(library: Library, kind: str, arguments: tuple[str, ...], doubt: str = "") -> Running:
    manifest = library.find(kind)
    words = (resume_line(manifest, None, arguments) or (manifest.command,)) if manifest else ()
    is_unclear = manifest and read_arguments(manifest.resuming, arguments).doubt
    return Running(shlex.join(words), kind, not (doubt or is_unclear))
