"""Random layouts and border options on tmux 3.6a and herdrmux, with the screens compared.

python -m compat.fuzz.borders TMUX [SEED [COUNT]]
"""

import random
import shlex
import sys

from compat.harness.attached_pair import attached_pair
from compat.recorded.screens import snapshot

_CONFIG = b"""
set -g status off
set -g default-command cat
set -g pane-border-style fg=blue
"""
_CHOICES = {
    "split-window": ("-h", "-v", "-hb", "-vb", "-hf", "-vf"),
    "select-pane": ("-t:.+", "-t:.-", "-m", "-U", "-L"),
    "resize-pane": ("-Z", "-L 3", "-U 2", "-x 3", "-y 1"),
    "resize-window": ("-A", "-A", "-A", "-x 30 -y 9"),
    "kill-pane": ("-a", "-t:.1"),
    "set -g pane-border-status": ("off", "top", "bottom"),
    "set -g pane-border-lines": ("single", "double", "heavy", "simple", "number", "spaces"),
    "set -g pane-border-indicators": ("off", "colour", "arrows", "both"),
    "set -g pane-border-format": ("'#P'", "'#[align=right]#P'", "''", "'#[fill=red]#D'"),
    "set -p pane-border-style": ("fg=red", "bg=colour17"),
    "set -p window-style": ("bg=colour52", "fg=yellow"),
}


def compare(tmux, seed, steps=30):
    """Whether the screens agreed after each step."""
    chance, script = random.Random(seed), []
    with attached_pair(tmux, _CONFIG, 40, 14) as pair:
        for _ in range(steps):
            command = chance.choice([*_CHOICES, "split-window", "select-pane"])
            script.append(f"{command} {chance.choice(_CHOICES[command])}")
            # tmux does not redraw every border that a command changes.
            pair.run(*shlex.split(script[-1]), ";", "refresh-client")
            if differences := pair.differences():
                print(f"seed {seed}: {' ; '.join(script)}", *snapshot(pair.terminals[0]), sep="\n")
                print(differences)
                return False
    return True


def main(tmux, seed="0", count="10"):
    agreed = sum(compare(tmux, each) for each in range(int(seed), int(seed) + int(count)))
    print(f"{agreed} of {count} scripts gave equal screens throughout")
    sys.exit(agreed != int(count))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
