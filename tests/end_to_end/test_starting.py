"""Starting a server, and the world that a pane's program starts in."""

import logging
import os
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from herdrmux.server.lifecycle import setup

pytestmark = pytest.mark.real_start


def test_racing_starts_give_one_server(mux):
    with ThreadPoolExecutor(6) as pool:
        pids = pool.map(lambda _: mux("new", "-dP", "-F", "#{pid}", "cat"), range(6))
    assert len(set(pids)) == 1
    assert len(mux("ls").split("\n")) == 6


def test_a_stale_socket_is_replaced(mux):
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(mux.socket))
    assert mux.run("ls").stderr == f"no server running on {mux.socket}\n"
    assert mux("new", "-dP", "cat") == "0:"


def test_another_program_s_socket_is_neither_commanded_nor_replaced(mux):
    with socket.socket(socket.AF_UNIX) as other:
        other.bind(str(mux.socket))
        other.listen()
        inode = mux.socket.stat().st_ino
        done = mux.run("new", "-d", "cat")
        with other.accept()[0] as connection:
            assert connection.recv(100) == b""
    assert done.returncode == 1 and "belongs to another program" in done.stderr
    assert mux.socket.stat().st_ino == inode


def test_a_file_in_the_socket_s_place_is_kept(mux):
    mux.socket.write_text("precious")
    done = mux.run("new", "-d", "cat")
    assert (done.returncode, done.stderr.count("\n"), mux.socket.read_text()) == (1, 1, "precious")


def test_socket_and_log_are_private(mux):
    subprocess.run([*mux.argv, "new", "-d", "cat"], env=mux.env, umask=0, check=True)
    log = next(mux.home.rglob("server.log"))
    assert stat.S_IMODE(mux.socket.stat().st_mode) == 0o600
    assert stat.S_IMODE(log.parent.stat().st_mode) == 0o700


def test_the_log_rotates(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    monkeypatch.setattr(logging.getLogger(), "level", logging.INFO)
    setup.start_log(tmp_path / "server.log")
    for _ in range(50):
        logging.info("x" * (setup.LOG_BYTES // 10))
    logging.getLogger().handlers[0].close()
    sizes = [path.stat().st_size for path in tmp_path.iterdir()]
    assert len(sizes) == setup.OLD_LOGS + 1 and max(sizes) <= setup.LOG_BYTES


def test_the_version_is_tmux_s_with_and_without_a_server(mux):
    assert mux("-V") == "tmux 3.6a"
    assert not mux.socket.exists()
    mux("new", "-d", "tmux -V; cat")
    mux.wait_for_text("tmux 3.6a\n")
    assert mux.format("#{version}") == "3.6a"


def test_python_leaks_neither_ignored_signals_nor_variables(mux):
    del mux.env["LANG"]
    mux("new", "-d", "-y", "80", "yes | head -1; grep SigIgn /proc/self/status; env; echo end; cat")
    mux.wait_for_text("end")
    shown = mux("capture-pane", "-p")
    assert shown.startswith("y\nSigIgn: 0000000000000000".replace(" ", "\t"))
    assert "LC_CTYPE" not in shown and "PYTHON" not in shown


def test_a_pane_has_tmux_s_variables(mux):
    mux("new", "-d", "cat", ";", "new", "-d", "echo ready; read line")
    mux.wait_for_text("ready", "1:")
    variables = psutil.Process(int(mux.format("#{pane_pid}", "1:"))).environ()
    expected = {
        "TMUX": f"{mux.socket},{mux.format('#{pid}')},1",
        "TMUX_PANE": "%1",
        "TERM_PROGRAM": "tmux",
        "TERM_PROGRAM_VERSION": "3.6a",
        "COLORTERM": "truecolor",
    }
    assert {name: variables.get(name) for name in expected} == expected


def test_the_shell_itself_is_the_pane_s_process(mux):
    (mux.home / ".profile").write_text("PS1=ready:")
    mux("new", "-d")
    mux.wait_for_text("ready:")  # the system's profile runs programs
    shell = psutil.Process(int(mux.format("#{pane_pid}")))
    assert shell.cmdline() == ["-sh"]
    assert os.getsid(shell.pid) == shell.pid
    on_tty = subprocess.check_output(["ps", "-o", "pid=", "-t", mux.format("#{pane_tty}")])
    assert on_tty.split() == [str(shell.pid).encode()]


def test_queries_are_answered_in_order_with_no_client(mux):
    program = (
        "import os, tty; tty.setraw(0)\n"
        r"os.write(1, b'\x1b[6n\x1b]11;?\a\x1b[>q\x1b[?2026$p\x1b[c'); heard = b''"
        "\nwhile not heard.endswith(b'c'): heard += os.read(0, 99)\n"
        "print(heard); input()"
    )
    mux("new", "-d", sys.executable, "-c", program)
    mux.wait_for_text(r"b'\x1b[1;1R\x1bP>|tmux 3.6a\x1b\\\x1b[?2026;2$y\x1b[?1;2;4c'")
