"""Lending a pane of tmux to herdrmux, and giving it back.

Control mode sizes whole windows, so the pane changes places with a placeholder that has a session
of its own. The user's windows keep their shape, and the record for undoing is an option of that
session.
"""

import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from herdrmux.importer.diversion import plain, stop_diverting
from herdrmux.importer.source import Tmux, TmuxError
from herdrmux.system.own_process.environment import ISOLATION
from herdrmux.system.paths import state_folder

BRIDGE_PREFIX = "herdrmux-bridge-"
_RECORD = "@herdrmux-undo"
_PLACEHOLDER = (
    "printf 'This pane is now in herdrmux.\\nherdrmux import --undo brings it back.\\n'; "
    "trap '' INT QUIT; stty -echo -icanon; exec cat >/dev/null"
)
_OWN_OPTIONS = (
    *(("destroy-unattached", "off"), ("detach-on-destroy", "on"), ("status", "off")),
    ("pane-border-status", "off"),
)


class Loan(NamedTuple):
    pane: str
    placeholder: str
    was_last: bool

    @property
    def session(self) -> str:
        return session_for(self.pane)


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """tmux crashes if a session is made or closed while a control client is still connecting."""
    state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with (state_folder() / "bridges.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def session_for(pane: str) -> str:
    return f"={BRIDGE_PREFIX}{pane[1:]}:"


def bridge_command(tmux: Tmux, pane: str, was_last: bool) -> tuple[str, ...]:
    place = tmux.program, tmux.socket_path, pane
    return sys.executable, ISOLATION, "-m", "herdrmux.importer.bridge", *place, str(int(was_last))


def lend(tmux: Tmux, pane: str, was_last: bool) -> Loan:
    session = session_for(pane)
    width, height = (
        tmux.text("display-message", "-p", "-t", pane, "#{pane_width} #{pane_height}").split()
        or "11"
    )
    placeholder = tmux.text(
        *("new-session", "-dPF#{pane_id}", "-s", session[1:-1], "-x", width, "-y", height),
        *("sh", "-c", _PLACEHOLDER),
        *(word for option in _OWN_OPTIONS for word in (";", "set-option", "-t", session, *option)),
    )
    try:
        tmux.lines(
            *("set-option", "-t", session, _RECORD, f"{pane} {placeholder} {int(was_last)}", ";"),
            *(plain("copy-mode"), "-q", "-t", pane, ";"),
            *(plain("swap-pane"), "-dZ", "-s", pane, "-t", placeholder),
        )
    except TmuxError:
        tmux.lines("kill-pane", "-t", placeholder)
        raise
    return Loan(pane, placeholder, was_last)


def loans(tmux: Tmux) -> list[Loan]:
    records = (row[_RECORD].split() for row in tmux.rows(["list-sessions"], _RECORD))
    return [Loan(words[0], words[1], words[2] == "1") for words in records if len(words) == 3]


def give_back(tmux: Tmux, loan: Loan) -> bool:
    """False if its place has been closed, and it stays in its own session. Safe to repeat."""
    stop_diverting(tmux, loan.session)
    where = {
        row["pane_id"]: row["session_name"]
        for row in tmux.rows(["list-panes", "-a"], "pane_id", "session_name")
    }
    if loan.placeholder not in where:
        return loan.pane not in where or not where[loan.pane].startswith(BRIDGE_PREFIX)
    is_away = f"#{{==:#{{session_name}},{loan.session[1:-1]}}}"
    with suppress(TmuxError):
        if loan.pane in where:
            swap = f"{plain('swap-pane')} -dZ -s {loan.pane} -t {loan.placeholder}"
            tmux.lines(
                *("if-shell", "-F", "-t", loan.pane, is_away, swap, ";"),
                *("kill-pane", "-t", loan.placeholder),
            )
        else:
            tmux.lines("kill-pane", "-t", loan.placeholder)
    return True


def restore_last_pane(tmux: Tmux, loan: Loan) -> None:
    """A swap makes tmux forget it."""
    with suppress(TmuxError):
        if loan.was_last:
            tmux.lines(
                plain("select-pane"), "-Z", "-t", loan.pane, ";", "last-pane", "-Z", "-t", loan.pane
            )
