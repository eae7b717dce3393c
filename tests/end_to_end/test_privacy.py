import os
import socket
import stat
import subprocess

import pytest

from compat.harness.lifecycle import wait_for_snapshot

NOBODY = 65534


def test_whatever_the_umask_no_socket_snapshot_or_log_is_open_to_others(mux):
    start = ["sh", "-c", 'umask 0; exec "$@"', "sh", *mux.argv, "new", "-d", "cat"]
    subprocess.run(start, env=mux.env, check=True)
    wait_for_snapshot(mux, len)
    state = mux.home / ".local/state/herdrmux"
    paths = [state, *state.glob("*/"), *state.rglob("*.json"), mux.socket, f"{mux.socket}.api"]
    assert [path for path in paths if stat.S_IMODE(os.stat(path).st_mode) & 0o077] == []


@pytest.mark.skipif(os.getuid() != 0, reason="only root can become another user")
def test_another_user_is_turned_away_even_from_sockets_left_open(mux):
    def answer(path, request):
        os.chmod(path, 0o777)
        with socket.socket(socket.AF_UNIX) as connection:
            os.seteuid(NOBODY)
            try:
                connection.connect(path)
            finally:
                os.seteuid(0)
            try:
                connection.sendall(request)
                return connection.recv(4096)
            except ConnectionError:
                return b""

    mux("new", "-d", "cat")
    mux.home.chmod(0o711)
    assert b"access not allowed" in answer(str(mux.socket), b"x")
    assert answer(f"{mux.socket}.api", b'{"id":"1","method":"ping","params":{}}\n') == b""


def test_output_cannot_run_a_command_through_a_title_name_or_path(mux):
    text = "#(touch ~/ran)$(touch ~/ran)"
    (mux.home / "output").write_text(
        f"\x1b]2;{text}\a\x1bk{text}\x1b\\\x1b]7;{text}\a\x1b]9;{text}\a"
        f"\x1b]7501;state=blocked:app={text}\a\x1b[21tshown"
    )
    mux("new", "-d", "read x; cat output; exec sh", ";", "set", "-g", "allow-rename", "on")
    mux("set", "-g", "set-titles", "on", ";", "set", "-g", "pane-border-status", "top")
    terminal = mux.terminal("attach", columns=160)
    terminal.wait_for("[0]")
    terminal.type("\r")
    terminal.wait_for("shown")
    terminal.type("\recho $((6*7))=answer\r")
    terminal.wait_for("42=answer")
    terminal.type("\x02w")
    terminal.wait_for("(0)")
    mux("run", "true")
    assert not (mux.home / "ran").exists()
