"""Attach tmux 3.6a and herdrmux with each of some config files, and compare their screens.

python -m compat.external.themes TMUX CONFIG...

A config runs as it is, shell commands included, under a temporary HOME. Only `uptime` is
replaced, since the two would run it at different moments.
"""

import sys
import tempfile
from pathlib import Path

from compat.harness.attached_pair import attached_pair

# Each scene's commands; the screens are compared after each.
_SCENES = {
    "one pane": [],
    "windows and panes": [
        ("new-window", "-d", "-n", "two", "-c", "/usr", "cat"),
        ("split-window", "-h", "-c", "/usr", "cat"),
        ("split-window", "-v", "-c", "/usr", "cat"),
    ],
    "zoomed": [("resize-pane", "-Z")],
    "copy mode": [("resize-pane", "-Z"), ("copy-mode",)],
    "a message": [("copy-mode", "-q"), ("display-message", "-d", "0", "hello")],
}
_UPTIME = "#!/bin/sh\necho ' 12:00:00 up  3:19,  1 user,  load average: 0.10, 0.20, 0.30'\n"


def compare(tmux, config):
    """The first scene that differs and how, or nothing."""
    with attached_pair(tmux, config, 120, 24) as pair:
        pair.run("copy-mode", "-q")  # it shows the config's errors
        for name, commands in _SCENES.items():
            for words in commands:
                pair.run(*words)
            pair.run("refresh-client", "-S")
            if differences := pair.differences():
                return f"{name}\n{differences}"
    return ""


def main(tmux, *files):
    equal = 0
    with tempfile.TemporaryDirectory() as programs:
        (uptime := Path(programs, "uptime")).write_text(_UPTIME)
        uptime.chmod(0o755)
        for path in map(Path, files):
            differences = compare(tmux, f'PATH="{programs}:$PATH"\n'.encode() + path.read_bytes())
            equal += not differences
            verdict = f"differs in: {differences}" if differences else "equal"
            print(f"{path.name}: {verdict}", flush=True)
    print(f"{equal} of {len(files)} configs gave equal screens in {len(_SCENES)} scenes")
    sys.exit(equal != len(files))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[2:] else sys.exit(__doc__)
