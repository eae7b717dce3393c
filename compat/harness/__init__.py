"""A private server of herdrmux or of tmux, and terminals attached to it."""

import contextlib
import json
import os
import pty
import select
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from compat.harness import forks, tmux_client
from herdrmux.cli.herdr.connection import ApiClient, connect_to
from herdrmux.system.connections.sockets import named_socket
from herdrmux.system.paths import make_private_folder
from herdrmux.system.tty import TtySize, set_size
from herdrmux.terminal.capture import CaptureOptions, capture
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.signals import SignalKind

_CHECKOUT = str(Path(sys.executable).parent / "herdrmux")
HERDRMUX = os.environ.get("HERDRMUX_UNDER_TEST", _CHECKOUT)
PATIENCE = 20
_PAUSE_AFTER_BURST = 0.002  # keys within `assume-paste-time` of a burst would be more of a paste


def wait_until(condition, describe=lambda: "", timeout=PATIENCE):
    """Returns the condition's first true value."""
    deadline, pause = time.monotonic() + timeout, 0.001
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"the condition never held\n{describe()}")
        time.sleep(pause := min(pause * 2, 0.02))
    return value


class Server:
    """Starts with the first command that starts one. Its HOME is also the working directory."""

    # The tests set this, to save Python's start. Benchmarks and installed builds never do.
    takes_shortcuts = False
    is_new_user = False

    def __init__(self, executable=HERDRMUX, flags=(), named=None):
        self._folder = tempfile.TemporaryDirectory(prefix="hm", ignore_cleanup_errors=True)
        self.home = Path(self._folder.name).resolve()
        self.socket = Path(named_socket(named, str(self.home))) if named else self.home / "socket"
        self.executable = executable
        self.argv = [executable, "-S", str(self.socket), *flags]
        self.env = {
            "PATH": f"{Path(executable).parent}:/usr/local/bin:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMUX_TMPDIR": str(self.home),
            "SHELL": "/bin/sh",
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "TZ": "UTC",
        }
        self.terminals, self.is_hung = [], False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for terminal in self.terminals:
            terminal.close()
        own = []
        with contextlib.suppress(ValueError, psutil.Error):
            server = psutil.Process(self._pid())
            keeper = server.parent()
            is_kept = keeper and {"herdrmux.keeper", forks.PROGRAM} & set(keeper.cmdline())
            root = keeper if is_kept else server
            own = [root, *root.children(recursive=True)]
        if not self.is_hung:
            self.run("kill-server")
        for process in own:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._folder.cleanup()

    def _pid(self):
        if not self.is_hung:
            return int(self.run("display", "-p", "#{pid}").stdout)
        listeners = (each for each in psutil.net_connections("unix") if each.pid)
        return max(each.pid for each in listeners if Path(each.laddr) == self.socket)

    def may_fork(self, argv):
        is_checkout = os.path.realpath(argv[0]) == os.path.realpath(_CHECKOUT)
        is_allowed = self.takes_shortcuts and "HERDRMUX_UNDER_TEST" not in os.environ
        return is_allowed and is_checkout and forks.can_fork(self.env)

    def run(self, *words, stdin=""):
        argv = [*self.argv, *words]
        try:
            if self.may_fork(argv):
                return self._run_by_shortcut(words, stdin)
            return subprocess.run(
                argv,
                input=stdin,
                env=self.env,
                cwd=self.home,
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
                timeout=PATIENCE * 2,
            )
        except subprocess.TimeoutExpired:
            self.is_hung = True
            raise

    def _run_by_shortcut(self, words, stdin):
        setting, done = (self.env, self.home), None
        path, *flags = self.argv[2:] if self.argv[1:2] == ["-S"] else [""]
        if path and not stdin and flags in ([], ["-f", "/dev/null"]):
            done = tmux_client.run(os.fspath(path), words, *setting, PATIENCE * 2)
        return done or forks.run([*self.argv, *words], *setting, stdin, PATIENCE * 2)

    def start(self, argv, streams):
        """A process with these three descriptors, which is not waited for."""
        if self.may_fork(argv):
            return forks.Fork(argv, self.env, self.home, streams)
        stdin, stdout, stderr = streams
        return subprocess.Popen(
            argv, env=self.env, cwd=self.home, stdin=stdin, stdout=stdout, stderr=stderr
        )

    def __call__(self, *words, stdin=""):
        """The output of a command that must succeed, without its last line break."""
        done = self.run(*words, stdin=stdin)
        if done.returncode or done.stderr:
            raise AssertionError(
                f"{words} gave status {done.returncode}: {done.stderr or done.stdout}"
            )
        return done.stdout.removesuffix("\n")

    def api(self, method, **params):
        """The result of a request on the API socket. Raises CodedError."""
        path = f"{self.socket}.api"
        return ApiClient(path, lambda: connect_to(path)).exchange(method, params, PATIENCE * 2)

    def json(self, *words):
        return json.loads(self(*words))["result"]

    def format(self, template, target=""):
        return self("display-message", "-p", "-t", target, template)

    def wait_for_format(self, template, expected, target=""):
        wait_until(
            lambda: self.format(template, target) == expected,
            lambda: f"{template} is {self.format(template, target)!r}, not {expected!r}",
        )

    def wait_for_text(self, text, target=""):
        def shown():
            return self("capture-pane", "-pJ", "-t", target)

        wait_until(lambda: text in shown(), shown)

    def terminal(self, *words, columns=80, rows=24, argv=None):
        """Run a command, or with `argv` any program, on a new pty."""
        argv = argv or [*self.argv, *words]
        if not self.is_new_user:  # whose first agent brings a hint, over the status line
            state = self.env.get("XDG_STATE_HOME") or f"{self.env['HOME']}/.local/state"
            make_private_folder(folder := Path(state, "herdrmux"))
            (folder / "inbox-hint-shown").touch()
        terminal = Terminal(argv, self.env, self.home, columns, rows, self.may_fork(argv))
        self.terminals.append(terminal)
        return terminal

    @property
    def log(self):
        oldest_first = sorted(Path(self.env["HOME"]).rglob("server.log*"), reverse=True)
        return "".join(path.read_text() for path in oldest_first)


class Terminal:
    """The user's end of a pty."""

    def __init__(self, argv, env, directory, columns, rows, by_fork=False):
        self.emulator, self.received = Emulator(columns, rows), b""
        self._typed_burst = False
        self.master, self.slave = pty.openpty()
        self._prober = os.open(os.ttyname(self.slave), os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
        set_size(self.master, TtySize(columns, rows))
        if by_fork:
            self.process = forks.Fork(argv, env, directory, [self.slave] * 3, logs_in=True)
        else:
            self.process = subprocess.Popen(argv, env=env, cwd=directory, preexec_fn=self._log_in)

    def _log_in(self):
        os.login_tty(self.slave)
        # nohup and a shell's `&` pass these on as ignored; a real terminal does not.
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
            signal.signal(number, signal.SIG_DFL)

    def type(self, text):
        if self._typed_burst:
            time.sleep(_PAUSE_AFTER_BURST)
        self._typed_burst = len(text) > 2
        self.send(text)

    def send(self, text):
        """At once, as the terminal itself would."""
        data = text.encode() if isinstance(text, str) else text
        while data:
            data = data[os.write(self.master, data) :]

    def type_apart(self, text):
        """Until its program has read this, so that what is typed next comes in another read."""
        self.type(text)
        self.wait_until(lambda: self.read() or not select.select([self.slave], [], [], 0)[0])

    def resize(self, columns, rows):
        self.read()
        self.emulator.screen.resize(rows, columns)
        set_size(self.master, TtySize(columns, rows))

    def read(self):
        """To the end of a write: a frame is one, but the pty passes it on in pieces."""
        for _ in range(256):
            is_in_a_write = self._is_in_a_write()
            if select.select([self.master], [], [], 0.02 * is_in_a_write)[0]:
                self._take(os.read(self.master, 1 << 16))
            elif not is_in_a_write:
                break

    def _is_in_a_write(self):
        """A tty admits one writer at a time, even one with nothing to write."""
        try:
            os.write(self._prober, b"")
        except BlockingIOError:
            return True
        return False

    def _take(self, data):
        self.received += data
        for kind, text in self.emulator.feed(data):
            if kind is SignalKind.REPLY:
                self.send(text)

    @property
    def screen(self):
        self.read()
        return self.emulator.screen

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def styled_text(self):
        screen = self.screen
        return capture(screen.grid.lines(), screen.columns, CaptureOptions(styles=True))

    def wait_until(self, condition):
        return wait_until(condition, lambda: self.text)

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def wait_for_exit(self):
        self.wait_until(lambda: self.read() or self.process.poll() is not None)
        self.read()
        return self.process.returncode

    def close(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        for descriptor in (self.master, self.slave, self._prober):
            with contextlib.suppress(OSError):
                os.close(descriptor)
        self.master = self.slave = self._prober = -1
