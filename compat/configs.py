"""Load config files in tmux 3.6a and in herdrmux, and compare: python -m compat.configs TMUX DIR

The files' shell commands run, with a temporary HOME.
"""

import difflib
import re
import sys
import tempfile
from pathlib import Path

from compat.harness import HERDRMUX, Server, wait_until

QUESTIONS = (
    *(f"show-options -H {scope}" for scope in ("-s", "-g", "-gw", "", "-w", "-p")),
    "list-keys",
    "list-keys -N",
)
_OUR_BINDING = re.compile(r"-T prefix +[gGB] +\S*agent|^\S+ [gGB] +.*agent")


def load(executable, config):
    """What a server says after it has loaded the file at its start, then after sourcing it."""
    with tempfile.TemporaryDirectory() as folder:
        # Configs call `tmux`, which must be the program under test.
        tmux = Path(folder, "tmux")
        tmux.symlink_to(executable)
        with Server(str(tmux), flags=("-f", str(config))) as server:
            server.env["XDG_CONFIG_HOME"] = str(server.home / ".config")
            server.env["XDG_DATA_HOME"] = str(server.home / ".local/share")
            lines = _ask(server, "new-session", "-d", "-n", "window", "cat")
            lines += _state(server) + _startup_errors(server)
            lines += _ask(server, "source-file", str(config)) + _state(server)
            return [line.replace(str(server.home), "<home>") for line in lines]


def _ask(server, *words):
    done = server.run(*words)
    return [
        f"$ {' '.join(words)}",
        *(line for line in done.stdout.splitlines() if not _OUR_BINDING.search(line)),
        *(f"! {line}" for line in done.stderr.splitlines()),
        f"? {done.returncode}",
    ]


def _state(server):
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


def main(tmux, folder):
    configs, differing = sorted(Path(folder).resolve().glob("*.conf")), 0
    for config in configs:
        theirs, ours = load(Path(tmux).resolve(), config), load(HERDRMUX, config)
        difference = list(difflib.unified_diff(theirs, ours, "tmux", "herdrmux", n=0, lineterm=""))
        differing += bool(difference)
        print(f"{config.name}: {'differs' if difference else 'same'}", *difference, sep="\n")
    print(f"{len(configs) - differing} of {len(configs)} configs give the same result")
    return 1 if differing or not configs else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
