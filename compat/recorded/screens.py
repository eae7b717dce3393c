r"""Screen cases: the same keys at an attached tmux 3.6a and herdrmux, and the whole terminal after.

Record with: python -m compat.recorded.screens TMUX [CASE_FILE ...] [-k PART_OF_A_NAME]

    == name           a case, on a fresh server with one session attached
    t 40x6            the terminal's size at the start; 60x12 without it
    c line            a line of the config that the server starts with
    e NAME=value      a variable in the environment of the server and the client
    $ words           run a command
    & words           start a command that waits for the user, such as display-menu
    ~ words           run it until its output is what was recorded below it
    K C-b % Enter     type keys, by tmux's names
    K M-Click1@3,0    the mouse, at column 3 of row 0: Down, Up, Drag, Click, DoubleClick or
                      TripleClick with a button; Move, WheelUp or WheelDown without
    k hello\r         type bytes; Python's escapes apply
    p 0.4             pause, as between two clicks that are not a double click
    r 80x24           resize the terminal
    s                 the screen once it has settled: `>` rows with {styles}, then `?` the cursor
    s 0 10-11         only those rows, and the cursor
    b prefix % z      written by the recorder: the bindings of one table that tmux ran

A command or a pause waits for the keys before it. Keys do not wait for an `&` command: put an `s`
between.
"""

import argparse
import re
import shlex
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from compat.harness import PATIENCE, Server, wait_until
from compat.harness.catching_up import catch_up
from compat.harness.typing_keys import bytes_for
from compat.recorded.commands import Step, read_cases, render
from herdrmux.terminal import style as attr
from herdrmux.terminal.colours import DEFAULT, colour_name
from herdrmux.terminal.sequences.sgr import attribute_codes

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
_CHANGE_SECONDS = PATIENCE
_STEP_SECONDS = 0.1
# tmux misroutes keys that come in one read with the key that opens a prompt.
_KEY_SECONDS = 0.04
_BINDING_IN_LOG = re.compile(
    r"\d found in key table (\S+)\n.*? message: \S+ key (\S+): ", re.DOTALL
)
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


def snapshot(terminal, chosen=""):
    screen = terminal.screen
    rows = [f"> {describe_row(line, screen.columns)}".rstrip(" ") for line in screen.rows()]
    spans = [span.split("-") for span in chosen.split()]
    rows = [row for span in spans for row in rows[int(span[0]) : int(span[-1]) + 1]] or rows
    return [*rows, f"? cursor {screen.snapshot().cursor or 'hidden'}"]


def _output(server, terminal, words):
    terminal.read()
    lines = server.run(*shlex.split(words)).stdout.replace(str(server.home), "<home>").splitlines()
    return [f"> {line}{'$' * line.endswith(' ')}".rstrip(" ") for line in lines]


def _size(text):
    return map(int, text.split("x"))


def _attach(server, steps):
    def given(kind):
        return [step.line[2:] for step in steps if step.line.startswith(f"{kind} ")]

    (server.home / ".tmux.conf").write_text(_CONFIG + "".join(f"{line}\n" for line in given("c")))
    server.env.update(pair.split("=", 1) for pair in given("e"))
    columns, rows = _size([*given("t"), "60x12"][0])
    terminal = server.terminal("new-session", "-n", "one", columns=columns, rows=rows)
    # Both programs take the terminal, and then hide the cursor to draw.
    terminal.wait_until(lambda: terminal.read() or b"\x1b[?25l" in terminal.received)
    return terminal


def play(steps, executable, recording=False):
    played, has_typed = [], False
    with Server(executable, flags=["-v"] * recording) as server:
        terminal = _attach(server, steps)
        for step in steps:
            kind, text, answer, ask = step.line[:1], step.line[2:], [], None
            # A recording pauses after keys, so there no command overtakes them.
            if kind in ("$", "&", "p") and has_typed and not recording:
                catch_up(server, terminal)
                has_typed = False
            if kind == "$":
                server.run(*shlex.split(text))
            elif kind == "&":
                server.terminal(*shlex.split(text))
            elif kind == "K":
                _type_keys(terminal, text.split(), one_by_one=recording)
            elif kind == "k":
                terminal.type(unescape(text))
            elif kind == "p":
                time.sleep(float(text))
                server.run("has-session")  # a server that is late runs its timers first
            elif kind == "r":
                terminal.resize(*_size(text))
            elif kind == "s":
                ask = partial(snapshot, terminal, text)
            elif kind == "~":
                ask = partial(_output, server, terminal, text)
            elif kind == "b" and recording:
                continue
            if recording and kind and kind in "$&Kk":
                time.sleep(_STEP_SECONDS)
            has_typed |= kind in ("K", "k")
            if ask:
                answer = _settled(ask) if recording else _poll(ask, step.answer)
            # The answer may be from before the keys, so it must also hold after them.
            if ask and has_typed and not recording and answer == step.answer:
                catch_up(server, terminal)
                answer, has_typed = _poll(ask, step.answer), False
            played.append(Step(step.line, answer))
            if answer != step.answer and not recording:
                break  # or each later step would wait in vain too
        return played + _bindings_run(server) if recording else played


def _type_keys(terminal, keys, one_by_one):
    """herdrmux gets them in one write, and must do what tmux does when they are typed."""
    for piece in [[key] for key in keys] if one_by_one else [keys]:
        terminal.type("".join(map(bytes_for, piece)))
        time.sleep(_KEY_SECONDS * one_by_one)


def _bindings_run(server):
    log = "".join(path.read_text(errors="replace") for path in server.home.glob("tmux-server-*"))
    tables = {}
    for table, key in _BINDING_IN_LOG.findall(log):
        tables.setdefault(table, {})[key] = None
    return [Step(f"b {table} {' '.join(keys)}") for table, keys in tables.items()]


def _settled(ask):
    answer, previous = ask(), None
    while answer != previous:
        time.sleep(_SETTLED_SECONDS)
        answer, previous = ask(), answer
    return answer


def _poll(ask, expected):
    with suppress(TimeoutError):
        wait_until(lambda: ask() == expected, timeout=_CHANGE_SECONDS)
        return expected
    return ask()


def record(tmux, path, only=""):
    def recorded(name, steps):
        return render(name, play(steps, tmux, recording=True) if only in name else steps)

    cases = read_cases(path)
    with ThreadPoolExecutor(4) as pool:
        path.write_text("".join(pool.map(recorded, cases, cases.values())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tmux")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("-k", default="", help="record only the cases whose name has this")
    arguments = parser.parse_args()
    for file in arguments.files or sorted(CASES.glob("*.txt")):
        record(arguments.tmux, file, arguments.k)
