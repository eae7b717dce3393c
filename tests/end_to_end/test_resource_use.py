import os
import signal
import subprocess
import tracemalloc

import psutil
import pytest

from compat.harness import wait_until
from compat.harness.lifecycle import keeper_pid, server_pid
from herdrmux.terminal.emulator import Emulator


def own_processes(mux):
    return [psutil.Process(pid) for pid in (server_pid(mux), keeper_pid(mux))]


def wait_until_asleep(process, polls=50):
    """Until it has not been woken for that many looks in a row."""
    seen = []

    def is_asleep():
        seen.append(process.num_ctx_switches())
        return seen[-polls:] == seen[-1:] * polls

    wait_until(is_asleep)


def test_quiet_panes_wake_nothing_and_draw_nothing(mux):
    mux("new", "-d", "cat", ";", "set", "-g", "status-interval", "0")
    mux("source", "-", stdin="neww -d cat\n" * 49)
    terminal, server = mux.terminal("attach"), own_processes(mux)[0]
    terminal.wait_for("[0]")
    wait_until_asleep(server)
    terminal.read()
    drawn = len(terminal.received)
    wait_until_asleep(server)
    terminal.read()
    assert len(terminal.received) == drawn


@pytest.mark.parametrize("where", ["split-window", "new-window"])
def test_a_flood_leaves_typing_alone_and_can_be_interrupted(mux, where):
    mux("new", "-d", "cat", ";", "set", "-g", "remain-on-exit", "on", ";", where, "-d", "yes")
    terminal = mux.terminal("attach")
    terminal.wait_for("[0]")
    for number in range(5):
        terminal.type(f"<{number}>")
        terminal.wait_for(f"<{number}>")
    assert int(mux.format("#{history_bytes}", "%1")) < 100_000
    mux("send", "-t%1", "C-c")
    mux.wait_for_format("#{pane_dead}", "1", "%1")


def test_a_busy_pane_is_still_drawn_while_someone_types(mux):
    mux("new", "-d", "cat", ";", "splitw", "-d", "read x; seq 5000; echo the end; cat")
    terminal = mux.terminal("attach")
    terminal.wait_for("[0]")
    terminal.type("a")
    mux("send", "-t%1", "Enter")
    terminal.wait_until(lambda: terminal.type("a") or "the end" in terminal.text)
    assert "4999" in terminal.text


def test_a_client_that_stops_reading_stalls_nobody_and_catches_up(mux):
    mux("new", "-d", "read x; seq 300000; echo the end; cat")
    stopped, reading = mux.terminal("attach"), mux.terminal("attach")
    for terminal in (stopped, reading):
        terminal.wait_for("[0]")
    stopped.process.send_signal(signal.SIGSTOP)
    reading.type("\r")
    reading.wait_for("the end")
    stopped.process.send_signal(signal.SIGCONT)
    stopped.wait_for("the end")
    stopped.wait_until(lambda: stopped.lines == reading.lines)  # each gets the clock in its turn


def test_history_takes_about_a_byte_a_cell_and_keeps_its_colours():
    tracemalloc.start()
    emulator = Emulator(80, 24, 20_000)
    for number in range(20_000):
        emulator.feed(b"\x1b[3%dm%060d\x1b[m\r\n" % (number % 7, number))
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert used < 20_000 * 60 * 1.5
    oldest = emulator.screen.grid.history.line(3).runs(0, 60)
    assert [(run.text, run.style.fg) for run in oldest] == [(f"{3:060}", 3)]


@pytest.mark.real_start
def test_hundreds_of_panes_and_jobs_leave_nothing_behind(mux):
    def churn():
        mux("source", "-", stdin="neww -d true ; run true\n" * 50)
        mux.wait_for_format("#{session_windows}", "1")

    mux("new", "-d", "cat")
    server, keeper = own_processes(mux)
    wait_until(lambda: "every module is loaded" in mux.log)
    churn()
    descriptors, memory = server.num_fds() + keeper.num_fds(), server.memory_info().rss
    for _ in range(3):
        churn()
    wait_until(lambda: server.num_fds() + keeper.num_fds() <= descriptors)
    wait_until(lambda: len(keeper.children()) == 2 and not server.children())
    assert server.memory_info().rss < memory + 2_500_000


def start_under(mux, limit):
    start = ["sh", "-c", f'ulimit {limit}; exec "$@"', "sh", *mux.argv, "new", "-d", "cat"]
    subprocess.run(start, env=mux.env, check=True)


def test_a_low_soft_limit_on_files_is_raised_but_not_for_the_panes(mux):
    start_under(mux, "-Sn 64")
    mux("source", "-", stdin="neww -d cat\n" * 100 + "neww 'ulimit -Sn; cat'")
    mux.wait_for_text("64")
    assert mux.format("#{session_windows}") == "102"


def test_a_hard_limit_on_files_refuses_a_pane_and_loses_none(bare_mux):
    start_under(bare_mux, "-n 64")
    done = bare_mux.run("source", "-", stdin="neww -d cat\n" * 100)
    assert "Too many open files" in done.stderr + done.stdout
    bare_mux("send", "-t%0", "alive")
    bare_mux.wait_for_text("alive", "%0")
    bare_mux("killw", "-a", "-t:0", ";", "neww", "cat")


def test_a_job_or_git_that_hangs_holds_up_nothing(mux):
    (mux.home / "git").write_text("#!/bin/sh\ntouch ~/asked; exec cat ~/never\n")
    (mux.home / "git").chmod(0o755)
    os.mkfifo(mux.home / "never")
    mux.env["PATH"] = f"{mux.home}:{mux.env['PATH']}"
    mux("new", "-d", "cat", ";", "set", "-g", "status-right", "#(cat ~/never)")
    terminal, asking = mux.terminal("attach"), mux.terminal("worktree", "list")
    wait_until((mux.home / "asked").exists)
    terminal.wait_for("[0]")
    terminal.type("typed")
    terminal.wait_for("typed")
    assert asking.process.poll() is None
    with (mux.home / "never").open("r+b", buffering=0):  # its close lets every reader end
        (mux.home / "never").unlink()


@pytest.mark.real_start
@pytest.mark.parametrize("closing", [["killw"], ["send", "C-d"]], ids=["killed", "ended by a key"])
def test_a_history_gives_its_memory_back_with_its_pane(mux, closing):
    mux("new", "-d", "cat", ";", "set", "-g", "history-limit", "400000")
    wait_until(lambda: "every module is loaded" in mux.log)
    server = psutil.Process(server_pid(mux))
    before = server.memory_info().rss
    mux("neww", "head -c 18000000 /dev/urandom | base64; echo all-printed; cat")
    mux.wait_for_text("all-printed")
    assert server.memory_info().rss > before + (16 << 20)
    mux(*closing)
    wait_until(lambda: server.memory_info().rss < before + (10 << 20))
