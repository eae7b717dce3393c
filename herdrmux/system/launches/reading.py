"""Reading an agent's launch from its processes, as soon as it has been found."""

import os
import re
import shutil
from contextlib import suppress
from typing import TYPE_CHECKING

from herdrmux.agents.detection.identify import AgentProcess, identify, script_of
from herdrmux.agents.manifests.library import Library
from herdrmux.agents.manifests.manifest import Manifest, Words
from herdrmux.agents.resuming.launch import AgentLaunch, SeenCommand, command_of
from herdrmux.late import LateModule
from herdrmux.system import processes
from herdrmux.system.processes import ProcessInfo

if TYPE_CHECKING:
    import psutil
else:
    psutil = LateModule("psutil")

# A program that runs in one of these may write a title over its command.
_RUNTIME = re.compile("node|python|bun", re.I)
_SCRIPT_LENGTH = 1 << 14
_NAMESPACES = ("user", "mnt", "net", "pid")
_RESTRICTIONS = ("Uid:", "NoNewPrivs:", "Seccomp:", "Seccomp_filters:")


def read_launch(
    agent: AgentProcess, pane_pid: int, manifest: Manifest, library: Library
) -> AgentLaunch:
    command = _command(agent, pane_pid, manifest, library)
    environment, doubt = processes.environment(command.pid), command.doubt
    directory = _first_directory(command.pid, environment)
    program = _located(command.program or (manifest.command,), directory, environment)
    if _confinement(command.pid) != _confinement(os.getpid()) and not doubt:
        doubt = "it ran in a sandbox, or as another user"
    elif not environment:
        doubt = doubt or "its environment could not be read"
    elif re.search("[\ud800-\udfff]", "".join((*program, *command.arguments, directory))):
        doubt = doubt or "its command is not UTF-8"
    variables = tuple(environment.items())
    return AgentLaunch(agent.pid, program, command.arguments, directory, variables, doubt)


def _command(
    agent: AgentProcess, pane_pid: int, manifest: Manifest, library: Library
) -> SeenCommand:
    lineage: list[ProcessInfo] = []
    for _, each in processes.lineage(agent.pid):
        lineage.append(each)
        if each.pid == pane_pid:
            break
    if not lineage or not lineage[0].argv:
        return SeenCommand(agent.pid, (), agent.arguments, "its command could not be read")
    own, runtime = lineage[0], os.path.basename(processes.executable(agent.pid))
    is_renamed = _RUNTIME.match(runtime) and not _RUNTIME.search(os.path.basename(own.argv[0]))
    if is_renamed and not any(own.argv[1:]):
        program = own.argv[0] if "/" in own.argv[0] else manifest.command
        lineage[0] = own._replace(argv=[program, *agent.arguments])
        command = command_of(lineage, manifest, agent.arguments)
        if agent.arguments or command.pid != agent.pid or _had_no_arguments(own):
            return command
        return command._replace(doubt="it erased its arguments before they could be read")
    found = identify(
        [own], library, resolve=processes.resolve_path, executable=processes.executable
    )
    command = command_of(lineage, manifest, found.arguments if found else None)
    if found is None and (wrapper := _wrapper_of(command, manifest)):
        return command._replace(program=(wrapper,))
    return _without_script(command) if is_renamed else command


def _wrapper_of(command: SeenCommand, manifest: Manifest) -> str | None:
    """The script, under the agent's name, that set HERDR_AGENT and then became this program."""
    path = shutil.which(manifest.command, path=processes.environment_value(command.pid, "PATH"))
    if path is None or command.doubt or not script_of(command.program)[0]:
        return None
    with suppress(OSError), open(path, errors="replace") as script:
        text = script.read(_SCRIPT_LENGTH)
        return path if "HERDR_AGENT" in text and command.program[-1] in text else None
    return None


def _had_no_arguments(own: ProcessInfo) -> bool:
    """Node pads a program's new name to the length of its old command."""
    script = shutil.which(own.argv[0], path=processes.environment_value(own.pid, "PATH"))
    return len(" ".join(own.argv)) == len(f"node {script}")


def _without_script(command: SeenCommand) -> SeenCommand:
    """A wrapper that gives Node its own name will name the script again."""
    for at, word in enumerate(command.arguments):
        if re.fullmatch(r"/.*\.[cm]?js", word):
            return command._replace(arguments=command.arguments[at + 1 :])
        if not word.startswith("-"):
            break
    return command


def _first_directory(pid: int, environment: dict[str, str]) -> str:
    """An agent may change to a directory that its arguments name, and will do so again.

    Only a shell keeps PWD true, so its parent's directory has to agree.
    """
    given = environment.get("PWD", "")
    now = processes.working_directory(pid) or given
    parent = processes.parent_of(pid)
    places = now, parent and processes.working_directory(parent)
    return given if given and os.path.realpath(given) in places else now


def _located(program: Words, directory: str, environment: dict[str, str]) -> Words:
    """Its last link is not followed: an update moves that."""
    name = program[0]
    path = name if "/" in name else shutil.which(name, path=environment.get("PATH"))
    if path is None:
        return program
    return tuple(map(_lasting, (os.path.normpath(os.path.join(directory, path)), *program[1:])))


def _lasting(path: str) -> str:
    """Some version managers link each shell to its programs from a folder that a reboot empties."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name) if path.startswith("/run/user/") else path


def _confinement(pid: int) -> list[object]:
    """What a sandbox leaves on a process, even if it has replaced itself with that."""
    marks: list[object] = []
    with suppress(OSError, psutil.Error):
        marks.append(psutil.Process(pid).uids())
        marks += [os.readlink(f"/proc/{pid}/ns/{name}") for name in _NAMESPACES]
        with open(f"/proc/{pid}/status", errors="replace") as status:
            marks += [line for line in status if line.startswith(_RESTRICTIONS)]
    return marks
