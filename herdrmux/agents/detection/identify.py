"""Which agent, if any, a pane's foreground processes are."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from herdrmux.agents.manifests.library import Library
from herdrmux.agents.manifests.manifest import Manifest, Words
from herdrmux.stored import stored


class _Runtime(NamedTuple):
    """A program that runs the file named in its arguments. Each field is a pattern."""

    name: str
    inline: str  # the options after which it runs no file
    with_value: str  # the options that take the next word
    verbs: str = ""  # what may come before the file


_RUNTIMES = (
    _Runtime(
        "(node|nodejs|bun|tsx)[0-9]*",
        inline="-[ep]+|--(eval|print)(=.*)?",
        with_value="-[rC]|--(require|preload|import|(experimental-)?loader|inspect-port|env-file"
        "|conditions|title|cwd|disable-warning)",
        verbs="run",
    ),
    _Runtime("deno", inline="eval", with_value="-c|--config", verbs="run|x"),
    _Runtime("(python|pypy)[0-9.]*t?", inline="-[BEIOPSsuq]*[cm].*", with_value="-[WX]"),
    _Runtime(
        "sh|bash|dash|ash|ksh|zsh|fish",
        inline="-[a-z]*c[a-z]*|--command|-n",
        with_value="-[a-z]*o|-O|--rcfile|--init-file",
    ),
    _Runtime(r"ld(-.*)?\.so[.0-9]*", inline="--list", with_value="--(library-path|preload|argv0)"),
)
# What installers add to a name: Nix's `.claude-wrapped`, a wrapper's `claude.real`, a release's
# `codex-x86_64-unknown-linux-musl` or `grok-1.0.41`.
_PACKAGING = re.compile(
    r"^\.+|([-_.]((un)?wrapped_*|real|orig|original|bin|native|v?[0-9]+(\.[0-9]+)+"
    r"|linux|darwin|macos|apple|freebsd|unknown|musl|gnu|glibc|static|baseline|universal"
    r"|x86[-_]64|x64|amd64|aarch64|arm64))+$"
)
# A self-updating install names the file, or its folder, for the version alone.
_VERSIONED = re.compile(r"([^/]+)/versions/v?[0-9][^/]*(/index\.[cm]?js)?$")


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
    executable: Callable[[int], str] = lambda pid: "",
) -> AgentProcess | None:
    """The leader comes first.

    `hint` gives a process's HERDR_AGENT, `resolve` follows its links, and `executable` gives the
    file that it runs.
    """
    by_own_name = None
    for process in group:
        for path, arguments in _programs(process, executable):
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


def _bare_name(path: str) -> str:
    versioned = _VERSIONED.search(path)
    return _PACKAGING.sub("", program_name(versioned[1] if versioned else path))


def _programs(
    process: Process, executable: Callable[[int], str]
) -> Iterator[tuple[str, Sequence[str]]]:
    """Only a runtime's script counts among the arguments: `vim claude` is no agent."""
    argv = list(process.argv)
    while argv and not argv[-1]:  # what a program that renames itself leaves
        argv.pop()
    script, at = script_of(argv)
    arguments = argv[at + 1 :]
    for path in filter(None, (script, process.name, *argv[:1])):
        yield path, arguments
    if path := executable(process.pid):
        yield path, arguments


def script_of(argv: Sequence[str]) -> tuple[str, int]:
    """The file that a runtime was told to run, if any, and its place among the words."""
    name = _bare_name(argv[0]) if argv else ""
    runtime = next((each for each in _RUNTIMES if re.fullmatch(each.name, name)), None)
    if runtime is None:
        return "", 0
    words = iter(enumerate(argv[1:], 1))
    for at, word in words:
        following = argv[at + 1] if at + 1 < len(argv) else ""
        if word == "--":
            return following, at + 1
        if word == "-m":  # a Python module, named as its file would be
            return f"site-packages/{following.replace('.', '/')}.py", at + 1
        if re.fullmatch(runtime.inline, word, re.DOTALL):
            break
        if re.fullmatch(runtime.with_value, word):
            next(words, None)
        elif not word.startswith("-") and not re.fullmatch(runtime.verbs, word):
            return word, at
    return "", 0


def _manifest_at(path: str, library: Library) -> Manifest | None:
    names = {program_name(path), _bare_name(path)}
    for manifest in library.names():
        if any(
            name == known or (known.endswith("*") and name.startswith(known[:-1]))
            for known in manifest.processes
            for name in names
        ):
            return manifest
    if wanted := re.fullmatch(r"npm:(@?[^@]+)(@.*)?", path):  # Deno runs a package in place
        owners = (m for m in library.names() for p in m.packages if p.startswith(f"{wanted[1]}/"))
    else:
        script = re.sub(r".*(node_modules|site-packages)/|\.([cm]?js|py)$", "", path)
        owners = (manifest for manifest in library.names() if script in manifest.packages)
    return next(owners, None)


def _is_headless(manifest: Manifest, arguments: Sequence[str]) -> bool:
    """A listed option counts anywhere; any other listed word only as the first."""
    words = [word.partition("=")[0] for word in arguments]
    telling = {*words[:1], *(word for word in words if word.startswith("-"))}
    return not telling.isdisjoint(manifest.unless_arguments)
