r"""Control-mode cases: what a `-C` client of tmux 3.6a printed, line for line.

Record with: python -m compat.recorded.control TMUX [CASE_FILE ...]

    == name       a case, on a fresh server
    + text        add a line to the config, before the server starts
    c words       start a control client; the lines that follow are about the latest one
    < text        send it a line; Python's escapes apply
    $ words       run a command from outside
    x             close its input

Below each step, `>` is a line that the client printed and `?` its exit status. Times, command
numbers and process ids are masked, and neighbouring `%output` lines of one pane are joined.
"""

import io
import os
import re
import shlex
import sys
import time
from pathlib import Path

from compat.harness import PATIENCE, Server, wait_until
from compat.recorded.commands import Step, read_cases, render

CASES = Path(__file__).parent / "control_cases"
_CONFIG = "set -g default-command cat\nset -g automatic-rename off\n"
# Subscriptions are checked once a second.
_SETTLED_SECONDS, _SUBSCRIPTION_SECONDS = 0.25, 1.3
_MASKS = (
    (r"(?m)^(%begin|%end|%error) \d+ \d+", r"\1 T N"),
    (r"(?m)^(%extended-output %\d+) \d+", r"\1 AGE"),
    (r"client-\d+", "client-PID"),
)
_SPLIT_OUTPUT = re.compile(r"(?m)^(%output %\d+ |%extended-output %\d+ AGE : )(.*)\n\1")


class ControlClient:
    """`tmux -C` on pipes."""

    def __init__(self, server, *words, executable=None):
        (its_input, feed), (output, its_output) = os.pipe(), os.pipe()
        argv = [executable or server.executable, *server.argv[1:], "-C", *words]
        self.process = server.start(argv, [its_input, its_output, its_output])
        self.process.stdin, self.process.stdout = io.FileIO(feed, "w"), io.FileIO(output)
        os.close(its_input)
        os.close(its_output)
        os.set_blocking(output, False)
        self.received = bytearray()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def send(self, line):
        self.process.stdin.write(os.fsencode(line) + b"\n")

    def read(self):
        self.received += self.process.stdout.read(1 << 20) or b""
        return self.received

    def wait_for(self, text):
        wait_until(lambda: text.encode() in self.read(), lambda: repr(bytes(self.received[-200:])))


def play(steps, executable, recording=False, client_executable=None):
    played, clients, exited = [], [], set()
    with Server(executable) as server:
        (server.home / ".tmux.conf").write_text(_CONFIG)

        def answer():
            if not clients or clients[-1] in exited:
                return []
            status = clients[-1].process.poll()
            lines = _lines(clients[-1].read().replace(bytes(server.home), b"<home>"))
            return lines + [f"? {status}"] * (status is not None)

        quiet = _SUBSCRIPTION_SECONDS if any(" -B" in s.line for s in steps) else _SETTLED_SECONDS
        try:
            for step in steps:
                kind, text = step.line[:1], step.line[2:]
                if kind == "c":
                    words = shlex.split(text)
                    clients.append(ControlClient(server, *words, executable=client_executable))
                elif kind == "<":
                    clients[-1].send(os.fsdecode(_unescape(text)))
                elif kind == "$":
                    server.run(*shlex.split(text))
                elif kind == "+":
                    with (server.home / ".tmux.conf").open("a") as config:
                        print(text, file=config)
                elif kind == "x":
                    clients[-1].process.stdin.close()
                else:
                    played.append(step)
                    continue
                lines = _settled(answer, quiet) if recording else _poll(answer, step.answer)
                played.append(Step(step.line, lines))
                if lines != step.answer and not recording:
                    break  # or each later step would wait in vain too
                if lines:
                    clients[-1].received.clear()
                    exited.update(clients[-1:] if lines[-1][0] == "?" else ())
        finally:
            for client in clients:
                client.__exit__()
    return played


def _unescape(text):
    return text.encode().decode("unicode_escape").encode("latin-1")


def _lines(data):
    text, joined = data.decode(errors="backslashreplace"), True
    for pattern, mask in _MASKS:
        text = re.sub(pattern, mask, text)
    while joined:
        text, joined = _SPLIT_OUTPUT.subn(r"\1\2", text)
    lines = text.removesuffix("\n").split("\n") if text else []
    shown = ("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines)
    return [f"> {line}{'$' * line.endswith(' ')}".rstrip(" ") for line in shown]


def _settled(answer, seconds):
    lines, previous = None, []
    while lines != previous:
        time.sleep(seconds)
        lines, previous = answer(), lines
    return lines


def _poll(answer, expected):
    deadline = time.monotonic() + PATIENCE
    while (lines := answer()) != expected and time.monotonic() < deadline:
        time.sleep(0.01)
    return lines


def record(tmux, *files):
    for path in map(Path, files or sorted(CASES.glob("*.txt"))):
        cases = read_cases(path).items()
        path.write_text("".join(render(name, play(steps, tmux, True)) for name, steps in cases))


if __name__ == "__main__":
    record(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
