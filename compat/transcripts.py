"""Command cases: what was run on tmux 3.6a, and what it answered. docs/testing.md has the format."""

import shlex
import socket
import time
from dataclasses import dataclass, field
from pathlib import Path

from compat.harness import PATIENCE, Server

CASES = Path(__file__).parent / "cases"
_ANSWERS = (">", "!", "?")
_SETTLED_SECONDS = 0.5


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
    played, stdin = [], ""
    with Server(executable, flags=("-f", "/dev/null")) as server:
        for step in steps:
            kind, text, answer = step.line[:1], step.line[2:], []
            if kind == "<":
                stdin += (
                    text.encode()
                    .decode("unicode_escape")
                    .encode("latin-1")
                    .decode(errors="surrogateescape")
                    + "\n"
                )
            elif kind == "=":
                (server.home / text).write_bytes(stdin.encode(errors="surrogateescape"))
                stdin = ""
            elif kind == "$":
                answer, stdin = _ask(server, text, stdin), ""
            elif kind == "~":
                answer = _settled(server, text) if recording else _poll(server, text, step.answer)
            played.append(Step(step.line, answer))
    return played


def _ask(server, text, stdin=""):
    done = server.run(*shlex.split(text.replace("<home>", str(server.home))), stdin=stdin)
    answer = []
    for mark, output in ((">", done.stdout), ("!", done.stderr)):
        output = output.replace(str(server.home), "<home>").replace(
            f'"{socket.gethostname()}"', '"<host>"'
        )
        lines = output.removesuffix("\n").split("\n") if output else []
        answer += [f"{mark} {_visible(line)}".rstrip(" ") for line in lines]
    return answer + [f"? {done.returncode}"] * bool(done.returncode)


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
    deadline = time.monotonic() + PATIENCE / 2
    while (answer := _ask(server, text)) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    return answer
