"""Reading a tmux server. Nothing here changes it."""

import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from herdrmux.agents.manifests.library import Library
from herdrmux.errors import UserError
from herdrmux.importer import settings
from herdrmux.importer.found import Found
from herdrmux.importer.layouts import panes_in, window_outline
from herdrmux.importer.live import BRIDGE_PREFIX
from herdrmux.importer.programs import running_in
from herdrmux.importer.source import Row, Tmux, TmuxError
from herdrmux.model.herdr.ids import Workspace
from herdrmux.model.pane import Bridge
from herdrmux.model.saving.import_plan import PanePlan, SessionPlan
from herdrmux.model.saving.outline import PaneOutline, SessionOutline

_VARIABLES = (
    *("pid", "start_time", "session_id", "session_name", "session_path", "session_group"),
    *("session_activity", "window_id", "window_index", "window_name", "window_layout"),
    *("window_active", "window_last_flag", "window_zoomed_flag", "pane_id", "pane_active"),
    *("pane_last", "pane_title", "pane_current_path", "pane_pid", "pane_tty", "pane_dead"),
    "history_limit",
)
_ASSIGNMENT = re.compile(r'unset (\S+);|([^=\n]+)="((?:[^"\\]|\\.)*)"; export [^;]+;', re.DOTALL)
_READERS = 4


def _by(rows: list[Row], key: str) -> dict[int, list[Row]]:
    groups: dict[int, list[Row]] = {}
    for row in rows:
        groups.setdefault(int(row[key][1:]), []).append(row)
    return groups


def _recent(rows: list[Row], key: str, *flags: str) -> list[int]:
    found = (int(row[key].lstrip("%")) for flag in flags for row in rows if row[flag] == "1")
    return list(dict.fromkeys(found))


def read_structure(tmux: Tmux, library: Library) -> Found:
    """One listing gives it all, so it is of one moment."""
    found, listed = Found(), tmux.rows(["list-panes", "-a"], *_VARIABLES)
    rows, plan = (
        [row for row in listed if not row["session_name"].startswith(BRIDGE_PREFIX)],
        found.plan,
    )
    for number, own in _by(rows, "session_id").items():
        first, windows = (
            own[0],
            {int(row["window_index"]): int(row["window_id"][1:]) for row in own},
        )
        recent = _recent(own, "window_index", "window_active", "window_last_flag")
        name, directory, group = (
            first["session_name"],
            first["session_path"],
            first["session_group"],
        )
        plan.outline.sessions.append(
            SessionOutline(
                number,
                name,
                directory,
                windows,
                recent,
                Workspace(0),
                group or None,
                float(first["session_activity"]),
            )
        )
        plan.sessions[number] = SessionPlan(f"tmux/{first['pid']}/{first['start_time']}/{number}")
    for number, own in _by(rows, "window_id").items():
        panes = [
            _pane(found, pane_id, same[0], library) for pane_id, same in _by(own, "pane_id").items()
        ]
        layout, recent = (
            own[0]["window_layout"],
            _recent(own, "pane_id", "pane_active", "pane_last"),
        )
        try:
            window = window_outline(
                number, own[0]["window_name"], layout, panes, recent, panes_in(layout)
            )
        except UserError as error:
            raise UserError(f"cannot read the layout of window @{number}: {error}") from None
        window.zoomed = own[0]["window_zoomed_flag"] == "1"
        plan.outline.windows.append(window)
    return found


def _pane(found: Found, number: int, row: Row, library: Library) -> PaneOutline:
    found.plan.panes[number] = PanePlan(row["pane_title"], int(row["history_limit"]))
    is_callers = os.environ.get("TMUX_PANE") == row[
        "pane_id"
    ] and f",{row['pid']}," in os.environ.get("TMUX", "")
    if row["pane_dead"] != "1" and not is_callers:
        found.running[number] = running_in(pid := int(row["pane_pid"]), library)
        found.bridgeable[number] = Bridge(row["pane_id"], pid, row["pane_tty"])
    return PaneOutline(
        number, row["pane_current_path"].removesuffix(" (deleted)") or row["session_path"]
    )


def read_contents(tmux: Tmux, found: Found, progress: Callable[[int, int], None]) -> None:
    """What closes meanwhile still comes over, without its contents."""
    plan = found.plan
    plan.settings, plan.buffers = settings.global_settings(tmux), _buffers(tmux)
    for session in plan.outline.sessions:
        with suppress(TmuxError):
            plan.sessions[session.id].settings = settings.own_settings(tmux, "", f"${session.id}")
            plan.sessions[session.id].environment = _environment(tmux, f"${session.id}")
    for window in plan.outline.windows:
        with suppress(TmuxError):
            own = plan.window_settings[window.id] = settings.own_settings(
                tmux, "-w", f"@{window.id}"
            )
            window.label = window.name if "set-option -w automatic-rename off" in own else None

    def read_pane(pane: PaneOutline) -> None:
        try:
            plan.panes[pane.id].settings = settings.own_settings(tmux, "-p", f"%{pane.id}")
            pane.history = "" if plan.panes[pane.id].bridge else _history(tmux, f"%{pane.id}")
        except TmuxError:
            found.notes.append(f"pane %{pane.id} closed meanwhile, so its text is missing")

    with ThreadPoolExecutor(_READERS) as pool:
        for count, _ in enumerate(pool.map(read_pane, plan.outline.panes), 1):
            progress(count, len(plan.outline.panes))


def _history(tmux: Tmux, pane: str) -> str:
    """Under a full-screen program, the screen that it has put aside."""
    capture = ("capture-pane", "-peJ", "-t", pane)
    is_covered, size = (
        tmux.text("display-message", "-p", "-t", pane, "#{alternate_on} #{history_size}").split()
        or "00"
    )
    if is_covered == "0":
        return tmux.text(*capture, "-S-")
    above = (*capture, "-S-", "-E-1", ";") if size != "0" else ()
    return tmux.text(*above, *capture, "-aq")


def _environment(tmux: Tmux, session: str) -> dict[str, str | None]:
    found = _ASSIGNMENT.finditer(tmux.text("show-environment", "-s", "-t", session))
    return {m[1] or m[2]: None if m[1] else re.sub(r"(?s)\\(.)", r"\1", m[3]) for m in found}


def _buffers(tmux: Tmux) -> list[tuple[str, bytes]]:
    buffers = []
    with TemporaryDirectory() as folder:
        for row in reversed(tmux.rows(["list-buffers"], "buffer_name")):
            with suppress(TmuxError):
                name = row["buffer_name"]
                tmux.lines("save-buffer", "-b", re.sub(";$", r"\\;", name), f"{folder}/buffer")
                buffers.append((name, Path(folder, "buffer").read_bytes()))
    return buffers
