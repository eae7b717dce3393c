"""With tmux-resurrect and tmux-continuum: a restore, a second server, and an import.

    python -m compat.external.continuum TMUX FOLDER

FOLDER holds checkouts named tmux-resurrect and tmux-continuum. continuum counts every tmux process
of the user, so run this where there is none: on Linux, after `unshare -rpf --mount-proc`.
It also counts its own calls of tmux, so now and then it skips a restore, under tmux too.
"""

import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from compat.external.configs import server_named_tmux
from compat.harness import HERDRMUX, wait_until

CONFIG = """
set -g @resurrect-dir '{saves}'
set -g @continuum-restore on
set -g @continuum-restore-max-delay 60
set -g status-interval 1
run '{plugins}/tmux-resurrect/resurrect.tmux'
run '{plugins}/tmux-continuum/continuum.tmux'
"""
# That nothing happens can only be waited out. continuum itself waits a second.
_QUIET_SECONDS = 5


class Trial:
    def __init__(self, plugins, saves):
        self._config, self._last = CONFIG.format(plugins=plugins, saves=saves), saves / "last"

    @contextmanager
    def server(self, executable):
        with server_named_tmux(executable) as server:
            (server.home / ".tmux.conf").write_text(self._config)
            yield server

    def saved(self):
        lines = self._last.read_text().splitlines() if self._last.exists() else []
        return {line.split("\t")[1] for line in lines if line.startswith("window")}

    def save(self, server, expected):
        server("set", "-g", "@continuum-save-last-timestamp", "0")
        wait_until(lambda: self.saved() == expected, self.saved)

    def fails_to_save(self, server):
        before = self.saved()
        server("set", "-g", "@continuum-save-last-timestamp", "0")
        time.sleep(_QUIET_SECONDS)
        return self.saved() == before


def sessions(server):
    return set(server("list-sessions", "-F#S").split())


def attach(server, name, program="tmux"):
    """continuum sees a client only if it was started by that bare name."""
    argv = [program, *server.argv[1:], "new-session", "-As", name]
    server.terminal(argv=argv).wait_for(f"[{name}]")


def two_servers(trial, executable):
    with trial.server(executable) as first:
        attach(first, "main")
        first("new-session", "-ds", "work", ";", "split-window", "-t", "work")
        trial.save(first, {"main", "work"})
        yield "the only server saves", True
    with trial.server(executable) as first:
        attach(first, "main")
        wait_until(lambda: first.run("has-session", "-t", "work:0.1").returncode == 0)
        yield "the only server restores", True
        first("detach-client", "-s", "main")
        with trial.server(executable) as second:
            attach(second, "other")
            yield "a second one does not save", trial.fails_to_save(second)
            yield "a second one does not restore", sessions(second) == {"other"}


def an_import(trial, tmux):
    with trial.server(tmux) as old, trial.server(HERDRMUX) as new:
        attach(old, "main", tmux)  # by its path, as systemd starts it, continuum does not see it
        old("new-session", "-ds", "gone")
        trial.save(old, {"main", "gone"})
        old("kill-session", "-t", "gone", ";", "rename-session", "-t", "main", "renamed")
        new.argv[0] = HERDRMUX
        said = new("import", "--tmux", tmux, "--socket-path", str(old.socket))
        yield "it says who saves", "until that tmux ends" in said
        attach(new, "renamed")
        yield "herdrmux does not save while tmux runs", trial.fails_to_save(new)
        yield "the import gives what tmux has now", sessions(new) == {"renamed"}
        old("kill-server")
        trial.save(new, {"renamed"})
        yield "herdrmux saves once tmux has ended", True


def main(tmux, plugins):
    failures = 0
    for title, check, executable in (
        ("tmux", two_servers, tmux),
        ("herdrmux", two_servers, HERDRMUX),
        ("import", an_import, tmux),
    ):
        with tempfile.TemporaryDirectory() as saves:
            for claim, holds in check(Trial(Path(plugins).absolute(), Path(saves)), executable):
                print(f"{title}: {claim}: {'yes' if holds else 'NO'}", flush=True)
                failures += not holds
    return failures


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
