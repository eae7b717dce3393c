"""However the client ends, the terminal is left as it was found."""

import os
import signal
import termios

import pytest

from compat.harness.injection import inject
from herdrmux.terminal import modes

ASKS_FOR_EVERYTHING = r"printf '\033[?1003h\033[?25l\033[5 q\033[>4;2m\033[>1uready'; cat"


def terminal_state(terminal):
    screen = terminal.screen
    declared = screen.declared
    return {
        "tty": termios.tcgetattr(terminal.slave),
        "modes": screen.mode - {modes.CURSOR_BLINK},  # the cursor's style covers that
        "alternate": screen.main_screen is not None,
        "pen": screen.pen.style,
        "keys": (declared.modify_other_keys, declared.kitty_flags[:]),
        "cursor": declared.cursor_style,
        "title": declared.title,
    }


def break_the_client(mux, terminal):
    (mux.home / "fault").touch()
    terminal.resize(81, 24)


ENDINGS = {
    "detach": (lambda mux, terminal: terminal.type("\x02d"), "[detached"),
    "kill-server": (lambda mux, terminal: mux("kill-server"), "[server exited]"),
    "SIGTERM": (lambda mux, terminal: signal_client(mux, signal.SIGTERM), "[terminated]"),
    "SIGHUP": (lambda mux, terminal: signal_client(mux, signal.SIGHUP), "[lost tty]"),
    "exception": (break_the_client, "[client failed: planted]"),
}
# Loaded by every Python that the test starts.
FAULT = """
import fcntl, os
def ioctl(*arguments, real=fcntl.ioctl):
    if os.path.exists(os.path.expanduser("~/fault")) and os.isatty(0):
        raise RuntimeError("planted")
    return real(*arguments)
fcntl.ioctl = ioctl
"""


def signal_client(mux, number):
    os.kill(int(mux("list-clients", "-F", "#{client_pid}")), number)


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_terminal_is_put_back(mux, ending):
    if ending == "exception":
        inject(mux, FAULT)
    mux("new", "-d", ASKS_FOR_EVERYTHING)
    for option in ("mouse", "focus-events", "extended-keys", "set-titles"):
        mux("set", "-g", option, "on")
    script = 'echo before; read go; "$@" attach; echo "after"; read go'
    terminal = mux.terminal(argv=["sh", "-c", script, "sh", *mux.argv])
    terminal.wait_for("before")
    found = terminal_state(terminal)
    terminal.type("\r")
    terminal.wait_for("ready")
    assert terminal_state(terminal) != found

    end, message = ENDINGS[ending]
    end(mux, terminal)
    terminal.wait_for("after")
    assert terminal_state(terminal) == found
    assert terminal.lines[0] == "before" and message in terminal.text
    assert "Traceback" not in terminal.text
