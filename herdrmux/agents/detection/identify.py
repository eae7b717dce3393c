"""Which agent, if any, a pane's foreground processes are."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from herdrmux.agents.manifests.library import Library
from herdrmux.agents.manifests.manifest import Manifest, Words
from herdrmux.stored import stored

# A runtime's name, and the options after which it runs no script.
_RUNTIMES = (
    (re.compile("node|nodejs|bun"), re.compile("-[ep]+|--(eval|print)(=.*)?", re.DOTALL)),
    (re.compile(r"python[0-9.]*t?"), re.compile("-[BEIOSsuq]*[cm].*", re.DOTALL)),
    (re.compile("sh|bash|dash|zsh|fish"), re.compile("-[a-z]*c[a-z]*|--command")),
)
_OPTIONS_WITH_VALUES = (
    *("-r", "--require", "--loader", "--import", "--experimental-loader", "--inspect-port"),
    *("-W", "-X", "-S", "-L", "-o"),
)


class Process(Protocol):
    @property
    def pid(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def argv(self) -> Sequence[str]: ...


@stored("kind pid arguments")
@dataclass(frozen=True)
class AgentProcess:
    kind: str
    pid: int
    arguments: Words = ()  # what follows the program or script; none behind a sandbox


def identify(
    group: Sequence[Process],
    library: Library,
    hint: Callable[[int], str] = lambda pid: "",
    resolve: Callable[[int, str], str] = lambda pid, path: path,
) -> AgentProcess | None:
    """The leader comes first. `hint` gives a process's HERDR_AGENT; `resolve` follows its links."""
    by_own_name = None
    for process in group:
        for path, arguments in _programs(process):
            manifest = _manifest_at(path, library) or (
                _manifest_at(resolve(process.pid, path), library) if "/" in path else None
            )
            if manifest is None:
                continue
            if not _is_headless(manifest, arguments):
                found = AgentProcess(manifest.id, process.pid, tuple(arguments))
                if process is group[0] or path != process.name:
                    return found
                by_own_name = by_own_name or found
            break
    hinted = (
        AgentProcess(manifest.id, process.pid)
        for process in group
        if (manifest := library.find(hint(process.pid)))
    )
    return by_own_name or next(hinted, None)


def program_name(path: str) -> str:
    name = path.rpartition("/")[2].strip().lower().removeprefix("-")
    return re.sub(r"\.(exe|cmd|bat|ps1|[cm]?js)$", "", name)


def _programs(process: Process) -> Iterator[tuple[str, Sequence[str]]]:
    """Only a runtime's script counts among the arguments: `vim claude` is no agent."""
    argv = list(process.argv)
    while argv and not argv[-1]:  # what a program that renames itself leaves
        argv.pop()
    if script := _script_position(argv):
        yield argv[script], argv[script + 1 :]
    for path in (process.name, *argv[:1]):
        yield path, argv[(script or 0) + 1 :]


def _script_position(argv: Sequence[str]) -> int | None:
    runtime = program_name(argv[0]) if argv else ""
    inline = next((options for name, options in _RUNTIMES if name.fullmatch(runtime)), None)
    words = iter(enumerate(argv[1:], 1))
    for at, word in words:
        if inline is None or inline.fullmatch(word):
            break
        if word == "--":
            return at + 1 if at + 1 < len(argv) else None
        if word in _OPTIONS_WITH_VALUES:
            next(words, None)
        elif not word.startswith("-") and (runtime, word) != ("bun", "run"):
            return at
    return None


def _manifest_at(path: str, library: Library) -> Manifest | None:
    name, (_, _, package) = program_name(path), path.rpartition("node_modules/")
    for manifest in library.names():
        if any(
            name == known or (known.endswith("*") and name.startswith(known[:-1]))
            for known in manifest.processes
        ):
            return manifest
    package = re.sub(r"\.[cm]?js$", "", package)
    return next((manifest for manifest in library.names() if package in manifest.packages), None)


def _is_headless(manifest: Manifest, arguments: Sequence[str]) -> bool:
    """A listed option counts anywhere; any other listed word only as the first."""
    words = [word.partition("=")[0] for word in arguments]
    telling = {*words[:1], *(word for word in words if word.startswith("-"))}
    return not telling.isdisjoint(manifest.unless_arguments)
