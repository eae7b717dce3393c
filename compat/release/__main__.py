"""`python -m compat.release COMMIT`: nothing is lost on the way from a release to the checkout.

It installs the release and fills servers. Then it installs the checkout over it, and takes each
server through another order of events. The status is 1 if any check fails.
"""

import os
import signal
import sys
import tempfile
import traceback
from contextlib import ExitStack, contextmanager

from compat.harness import Server, wait_until
from compat.harness.lifecycle import (
    counted,
    cut_power,
    is_alive,
    keeper_pid,
    pane_pids,
    server_pid,
    wait_for_snapshot,
)
from compat.release.installation import CHECKOUT, Installation
from compat.release.scene import BUSY_AGENT, COUNTING, DEAD, LAYOUT, QUEUED, SHELL, Scene


class Trial:
    """Each public method is a step, which raises if something was lost."""

    def __init__(self, scene):
        self._scene, self._mux = scene, scene.mux
        scene.start_counter()
        self._before, self._conversation = scene.listings(), "first-conversation"
        self._round = 0
        self._wait_for_snapshot()

    @property
    def pid(self):
        return server_pid(self._mux)

    @property
    def messages(self):
        lines = self._mux.run("show-messages").stdout.splitlines()
        return [line for line in lines if " command: " not in line]

    def use_the_old_server(self):
        """It reads manifests and imports modules late, and so meets the new files."""
        mux = self._mux
        (catalog := mux.home / "catalog.toml").write_text("schema_version = 1\nagents = []\n")
        mux("set", "-g", "@agent-catalog", catalog.as_uri())
        wait_until(lambda: list(mux.home.rglob("catalog/*.json")), lambda: mux.log)
        mux("set", "-gu", "@agent-catalog")
        mux.run("reload-agent-manifests")
        newer = mux.terminal("attach", "-t", "twin")
        newer.wait_for("[twin]")
        self._scene.open_inbox(newer)
        newer.type("\x02d")
        assert newer.wait_for_exit() == 0
        self._check_all()

    def upgrade(self):
        old, mux = server_pid(self._mux), self._mux
        mux("upgrade")
        wait_until(lambda: not is_alive(old))
        assert "other" in self._scene.ask_control("display -p '#S'")
        self._check_all()
        numbers = counted(mux, COUNTING)
        assert numbers == [str(n + 1) for n in range(len(numbers))], numbers
        wait_until(lambda: f"round-{self._round}" in (mux.home / "piped").read_text())
        mux("send", "-t", BUSY_AGENT, "Escape")
        mux.wait_for_text(f"● {QUEUED}", BUSY_AGENT)
        mux("agent", "prompt", "builder", "work again", "--queue")
        mux.wait_for_format("#{agent_state}", "working", BUSY_AGENT)
        assert mux("capture-pane", "-pt", BUSY_AGENT).count(QUEUED) == 1

    def kill_the_server(self):
        self._kill(server_pid)

    def kill_the_keeper(self):
        self._kill(keeper_pid)

    def cut_the_power(self):
        self._wait_for_snapshot()
        cut_power(self._mux)
        (self._mux.home / "starts").write_text("")

    def restore(self):
        mux = self._mux
        mux("restore")
        layout = mux("source", "-", stdin=LAYOUT).splitlines()
        assert sorted(layout) == sorted(self._before[LAYOUT]), (layout, self._before[LAYOUT])
        starts = (mux.home / "starts").read_text
        wait_until(lambda: f"--resume {self._conversation}" in starts(), starts)
        mux.wait_for_format("#{agent_kind} #{agent_name}", "claude builder", BUSY_AGENT)
        assert "Traceback" not in mux.log, mux.log

    def _wait_for_snapshot(self):
        def is_whole(panes):
            return len(panes) == 7 and self._conversation in str(panes)

        wait_for_snapshot(self._mux, is_whole, timeout=90)  # on a busy machine they come seldom

    def _kill(self, victim):
        mux = self._mux
        self._wait_for_snapshot()  # a checkpoint comes sooner than a snapshot
        os.kill(old := victim(mux), signal.SIGKILL)
        wait_until(lambda: mux.run("ls").returncode == 0 and victim(mux) != old)
        self._check_all()

    def _missing(self):
        """A later version may list more."""
        now = self._scene.listings()
        before = self._before.items()
        return [line for command, lines in before for line in lines if line not in now[command]]

    def _check_all(self):
        scene, mux, terminal = self._scene, self._mux, self._scene.terminal
        wait_until(lambda: not self._missing(), lambda: "\n".join(self._missing()))
        assert all(is_alive(pid) for pane, pid in pane_pids(mux).items() if pane != DEAD)
        assert self._conversation in scene.agent, scene.agent
        self._round += 1
        self._conversation = f"conversation-{self._round}"
        scene.run_hook(self._conversation)
        wait_until(lambda: str(terminal.process.pid) in mux("lsc", "-F", "#{client_pid}"))
        mux("select-window", "-t", "work:7")
        terminal.type(f"tmux display -p round-$(({self._round}))\r")
        terminal.wait_for(f"round-{self._round}")
        assert f"round-{self._round}" in mux("capture-pane", "-pt", SHELL)
        scene.open_inbox(terminal)
        terminal.type("\x02:new-\t")
        terminal.wait_for("new-window")
        terminal.type("\x03")
        terminal.wait_until(lambda: "new-window" not in terminal.text)
        pane = mux("neww", "-dPF", "#D", "-t", "other:", "exit 5")
        mux.wait_for_format("#{pane_dead_status}", "5", pane)
        mux("kill-pane", "-t", pane)
        assert "Traceback" not in mux.log, mux.log


# The steps that each server takes before the checkout is installed, and after.
_ORDERS = (
    ("", "use_the_old_server upgrade kill_the_server kill_the_keeper cut_the_power restore"),
    ("", "kill_the_server kill_the_keeper"),
    ("", "kill_the_keeper upgrade"),
    ("cut_the_power", "restore"),
)


def _take(number, trial, steps):
    for step in steps.split():
        try:
            getattr(trial, step)()
        except Exception:
            print(f"server {number}: {step.replace('_', ' ')}: FAILED", flush=True)
            traceback.print_exc()
            print(*trial.messages, sep="\n", flush=True)
            return False
        print(f"server {number}: {step.replace('_', ' ')}: ok", flush=True)
    return True


@contextmanager
def _paused(pids):
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


def main(commit):
    with ExitStack() as stack:
        installation = Installation(stack.enter_context(tempfile.TemporaryDirectory()), commit)
        trials, passed = {}, []
        for number, (before, _) in enumerate(_ORDERS, 1):
            mux = stack.enter_context(Server(installation.launcher))
            trials[number] = Trial(stack.enter_context(Scene(mux)))
            passed.append(_take(number, trials[number], before))
        # 0d4d736 drops queued prompts if it happens to look for its manifests meanwhile.
        with _paused([trials[n].pid for n, each in enumerate(_ORDERS, 1) if "upgrade" in each[1]]):
            installation.install(CHECKOUT)
        print("the checkout is installed over the release", flush=True)
        passed += [_take(n, trials[n], after) for n, (_, after) in enumerate(_ORDERS, 1)]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
