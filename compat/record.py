"""Record what tmux 3.6a answers: python -m compat.record TMUX [CASE_FILE ...]"""

import subprocess
import sys
from pathlib import Path

from compat import transcripts


def main(tmux, *files):
    version = subprocess.run([tmux, "-V"], capture_output=True, text=True).stdout.strip()
    if version != "tmux 3.6a":
        sys.exit(f"{tmux} is {version or 'not tmux'}, not tmux 3.6a")
    for path in map(Path, files or sorted(transcripts.CASES.glob("*.txt"))):
        path.write_text(
            "".join(
                transcripts.render(name, transcripts.play(steps, tmux, recording=True))
                for name, steps in transcripts.read_cases(path).items()
            )
        )


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
