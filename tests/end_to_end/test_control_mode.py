"""Control mode on a terminal and under load. What it prints is in compat/recorded/control_cases."""

import re
import termios

from compat.harness import wait_until
from compat.recorded.control import ControlClient
from herdrmux.server.control.outbox import MOST_BYTES
from herdrmux.wire.control_protocol import MAX_LINE


def test_twice_c_frames_the_conversation_and_restores_the_terminal(mux):
    terminal = mux.terminal("-CC", "new", "cat")
    terminal.wait_until(lambda: terminal.read() or b"%session-changed" in terminal.received)
    terminal.type("refresh-client -C 100,30 ; display -p 'size\t#{window_width}'\rdetach\r")
    assert terminal.wait_for_exit() == 0
    assert terminal.received.startswith(b"\x1bP1000p%begin ")
    assert terminal.received.endswith(b"%exit\r\n\x1b\\")
    assert b"\r\nsize\t100\r\n" in terminal.received and b"refresh" not in terminal.received
    assert termios.tcgetattr(terminal.slave)[3] & termios.ECHO


def test_a_flood_arrives_whole_and_in_order(mux):
    with ControlClient(mux, "new", "read go; seq 100000; cat") as client:
        client.send("send Enter")
        client.wait_for(r"100000\015\012")
        output = b"".join(re.findall(rb"(?m)^%output %0 (.*)$", client.received))
    assert output.split(rb"\015\012")[1:-1] == [b"%d" % n for n in range(1, 100001)]


def test_a_pane_is_paused_for_a_client_that_lags_and_goes_on_when_asked(mux):
    with ControlClient(mux, "new", "-f", "pause-after=1", "seq 100000; echo end; cat") as client:
        wait_until(lambda: mux.run("has").returncode == 0)
        mux.wait_for_text("end")
        client.wait_for("%pause %0\n")
        client.send("refresh-client -A '%0:continue' ; send !")
        client.wait_for("%continue %0\n")
        client.wait_for(" : !")


def test_a_client_that_never_reads_is_dropped(mux):
    mux("new", "-d", "cat", ";", "load-buffer", "-", stdin="x" * (MOST_BYTES // 8))
    with ControlClient(mux, "attach") as client:
        client.wait_for("%session-changed")
        client.send("show-buffer ; " * 10)
        mux.wait_for_format("#{session_attached}", "0")
        client.wait_for("%exit too far behind\n")


def test_an_oversized_line_ends_only_its_client(mux):
    with ControlClient(mux, "new", "cat") as client:
        client.wait_for("%session-changed")
        client.process.stdin.write(b"x" * (MAX_LINE + 1))
        client.wait_for("%exit command too long\n")
    assert mux.format("#{session_attached}") == "0"
