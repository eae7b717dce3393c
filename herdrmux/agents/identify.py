"""Which agent, if any, a command line runs."""

import re
from collections.abc import Iterable, Sequence

from herdrmux.agents.manifest import Manifest

# A runtime's name, and the options after which it runs no script.
_RUNTIMES = (
    (re.compile("node|bun"), ("-e", "--eval", "-p", "--print")),
    (re.compile(r"python[0-9.]*"), ("-c", "-m")),
    (re.compile("sh|bash|dash|zsh|fish"), ("-c",)),
)
_OPTIONS_WITH_VALUES = (
    *("-r", "--require", "--loader", "--import", "--experimental-loader", "--inspect-port"),
    *("-W", "-X", "-S", "-L", "-o"),
)


def identify(name: str, argv: Sequence[str], manifests: Iterable[Manifest]) -> Manifest | None:
    """Only a runtime's script counts among the arguments: `vim claude` is no agent."""
    candidates = [_script(argv), name, *argv[:1]]
    for program in map(_program_name, filter(None, candidates)):
        for manifest in manifests:
            if program in manifest.processes:
                return manifest
    return None


def _program_name(path: str) -> str:
    return re.sub(r"\.(exe|cmd|bat|ps1|js)$", "", path.rpartition("/")[2].strip().lower())


def _script(argv: Sequence[str]) -> str | None:
    runtime = _program_name(argv[0]) if argv else ""
    no_script = next((options for name, options in _RUNTIMES if name.fullmatch(runtime)), None)
    words = iter(argv[1:])
    for word in words if no_script else ():
        if no_script and word in no_script:
            break
        if word == "--" or not word.startswith("-"):
            return next(words, None) if word == "--" else word
        if word in _OPTIONS_WITH_VALUES:
            next(words, None)
    return None
