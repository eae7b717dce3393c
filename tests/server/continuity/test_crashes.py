import os
import random
import signal

import pytest

from compat.harness import wait_until
from compat.harness.injection import inject
from compat.harness.lifecycle import is_alive, keeper_pid, pane_pids, server_pid


def crash(mux):
    old = server_pid(mux)
    os.kill(old, signal.SIGKILL)
    wait_until(lambda: mux.run("display", "-p", "#{pid}").stdout not in ("", f"{old}\n"))


def test_a_client_comes_back_by_itself_and_is_told_once(mux):
    program = "trap 'echo redrawn' WINCH; echo ready; while :; do read x && echo \"got $x\"; done"
    terminal = mux.terminal("new", "-s", "work", "bash", "-c", program)
    terminal.wait_for("ready")
    mux("set", "-g", "@kept", "yes", ";", "setb", "copied", ";", "neww", "-d", "cat")
    pids = pane_pids(mux)
    mux("upgrade")  # which stores a checkpoint first
    crash(mux)
    terminal.wait_for("crashed and has restarted")
    terminal.type("hello\r")
    terminal.wait_for("got hello")
    terminal.wait_for("redrawn")
    terminal.wait_for("[work]")
    assert (pane_pids(mux), mux.format("#{@kept} #{buffer_sample}")) == (pids, "yes copied")
    assert mux("show-messages").count("crashed") == 1


@pytest.mark.parametrize("victim", [server_pid, keeper_pid])
def test_no_pane_dies_whenever_the_server_or_the_keeper_is_killed(mux, victim):
    """`python -m compat.bench.endurance` does this a thousand times, under more load."""
    chance = random.Random(7)
    mux("new", "-d", "while :; do seq 200; sleep 0.01; done")
    for round_number in range(4):
        for _ in range(chance.randrange(1, 4)):
            pane = mux("neww", "-dPF", "#D", "cat")
        pids, old = pane_pids(mux), victim(mux)
        os.kill(old, signal.SIGKILL)
        wait_until(lambda old=old: mux.run("ls").returncode == 0 and victim(mux) != old)
        assert pane_pids(mux) == pids
        assert all(map(is_alive, pids.values()))
        mux("send", "-t", pane, f"round{round_number}", "Enter")
        mux.wait_for_text(f"round{round_number}\nround{round_number}", pane)
    mux("set", "-g", "remain-on-exit", "on", ";", "send", "-t", pane, "C-d")
    status = "0" if victim is server_pid else ""  # only a parent learns it
    mux.wait_for_format("#{pane_dead}:#{pane_dead_status}", f"1:{status}", pane)


def test_a_crash_loop_stops_with_a_message_and_leaves_the_panes(bare_mux):
    mux, broken = bare_mux, bare_mux.home / "broken"
    inject(mux, f"import os, sys\nif os.path.exists({str(broken)!r}): sys.modules['pyte'] = None")
    terminal = mux.terminal("new", "cat")
    terminal.wait_for("[0]")
    pids, old = pane_pids(mux), server_pid(mux)
    broken.touch()
    os.kill(old, signal.SIGKILL)
    assert terminal.wait_for_exit() == 1
    assert "keeps crashing" in terminal.text
    assert "pyte" in mux.run("ls").stderr
    assert all(map(is_alive, pids.values()))
    broken.unlink()
    wait_until(lambda: mux.run("ls").returncode == 0)
    assert pane_pids(mux) == pids


def test_sigusr1_makes_a_removed_socket_again(mux):
    mux("new", "-d", "cat")
    pid = server_pid(mux)
    mux.socket.unlink()
    os.kill(pid, signal.SIGUSR1)
    wait_until(lambda: mux.run("ls").returncode == 0)
    crash(mux)
    assert len(pane_pids(mux)) == 1
