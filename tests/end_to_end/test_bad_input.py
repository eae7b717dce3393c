"""No bytes from a pane, a caller or a keyboard end the server or disturb another pane."""

import contextlib
import random
import socket

import pytest

from herdrmux.wire import tmux_protocol
from herdrmux.wire.frames import frame


@pytest.fixture
def bystander(mux):
    """A pane that must show only what was typed at it."""
    mux("new", "-d", "-s", "bystander", "cat")
    pid = mux.format("#{pid}")
    yield
    mux("send-keys", "-t", "bystander:", "still here")
    mux.wait_for_text("still here", "bystander:")
    assert mux("capture-pane", "-pe", "-t", "bystander:").strip() == "still here"
    assert mux.format("#{pid}") == pid


def sequences(rng, count):
    openers = [
        b"\x1b",
        b"\x1b[",
        b"\x1b[?",
        b"\x1b[<",
        b"\x1b]",
        b"\x1bP",
        b"\x1bO",
        b"\x1b\\",
        b"",
    ]
    return b"".join(
        rng.choice(openers)
        + b";".join(
            b"%d" % rng.choice([0, 1, 4, 52, 200, 10**12]) for _ in range(rng.randint(0, 4))
        )
        + rng.randbytes(rng.randint(0, 3))
        for _ in range(count)
    )


def test_random_output(mux, bystander):
    rng = random.Random(1)
    (mux.home / "noise").write_bytes(sequences(rng, 30_000) + rng.randbytes(200_000))
    command = r"stty -echo; read go; cat noise; printf '\033\\\033\\\033cthe end'; cat >/dev/null"
    terminal = mux.terminal("new", "-s", "noisy", command)
    terminal.wait_for("[noisy]")
    terminal.type("\r")
    terminal.wait_for("the end")


def test_random_typing(mux, bystander):
    mux("set", "-g", "prefix", "None", ";", "unbind", "-aT", "root", ";", "set", "-g", "mouse")
    terminal = mux.terminal("new", "-s", "typed", "stty raw -echo; echo ready; cat >typed")
    terminal.wait_for("ready")
    terminal.type(sequences(random.Random(2), 3000) + b"\x1b\\\x1b[201~")
    terminal.wait_until(lambda: terminal.type("end") or b"end" in (mux.home / "typed").read_bytes())


def test_random_callers(mux, bystander):
    rng = random.Random(3)
    kinds = [*range(100, 113), *range(200, 219), *range(300, 308)]
    values = [None, 7, "hello", [], {}, ["hello"], ["hello", 1, "token", None], ["input", [1]]]
    switch = tmux_protocol.message(tmux_protocol.SWITCH_TO_SCREEN)

    def messages():
        bodies = (rng.randbytes(rng.choice([0, 1, 4, 8, 40])) for _ in range(8))
        return b"".join(tmux_protocol.message(rng.choice(kinds), body) for body in bodies)

    for _ in range(150):
        data = rng.choice([rng.randbytes(60), messages(), switch + frame(rng.choice(values))])
        with socket.socket(socket.AF_UNIX) as caller, contextlib.suppress(ConnectionError):
            caller.connect(str(mux.socket))
            caller.sendall(data[: rng.choice([None, rng.randrange(len(data))])])
