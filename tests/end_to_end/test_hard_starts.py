"""Starting and attaching where Python is misled, descriptors run out, or the terminal goes."""

import os
import resource
import signal
import subprocess
import sys

import psutil
import pytest

from compat.harness import wait_until
from compat.harness.injection import inject, own_packages
from compat.harness.lifecycle import keeper_pid, pane_pids, server_pid
from herdrmux.system.connections.listener import listen, start_lock

pytestmark = pytest.mark.real_start


def test_python_s_variables_reach_panes_and_none_of_our_processes(mux):
    own_packages(mux)
    (folder := mux.home / "project").mkdir()
    for name in ("json", "random", "socket", "_socket", "contextlib", "herdrmux", "argparse"):
        (folder / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    variables = {
        "PYTHONPATH": str(folder),
        "PYTHONOPTIMIZE": "2",
        "PYTHONWARNINGS": "error",
        "PYTHONIOENCODING": "ascii",
        "PYTHONINSPECT": "1",
    }
    mux.env |= variables
    mux.terminal("new", "-s", "é", "cat").wait_for("[é]")
    mux("upgrade")
    os.kill(keeper := keeper_pid(mux), signal.SIGKILL)
    wait_until(lambda: keeper_pid(mux) != keeper)
    pane = psutil.Process(int(mux("neww", "-PF#{pane_pid}", "cat", "-")))
    inherited = wait_until(pane.environ)  # there is none in the middle of an exec
    assert {name: inherited[name] for name in inherited if "PYTHON" in name} == variables
    assert mux.json("workspace", "list")["workspaces"][0]["label"] == "é"


@pytest.mark.parametrize(
    ("process", "fault", "cause"),
    [
        ("server", "sys.modules['pyte'] = None", "pyte"),
        ("server", "sys.modules['asyncio'] = None", "asyncio"),
        ("server", "os.kill(os.getpid(), 9)", "Killed"),
        ("keeper", "sys.modules['ptyprocess'] = None", "ptyprocess"),
    ],
)
def test_a_server_that_cannot_start_says_why(bare_mux, process, fault, cause):
    inject(bare_mux, f"import os, sys\nif 'herdrmux.{process}' in sys.orig_argv: {fault}")
    done = bare_mux.run("new", "-d")
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert done.stderr.startswith("the server cannot start: ") and cause in done.stderr


def test_a_keeper_starts_the_server_for_a_launcher_of_the_first_release(mux):
    settings = {"socket_path": str(mux.socket), "launcher": mux.executable, "config_files": []}
    with start_lock(str(mux.socket)) as marker:
        listener = listen(str(mux.socket), marker)
    command = [sys.executable, "-EP", "-m", "herdrmux.keeper", str(listener), ascii(settings)]
    keeper = subprocess.Popen(command, env=mux.env, pass_fds=[listener], start_new_session=True)
    os.close(listener)
    mux("new", "-d", "cat")
    assert keeper_pid(mux) == keeper.pid
    mux("kill-server")
    assert keeper.wait(60) == 0


def test_a_client_whose_terminal_goes_as_it_attaches_is_forgotten(mux):
    inject(mux, "import signal, sys\nif 'herdrmux.client' in sys.orig_argv: signal.pause()")
    mux("new", "-d", "cat")
    terminal = mux.terminal("attach")
    wait_until(lambda: mux("lsc"))
    os.close(terminal.master)
    terminal.master = -1
    wait_until(lambda: not mux("lsc"), timeout=10)


def test_at_the_limit_of_descriptors_panes_are_refused_and_clients_attach(bare_mux):
    mux = bare_mux
    mux("new", "-d", "cat")
    server = psutil.Process(server_pid(mux))
    server.rlimit(resource.RLIMIT_NOFILE, (48, 48))
    assert "Too many open files" in mux.run(*["neww", "-d", "cat", ";"] * 48).stderr
    mux.terminal("attach").wait_for("[0]")

    def second_free():
        used = set(map(int, os.listdir(f"/proc/{server.pid}/fd")))
        return sorted(set(range(48)) - used)[1]

    room_for_one = min(second_free() for _ in range(200))
    server.rlimit(resource.RLIMIT_NOFILE, (room_for_one, 48))
    mux.terminal("attach").wait_for("[0]")
    server.rlimit(resource.RLIMIT_NOFILE, (48, 48))


def test_a_keeper_is_replaced_though_its_descriptors_are_above_1023(mux):
    """As with over a thousand panes."""
    crowd = "for _ in range(1100): os.open(os.devnull, os.O_RDONLY)"
    limit = "resource.setrlimit(resource.RLIMIT_NOFILE, (1200, 1200))"
    inject(
        mux, f"import os, resource, sys\nif 'herdrmux.server' in sys.orig_argv:\n {limit}\n {crowd}"
    )
    mux("new", "-d", "cat", ";", "splitw", "cat")
    pids = pane_pids(mux)
    for victim in (keeper_pid, server_pid):
        os.kill(old := victim(mux), signal.SIGKILL)
        wait_until(lambda old=old, victim=victim: not mux.run("ls").stderr and victim(mux) != old)
        assert pane_pids(mux) == pids
    mux("send", "C-d")
    wait_until(lambda: len(pane_pids(mux)) == 1)


def test_an_upgrade_carries_control_clients_that_write_to_a_file_or_to_nothing(mux):
    mux("new", "-d", "cat")
    attach, events = [*mux.argv, "-C", "attach"], mux.home / "events.log"
    with (
        events.open("w") as log,
        subprocess.Popen(attach, stdin=subprocess.PIPE, stdout=log, env=mux.env),
        subprocess.Popen(attach, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=mux.env),
    ):
        wait_until(lambda: len(mux("lsc").splitlines()) == 2)
        mux("upgrade")
        mux("rename", "afterwards")
        wait_until(lambda: "%session-renamed $0 afterwards" in events.read_text())
        assert len(mux("lsc").splitlines()) == 2
