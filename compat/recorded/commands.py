r"""Command cases: what was run on tmux 3.6a, and what it answered.

Record with: python -m compat.recorded.record_commands TMUX [CASE_FILE ...]

    == name       a case, on a fresh server
    $ words       run a command; below it, `>` is its output, `!` its errors and `?` its status
    ~ words       run it until it gives the answer below it
    w 2 words     run a command, and keep only the first two words of each line of its output
    < text        a line of the next command's input; Python's escapes apply
    = file        write those lines to a file instead
    @ words       run a command on a new 80x24 terminal; the first one's name is <tty1>
    k 1 hello\r   type at that terminal
    r 1 40x10     resize it
    x 1           wait for its client to end; below it, what is left on the screen and the status
"""

import os
import re
import shlex
import socket
import time
from dataclasses import dataclass, field
from pathlib import Path

from compat.harness import PATIENCE, Server

CASES = Path(__file__).parent / "command_cases"
_ANSWERS = (">", "!", "?")
# What list-keys says of the three bindings that tmux lacks.
OUR_BINDINGS = re.compile(
    r"(?m)^.* [BGg] +(agent-sidebar|agent-inbox|next-agent|\w[\w ]* the agent \w[\w ]*)\n"
)
_SETTLED_SECONDS = 0.5
# `detach-client -P` hangs up the client's parent, which must not be this process.
_PARENT_SHELL = ("/bin/sh", "-c", 'trap "echo hung up" HUP; "$@"; exit $?', "sh")


@dataclass
class Step:
    line: str
    answer: list[str] = field(default_factory=list)


def read_cases(path):
    """Each case's steps, by its name. A comment or a blank line is a step with no answer."""
    cases, steps = {}, []
    for line in path.read_text().split("\n")[:-1]:
        if line.startswith("== "):
            steps = cases[line[3:]] = []
        elif line.startswith(_ANSWERS):
            steps[-1].answer.append(line)
        else:
            steps.append(Step(line))
    return cases


def render(name, steps):
    return "".join(
        f"{line}\n" for line in [f"== {name}", *(x for s in steps for x in (s.line, *s.answer))]
    )


def play(steps, executable, recording=False):
    """The same steps with the answers of `executable`."""
    played, stdin = [], b""
    with Server(executable, flags=("-f", "/dev/null")) as server:
        shows_parent = any("hung up" in line for step in steps for line in step.answer)
        parent = () if server.may_fork(server.argv) and not shows_parent else _PARENT_SHELL
        for step in steps:
            kind, text, answer = step.line[:1], step.line[2:], []
            if kind == "<":
                stdin += _unescape(text) + b"\n"
            elif kind == "=":
                (server.home / text).write_bytes(stdin)
                stdin = b""
            elif kind == "$":
                answer, stdin = _ask(server, text, os.fsdecode(stdin)), b""
            elif kind == "w":
                count, _, words = text.partition(" ")
                answer = [" ".join(each.split()[: int(count) + 1]) for each in _ask(server, words)]
            elif kind == "~":
                answer = _settled(server, text) if recording else _poll(server, text, step.answer)
            elif kind == "@":
                _open_terminal(server, text, parent)
            elif kind in ("k", "r", "x"):
                answer = _use_terminal(server, kind, text)
            played.append(Step(step.line, answer))
            if kind == "~" and answer != step.answer and not recording:
                break  # or each later step would wait in vain too
    return played


def _unescape(text):
    return text.encode().decode("unicode_escape").encode("latin-1")


def _names(server):
    """What differs from run to run, by the name that stands for it in a case."""
    ttys = {f"<tty{n}>": os.ttyname(each.slave) for n, each in enumerate(server.terminals, 1)}
    return {"<home>": str(server.home), '"<host>"': f'"{socket.gethostname()}"', **ttys}


def _words(server, text):
    for name, value in _names(server).items():
        text = text.replace(name, value)
    return shlex.split(text)


def _answer(server, output, errors, status):
    answer = []
    for mark, text in ((">", output), ("!", errors)):
        for name, value in sorted(_names(server).items(), key=lambda pair: -len(pair[1])):
            text = text.replace(value, name)
        lines = text.removesuffix("\n").split("\n") if text else []
        answer += [f"{mark} {_visible(line)}".rstrip(" ") for line in lines]
    return answer + [f"? {status}"] * bool(status)


def _ask(server, text, stdin=""):
    for terminal in server.terminals:
        terminal.read()
    done = server.run(*_words(server, text), stdin=stdin)
    return _answer(server, OUR_BINDINGS.sub("", done.stdout), done.stderr, done.returncode)


def _open_terminal(server, text, parent):
    terminal = server.terminal(argv=[*parent, *server.argv, *_words(server, text)])
    # Both programs take the terminal, and then hide the cursor to draw.
    terminal.wait_until(
        lambda: (
            terminal.read()
            or b"\x1b[?25l" in terminal.received
            or terminal.process.poll() is not None
        )
    )


def _use_terminal(server, kind, text):
    number, _, rest = text.partition(" ")
    terminal = server.terminals[int(number) - 1]
    if kind == "x":
        status = terminal.wait_for_exit()
        return _answer(server, terminal.text.strip(), "", status)
    if kind == "k":
        terminal.type(_unescape(rest))
    else:
        terminal.resize(*map(int, rest.split("x")))
    return []


def _visible(line):
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
    return shown + "$" * shown.endswith(" ")


def _settled(server, text):
    answer, previous = _ask(server, text), None
    while answer != previous:
        time.sleep(_SETTLED_SECONDS)
        answer, previous = _ask(server, text), answer
    return answer


def _poll(server, text, expected):
    deadline = time.monotonic() + PATIENCE
    while (answer := _ask(server, text)) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    return answer
