"""A cleaner of /tmp, or a person, removes files from under a running server."""

import os
import resource
import shutil
import signal

import psutil
import pytest

from compat.harness import HERDRMUX, Server, wait_until
from compat.harness.injection import own_packages
from compat.harness.lifecycle import (
    is_alive,
    pane_pids,
    server_pid,
    snapshot_paths,
    wait_for_snapshot,
)


def state_folder(mux):
    return mux.home / ".local/state/herdrmux"


def test_the_server_is_known_without_its_marker_and_makes_it_again(mux):
    mux("new", "-d", "cat")
    (marker := mux.home / "socket.herdrmux").unlink()
    mux.env["TMUX"], mux.argv[1:] = f"{mux.socket},1,0", []
    assert mux("ls", "-F#S") == "0"
    mux("rename", "again")
    wait_until(marker.exists)


def test_a_server_whose_socket_has_no_signature_is_asked_for_its_marker(mux):
    """As under a keeper of the first release. Here, the path is too long to sign."""
    mux.socket = mux.home / ("s" * (105 - len(str(mux.home))))
    mux.argv[2] = str(mux.socket)
    mux("new", "-d", "cat")
    os.unlink(f"{mux.socket}.herdrmux")
    assert mux("ls", "-F#S") == "0"


def test_a_server_whose_socket_folder_is_gone_is_reached_and_not_restored():
    with Server(named="work") as mux:
        mux("new", "-d", "cat")
        wait_for_snapshot(mux, bool)
        pids = pane_pids(mux)
        for is_crashing in (False, True):
            if is_crashing:
                mux("upgrade")  # which stores a checkpoint that has the client
            old = server_pid(mux)
            shutil.rmtree(mux.socket.parent)
            if is_crashing:
                os.kill(old, signal.SIGKILL)
                mux.terminals[0].wait_for("crashed")
            mux.terminal().wait_for("[0]")
            assert pane_pids(mux) == pids and (server_pid(mux) != old) == is_crashing
            assert len(mux.api("pane.list")["panes"]) == 1
        assert "Traceback" not in mux.log, mux.log


def test_another_server_refuses_the_snapshot_of_one_that_runs(mux):
    mux("new", "-ds", "first", "cat")
    wait_for_snapshot(mux, bool)
    with Server() as other:
        assert "still running" in other.run("restore", str(snapshot_paths(mux)[0])).stderr


@pytest.mark.parametrize("removed", ["..", "snapshots"])
def test_stop_makes_the_folders_again(mux, removed):
    mux("new", "-ds", "kept", "cat")
    wait_for_snapshot(mux, bool)
    shutil.rmtree((snapshot_paths(mux)[0].parents[1] / removed).resolve())
    mux("server", "stop")
    (saved,) = snapshot_paths(mux, "*.open.json")
    assert '"kept"' in saved.read_text()
    assert all(folder.stat().st_mode & 0o077 == 0 for folder in saved.parents[:3])


def test_a_running_server_makes_its_folder_again(mux):
    mux("new", "-d", "cat")
    wait_for_snapshot(mux, bool)
    shutil.rmtree(state_folder(mux))
    mux("rename", "changed")
    names = ("snapshots/*.json", "bin/tmux", "server.log", "*.alive")
    wait_until(lambda: all(any(state_folder(mux).glob(f"*/{name}")) for name in names))


def test_a_server_that_cannot_save_stops_only_by_force(bare_mux):
    mux = bare_mux
    mux("new", "-d", "cat")
    pid, pids = server_pid(mux), pane_pids(mux)
    psutil.Process(pid).rlimit(resource.RLIMIT_FSIZE, (10, 10))  # as a full disk
    mux("rename", "unsaved")
    for words in (["server", "stop"], ["stop-server"]):
        refusal = mux.run(*words)
        assert refusal.returncode == 1 and "File too large" in refusal.stderr
        assert pane_pids(mux) == pids
    mux("server", "stop", "--force")
    wait_until(lambda: not is_alive(pid))


def test_a_snapshot_with_an_impossible_date_is_listed_and_stops_no_save(mux):
    mux("new", "-d", "cat")
    wait_for_snapshot(mux, bool)
    (path,) = snapshot_paths(mux)
    shutil.copy(path, path.with_name("20261399T256161Z-ab.json"))
    assert mux("restore", "--list").splitlines()[1].startswith("20261399T256161Z-ab  ")
    mux("splitw", "cat")
    wait_for_snapshot(mux, lambda panes: len(panes) == 2)


def test_panes_open_with_the_installation_gone(mux):
    own_packages(mux)
    mux("new", "-d", "cat")
    shutil.rmtree(mux.home / "installation")
    mux.argv[0] = HERDRMUX
    mux.wait_for_text("opened", mux("neww", "-PF#D", "echo opened; cat"))
