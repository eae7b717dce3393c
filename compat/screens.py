r"""Screen cases: the same keys at an attached tmux 3.6a and herdrmux, and the whole terminal after.

Record with: python -m compat.screens TMUX [CASE_FILE ...]

    == name           a case, on a fresh server with one session attached at 60x12
    $ words           run a command
    k \x02%           type; Python's escapes apply
    r 80x24           resize the terminal
    s                 the screen once it has settled: `>` rows with {styles}, then `?` the cursor

Keys and commands travel by different routes, so put an `s` between them where their order matters.
"""

import shlex
import sys
import time
from pathlib import Path

from compat.harness import PATIENCE, Server
from compat.transcripts import Step, read_cases, render
from herdrmux.terminal import style as attr
from herdrmux.terminal.colours import DEFAULT, colour_name
from herdrmux.terminal.sgr import attribute_codes

CASES = Path(__file__).parent / "screen_cases"
# Keeps the clock, the host's name and the timing of renames off the screen.
_CONFIG = """
set -g status-right right
set -g default-command cat
set -g automatic-rename off
set -g display-time 0
set -g assume-paste-time 0
"""
_SETTLED_SECONDS = 0.6
_SHOWN_ON_BLANKS = attr.REVERSE | attr.ANY_UNDERLINE | attr.STRIKE | attr.OVERLINE


def unescape(text):
    return text.encode().decode("unicode_escape").encode("latin-1")


def describe_row(line, width):
    """A row as it looks: a space's foreground counts only if something shows it."""
    out, current = [], attr.PLAIN
    for text, _, style in line.runs(0, width):
        for char in text:
            unseen = char == " " and not style.attrs & _SHOWN_ON_BLANKS
            look = attr.Style(bg=style.bg) if unseen else style
            hides_change = (
                unseen and current.bg == style.bg and not current.attrs & _SHOWN_ON_BLANKS
            )
            if look != current and not hides_change:
                out.append(_label(current := look))
            out.append(char)
    return "".join(out).rstrip(" ")


def _label(style):
    colours = zip(("fg", "bg", "us"), style, strict=False)
    words = [f"{name}={colour_name(colour)}" for name, colour in colours if colour != DEFAULT]
    link = [style.link.partition(";")[2]] if style.link else []
    return "{" + ",".join(words + attribute_codes(style.attrs) + link) + "}"


def snapshot(terminal):
    screen = terminal.screen
    rows = [f"> {describe_row(line, screen.columns)}".rstrip(" ") for line in screen.grid.lines()]
    return [*rows, f"? cursor {screen.snapshot().cursor or 'hidden'}"]


def play(steps, executable, recording=False):
    played = []
    with Server(executable) as server:
        (server.home / ".tmux.conf").write_text(_CONFIG)
        terminal = server.terminal("new-session", "-n", "one", columns=60, rows=12)
        terminal.wait_for("right")
        for step in steps:
            kind, text, answer = step.line[:1], step.line[2:], []
            if kind == "$":
                server.run(*shlex.split(text))
            elif kind == "k":
                terminal.type(unescape(text))
            elif kind == "r":
                terminal.resize(*map(int, text.split("x")))
            elif kind == "s":
                answer = _settled(terminal) if recording else _poll(terminal, step.answer)
            played.append(Step(step.line, answer))
    return played


def _settled(terminal):
    answer, previous = snapshot(terminal), None
    while answer != previous:
        time.sleep(_SETTLED_SECONDS)
        answer, previous = snapshot(terminal), answer
    return answer


def _poll(terminal, expected):
    deadline = time.monotonic() + PATIENCE / 4
    while (answer := snapshot(terminal)) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    return answer


def record(tmux, *files):
    for path in map(Path, files or sorted(CASES.glob("*.txt"))):
        cases = read_cases(path).items()
        path.write_text("".join(render(name, play(steps, tmux, True)) for name, steps in cases))


if __name__ == "__main__":
    record(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
