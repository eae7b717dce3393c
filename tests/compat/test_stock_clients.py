"""A stock tmux binary as the client: the one on PATH, and those that STOCK_TMUX lists."""

import os
import shutil
import subprocess
from copy import copy

import pytest

from compat.recorded.control import ControlClient

FOUND = [shutil.which("tmux"), *os.environ.get("STOCK_TMUX", "").split(":")]
BINARIES = [path for path in FOUND if path and os.path.basename(os.path.realpath(path)) == "tmux"]
if not BINARIES:
    pytest.skip("needs tmux", allow_module_level=True)


@pytest.fixture(params=BINARIES)
def stock(request, mux):
    """The same server, called through the stock binary."""
    mux("new", "-d", "-s", "work", "sh")
    client = copy(mux)
    client.executable, client.argv = request.param, [request.param, *mux.argv[1:]]
    return client


def test_commands_files_and_standard_input(mux, stock):
    assert stock.format("#{version} #S é") == "3.6a work é"
    assert stock("list-keys") == mux("list-keys")
    failed = stock.run("has", "-t", "nope")
    assert (failed.returncode, failed.stderr) == (1, "can't find session: nope\n")
    assert stock.run("run", "exit 7").returncode == 7
    assert stock("-c", "echo $((6 * 7))") == "42"

    data = bytes(range(256)) * 2000
    (mux.home / "in").write_bytes(data)
    stock("load-buffer", "in", ";", "save-buffer", "out")
    stock("save-buffer", "-a", "out")
    assert (mux.home / "out").read_bytes() == data * 2
    assert subprocess.check_output([*stock.argv, "save-buffer", "-"], env=mux.env) == data
    assert stock.run("loadb", "nope").stderr == f"No such file or directory: {mux.home}/nope\n"
    assert stock.run("saveb", "no/pe").stderr == f"No such file or directory: {mux.home}/no/pe\n"

    assert stock("load-buffer", "-", ";", "show-buffer", stdin="piped") == "piped"
    assert stock("source", "-", stdin="display -p sourced\n") == "sourced"
    stock("split-window", "-dI", stdin="into a pane")
    mux.wait_for_text("into a pane", "%1")

    mux("send-keys", f"PATH=/nowhere {stock.executable} display -p 'from #D'", "Enter")
    mux.wait_for_text("from %0")


def test_control_mode(mux, stock):
    with ControlClient(stock, "attach") as client:
        client.wait_for("%session-changed $0 work\n")
        client.send("send-keys 'echo $((6 * 7))' Enter")
        client.wait_for(r"42\015\012")
        client.send("")
        client.wait_for("%exit\n")
        assert client.process.wait() == 0
    terminal = stock.terminal("-CC", "attach")
    terminal.wait_until(lambda: terminal.read() or b"%session-changed" in terminal.received)
    terminal.type("detach\r")
    assert terminal.wait_for_exit() == 0
    assert terminal.received.startswith(b"\x1bP1000p%begin ")
    assert terminal.received.endswith(b"%exit\r\n\x1b\\")


def test_attach_type_resize_and_detach(mux, stock):
    terminal = stock.terminal("attach")
    terminal.wait_for("[work]")
    terminal.resize(60, 15)
    mux.wait_for_format("#{pane_width}", "60")
    terminal.type("stty size\r")
    terminal.wait_for("14 60")
    terminal.type("\x02d")
    assert terminal.wait_for_exit() == 0
    assert "[detached (from session work)]" in terminal.text
    again = stock.terminal()
    again.wait_for("[1]")
    stock("kill-server")
    again.wait_for("[server exited]")
