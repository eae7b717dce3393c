"""While the client shows nothing of its own, the server reads and paints its terminal."""

import os
import signal
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pytest

from compat.harness import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

FOCUS = "\x1b[I"  # input that no pane gets


class Typing:
    """An attached terminal, on a pane that shows and records all that it reads."""

    def __init__(self, mux):
        self.mux, self._log = mux, mux.home / "read"
        mux("new", "-d", r"stty raw -echo; printf '\033[?2004hREADY '; exec tee read")
        wait_until(self._log.exists)
        self.terminal = mux.terminal("attach")
        self.terminal.wait_for("READY")

    @property
    def is_lent(self):
        targets = set()
        for link in Path("/proc", self.mux.format("#{pid}"), "fd").iterdir():
            with suppress(OSError):
                targets.add(os.readlink(link))
        return os.ttyname(self.terminal.slave) in targets

    def lend(self):
        self.terminal.wait_until(lambda: self.is_lent or self.terminal.type(FOCUS))

    def expect(self, text):
        wait_until(lambda: self._log.read_bytes() == text.encode(), self._log.read_bytes)


@pytest.fixture
def typing(mux):
    typing = Typing(mux)
    typing.lend()
    return typing


def test_a_key_and_its_echo_do_not_pass_through_the_client(typing):
    terminal = typing.terminal
    terminal.process.send_signal(signal.SIGSTOP)
    terminal.type("hello")
    terminal.wait_for("READY hello")
    assert os.get_blocking(terminal.slave)


def test_a_character_and_a_paste_stay_whole_when_it_is_returned_in_their_middle(mux, typing):
    terminal = typing.terminal
    terminal.type("\x1b[200~one é".encode()[:-1])
    terminal.wait_for("READY one")
    mux("set", "-s", "escape-time", "20")  # the client has to be told
    wait_until(lambda: not typing.is_lent)
    terminal.type("é two\x1b[201~".encode()[1:])
    typing.expect("\x1b[200~one é two\x1b[201~")
    terminal.wait_for("READY one é two")


def test_lending_and_returning_draw_nothing_again(mux, typing):
    terminal = typing.terminal
    terminal.type("a")
    terminal.wait_for("READY a")
    terminal.received = b""
    mux("set", "-s", "escape-time", "20")
    wait_until(lambda: not typing.is_lent)
    terminal.type("b")
    typing.lend()
    terminal.type("c")
    terminal.wait_for("READY abc")
    assert b"READY" not in terminal.received


def test_no_key_is_lost_in_an_upgrade_and_typing_goes_on_after_a_crash(mux, typing):
    terminal, typed = typing.terminal, ""
    with open(os.devnull, "r+") as nothing:
        upgrade = mux.start([*mux.argv, "upgrade"], [nothing.fileno()] * 3)
    while terminal.read() or upgrade.poll() is None:
        terminal.type(key := str(len(typed) % 10))
        typed += key
        if len(typed) % 20 == 0:
            typing.expect(typed)
    assert upgrade.returncode == 0
    typing.expect(typed)

    typing.lend()
    terminal.type("\r\nbefore")
    typing.expect(typed := typed + "\r\nbefore")
    mux("upgrade")  # whose successor has a checkpoint with this client in it
    typing.lend()
    os.kill(pid := int(mux.format("#{pid}")), signal.SIGKILL)
    wait_until(lambda: mux.run("display", "-p", "#{pid}").stdout.strip() not in ("", str(pid)))
    terminal.type("after")
    typing.expect(typed + "after")
    terminal.wait_for("after")


def test_a_panel_keeps_the_terminal_with_the_client(mux, typing):
    terminal = typing.terminal
    terminal.type("\x02B")
    wait_until(lambda: mux.format("#{pane_width}") != "80")
    terminal.type("beside")
    terminal.wait_for("READY beside")
    assert not typing.is_lent and not terminal.lines[0].startswith("READY")
    terminal.type("\x02B")
    typing.lend()
    terminal.wait_until(lambda: terminal.lines[0] == "READY beside")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_server_lets_go_of_the_terminal_of_a_client_that_ends(mux, typing, ending):
    terminal = typing.terminal
    terminal.process.send_signal(ending)
    terminal.wait_for_exit()
    if ending == signal.SIGTERM:
        assert not typing.is_lent and terminal.text.strip() == "[terminated]"
        assert termios.tcgetattr(terminal.slave)[3] & termios.ICANON
    wait_until(lambda: not typing.is_lent and not mux("list-clients"))
