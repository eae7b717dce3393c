"""A folder with a HOME of its own. It goes, with all that runs in it, however this process ends."""

import os
import shutil
import signal
import site
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from herdrmux.cli.failure import Failure
from herdrmux.system.processes import environment_value

_MARK = "HERDRMUX_DEMO"
# No other variable gets in, so nothing there can reach the user's servers, keys or settings.
_PASSED_ON = (
    *("TERM", "COLORTERM", "COLORFGBG", "NO_COLOR", "LANG", "LC_", "LOCALE_ARCHIVE", "TZ"),
    *("LD_LIBRARY_PATH", "HERDRMUX_CORE"),
)
_ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
_GRACE_SECONDS, _POLL_SECONDS = 3.0, 0.05


class Sandbox:
    def __init__(self, home: Path, launcher: str) -> None:
        self.home, self.launcher = home, launcher
        terminfo = os.environ.get("TERMINFO_DIRS", "")
        self.environment = {
            **{name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)},
            **dict.fromkeys((_MARK, "HOME", "TMPDIR", "TMUX_TMPDIR"), str(home)),
            "PATH": f"{home}/bin:{os.environ.get('PATH', os.defpath)}",
            "SHELL": "/bin/sh",
            "ENV": f"{home}/.shrc",
            "GIT_CONFIG_NOSYSTEM": "1",
            "TERMINFO_DIRS": f"{os.path.expanduser('~/.terminfo')}:{terminfo}",
        }
        if site.ENABLE_USER_SITE:  # `pip install --user` puts us below the real HOME
            self.environment["PYTHONUSERBASE"] = site.getuserbase()

    def socket(self, name: str) -> str:
        return f"{self.home}/{name}.socket"

    def run(self, *argv: str) -> None:
        done = subprocess.run(
            argv, env=self.environment, cwd=self.home, input=b"", capture_output=True
        )
        if done.returncode:
            raise Failure(f"the demo cannot start: {os.fsdecode(done.stderr).strip()}")

    def remove(self) -> None:
        """Servers are asked first, so that a client gives the terminal back as it was."""
        for socket in self.home.glob("*.socket"):
            argv = [self.launcher, "-S", str(socket), "kill-server"]
            with suppress(OSError, subprocess.TimeoutExpired):
                subprocess.run(argv, env=self.environment, timeout=_GRACE_SECONDS)
        deadline = time.monotonic() + _GRACE_SECONDS
        while pids := self._processes():
            for pid in pids if time.monotonic() > deadline else ():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(_POLL_SECONDS)
        shutil.rmtree(self.home, ignore_errors=True)

    def _processes(self) -> list[int]:
        return [pid for pid in psutil.pids() if environment_value(pid, _MARK) == str(self.home)]


@contextmanager
def sandbox(launcher: str) -> Iterator[Sandbox]:
    """A child removes it once a pipe from this process closes, which a kill brings about too."""
    signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING_SIGNALS)
    box = Sandbox(Path(tempfile.mkdtemp(prefix="herdrmux-demo-")).resolve(), launcher)
    watched, held = os.pipe()
    if not (child := os.fork()):
        try:
            os.setsid()
            os.close(held)
            for stream in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            os.read(watched, 1)
            box.remove()
        finally:
            os._exit(0)
    try:
        os.close(watched)
        for number in _ENDING_SIGNALS:
            signal.signal(number, signal.default_int_handler)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDING_SIGNALS)
        yield box
    finally:
        os.close(held)
        os.waitpid(child, 0)
