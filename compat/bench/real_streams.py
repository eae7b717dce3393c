"""What real programs print, for the benchmark: a compiler's log, a scrolling vim, and agents."""

import json
import shutil
import subprocess
from pathlib import Path

from compat.harness import Server

SOURCE = Path(__file__).parents[2] / "herdrmux/terminal/screen.py"
_FAULTY_C = """int f{n}(int count{n}, char *name) {{
  int unused{n}; unsigned size = {n};
  if (count{n} < size) return name;
  printf("%d of %s", name, count{n});
}}
"""


def compiler_log():
    source = "".join(_FAULTY_C.format(n=n) for n in range(400))
    flags = ["-fsyntax-only", "-Wall", "-Wextra", "-fdiagnostics-color=always", "-xc", "-"]
    done = subprocess.run(["cc", *flags], input=source.encode(), capture_output=True)
    return done.stderr.replace(b"\n", b"\r\n")


def scrolling_vim(columns, rows):
    """Line by line down a source file, and back up by half pages."""
    script = (
        "syntax on | set number | for n in range(450) | exe 'normal! \x05' | redraw | endfor"
        " | for n in range(24) | exe 'normal! \x15' | redraw | endfor | quit"
    )
    with Server() as place:
        argv = ["vim", "-u", "NONE", "-N", "-n", "-i", "NONE", "-R", str(SOURCE), "-c", script]
        terminal = place.terminal(argv=argv, columns=columns, rows=rows)
        terminal.wait_for_exit()
        return terminal.received


def agent_recordings(folder):
    lines = (path.read_text().splitlines()[1:] for path in sorted(Path(folder).rglob("*.cast")))
    events = (json.loads(line) for each in lines for line in each)
    return "".join(text for _, kind, text in events if kind == "o").encode()


def real_streams(columns, rows, recordings):
    """By name, a function for each stream that can be had here."""
    available = (
        ("compiler", shutil.which("cc"), compiler_log),
        ("vim", shutil.which("vim"), lambda: scrolling_vim(columns, rows)),
        ("agents", recordings, lambda: agent_recordings(recordings)),
    )
    return {name: make for name, is_here, make in available if is_here}
