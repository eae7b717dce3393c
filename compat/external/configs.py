"""Load config files in tmux 3.6a and in herdrmux, and compare.

    python -m compat.external.configs TMUX DIR

The files' shell commands run, with a temporary HOME.
"""

import difflib
import re
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from compat.harness import HERDRMUX, Server, wait_until

QUESTIONS = (
    *(f"show-options -H {scope}" for scope in ("-s", "-g", "-gw", "", "-w", "-p")),
    "list-keys",
    "list-keys -N",
)
_OUR_BINDING = re.compile(r"-T prefix +[gGB] +\S*agent|^\S+ [gGB] +.*agent")


@contextmanager
def server_named_tmux(executable, *flags):
    """Configs and tools call `tmux`, which must be the program under test."""
    with tempfile.TemporaryDirectory() as folder:
        tmux = Path(folder, "tmux")
        tmux.symlink_to(executable)
        with Server(str(tmux), flags) as server:
            server.env["XDG_CONFIG_HOME"] = str(server.home / ".config")
            server.env["XDG_DATA_HOME"] = str(server.home / ".local/share")
            yield server


def load(config, executable):
    """What a server says after it has loaded the file at its start, then after sourcing it."""
    with server_named_tmux(executable, "-f", str(config)) as server:
        lines = _ask(server, "new-session", "-d", "-n", "window", "cat")
        lines += state(server) + _startup_errors(server)
        return lines + _ask(server, "source-file", str(config)) + state(server), server.home


def _ask(server, *words):
    done = server.run(*words)
    lines = [line for line in done.stdout.splitlines() if not _OUR_BINDING.search(line)]
    if words == ("list-keys", "-N"):  # the default notes are worded in our own way
        lines = [" ".join(line.split()[:2]) for line in lines]
    return [
        f"$ {' '.join(words)}",
        *lines,
        *(f"! {line}" for line in done.stderr.splitlines()),
        f"? {done.returncode}",
    ]


def state(server):
    """Asks until the answers stand still, since jobs in the background may set things too."""
    answers = []

    def settled():
        answers.append([line for words in QUESTIONS for line in _ask(server, *words.split())])
        return answers[-2:-1] == answers[-1:]

    wait_until(settled)
    return answers[-1]


def _startup_errors(server):
    """They go to the first client that attaches. A control client gets them as text."""
    lines = server.run("-C", "attach-session").stdout.splitlines()
    return [line for line in lines if line.startswith("%config-error")]


def compare(name, observe, tmux):
    """`observe` takes a program, and gives what it said and the HOME that it had."""
    theirs, ours = (
        [line.replace(str(home), "<home>") for line in lines]
        for lines, home in map(observe, (Path(tmux).resolve(), HERDRMUX))
    )
    difference = list(difflib.unified_diff(theirs, ours, "tmux", "herdrmux", n=0, lineterm=""))
    verdict = "differs" if difference else f"same in {len(ours)} lines"
    print(f"{name}: {verdict}", *difference, sep="\n")
    return not difference


def main(tmux, folder):
    configs = sorted(Path(folder).resolve().glob("*.conf"))
    same = sum(compare(config.name, partial(load, config), tmux) for config in configs)
    print(f"{same} of {len(configs)} configs give the same result")
    return int(not configs or same < len(configs))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
