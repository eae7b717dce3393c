"""Record what tmux 3.6a answers: python -m compat.recorded.record_commands TMUX [CASE_FILE ...]"""

import subprocess
import sys
from pathlib import Path

from compat.recorded import commands


def main(tmux, *files):
    version = subprocess.run([tmux, "-V"], capture_output=True, text=True).stdout.strip()
    if version != "tmux 3.6a":
        sys.exit(f"{tmux} is {version or 'not tmux'}, not tmux 3.6a")
    for path in map(Path, files or sorted(commands.CASES.glob("*.txt"))):
        path.write_text(
            "".join(
                commands.render(name, commands.play(steps, tmux, recording=True))
                for name, steps in commands.read_cases(path).items()
            )
        )


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
