"""Reading a tmux server. Nothing here changes it."""

import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from herdrmux.agents.manifests.library import Library
from herdrmux.importer import layouts, settings
from herdrmux.importer.continuum import take_turns_at_saving
from herdrmux.importer.found import Found
from herdrmux.importer.live import BRIDGE_PREFIX
from herdrmux.importer.programs import running_in
from herdrmux.importer.source import Row, Tmux, TmuxError
from herdrmux.importer.windows import SeenWindow, add_windows
from herdrmux.language.quoting import quote
from herdrmux.model.herdr.ids import Workspace
from herdrmux.model.pane import Bridge
from herdrmux.model.saving.import_plan import PanePlan, SessionPlan
from herdrmux.model.saving.outline import PaneOutline, SessionOutline
from herdrmux.system.processes import environment_value

_VARIABLES = (
    *("pid", "start_time", "session_id", "session_name", "session_path", "session_group"),
    *("session_activity", "window_id", "window_index", "window_name", "window_layout"),
    *("window_active", "window_last_flag", "window_zoomed_flag", "pane_id", "pane_active"),
    *("pane_last", "pane_title", "pane_current_path", "pane_pid", "pane_tty", "pane_dead"),
    *("history_limit", "pane_marked", "pane_floating_flag", "window_width", "window_height"),
    *("pane_left", "pane_top", "pane_width", "pane_height"),
)
_ASSIGNMENT = re.compile(r'unset (\S+);|([^=\n]+)="((?:[^"\\]|\\.)*)"; export [^;]+;', re.DOTALL)
_READERS = 4
# These describe the process, the terminal or the agent that started the server.
_OF_ITS_START = re.compile(
    r"_|(OLD)?PWD|SHLVL|TMUX(_PANE|_TMPDIR)?|TERM(_.*)?|SSH_.*|(HERDR|CODEX|CLAUDE_CODE)_.*|CLAUDECODE"
)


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
    seen = []
    for number, own in _by(rows, "window_id").items():
        panes = [
            _pane(found, pane_id, same[0], library) for pane_id, same in _by(own, "pane_id").items()
        ]
        seen.append(_window(number, own, panes))
    add_windows(found, seen)
    for row in rows:
        found.server_pid = int(row["pid"])
        if row["pane_marked"] == "1":
            _mark(found, int(row["session_id"][1:]), int(row["pane_id"][1:]))
    return found


def _window(number: int, rows: list[Row], panes: list[PaneOutline]) -> SeenWindow:
    first, by_pane = rows[0], {int(row["pane_id"][1:]): row for row in rows}
    size, layout = _pair(first, "window_width", "window_height"), first["window_layout"]
    recent = _recent(rows, "pane_id", "pane_active", "pane_last")
    floating = [pane for pane, row in by_pane.items() if row["pane_floating_flag"] == "1"]
    is_zoomed, boxes = first["window_zoomed_flag"] == "1", layouts.boxes_in(layout)
    root = layouts.read_layout(layout, list(boxes)) if boxes.keys() == by_pane.keys() else None
    if not by_pane.keys() - floating <= boxes.keys():
        boxes = {
            pane: layouts.Rectangle(
                _pair(row, "pane_left", "pane_top"), _pair(row, "pane_width", "pane_height")
            )
            for pane, row in by_pane.items()
            if pane not in floating
        }
        if is_zoomed and recent[0] in boxes:
            del boxes[recent[0]]
            boxes[recent[0]] = layouts.gap_among(list(boxes.values()), size)
    name = first["window_name"]
    return SeenWindow(number, name, size, panes, recent, root, boxes, floating, is_zoomed)


def _pair(row: Row, first: str, second: str) -> layouts.Pair:
    return int(row[first] or 0), int(row[second] or 0)


def _mark(found: Found, session_id: int, pane_id: int) -> None:
    outline = found.plan.outline
    window = next(each for each in outline.windows if any(p.id == pane_id for p in each.panes))
    session = next(each for each in outline.sessions if each.id == session_id)
    index = next(at for at, each in session.windows.items() if each == window.id)
    outline.marked = outline.marked or (session_id, index, pane_id)


def _pane(found: Found, number: int, row: Row, library: Library) -> PaneOutline:
    found.plan.panes[number] = PanePlan(row["pane_title"], int(row["history_limit"]))
    is_callers_server = f",{row['pid']}," in os.environ.get("TMUX", "")
    is_callers = is_callers_server and os.environ.get("TMUX_PANE") == row["pane_id"]
    if row["pane_dead"] != "1" and not is_callers:
        found.running[number] = running_in(pid := int(row["pane_pid"]), library)
        if row["pane_floating_flag"] != "1":  # tmux will not swap it
            found.bridgeable[number] = Bridge(row["pane_id"], pid, row["pane_tty"])
    return PaneOutline(
        number, row["pane_current_path"].removesuffix(" (deleted)") or row["session_path"]
    )


def read_contents(tmux: Tmux, found: Found, progress: Callable[[int, int], None]) -> None:
    """What closes meanwhile still comes over, without its contents."""
    plan = found.plan
    plan.settings, plan.buffers = settings.global_settings(tmux), _buffers(tmux)
    plan.settings += _global_environment(tmux, found.server_pid)
    for session in plan.outline.sessions:
        with suppress(TmuxError):
            plan.sessions[session.id].settings = settings.own_settings(tmux, "", f"${session.id}")
            plan.sessions[session.id].environment = _environment(tmux, "-t", f"${session.id}")
    take_turns_at_saving(found, found.server_pid)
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


def _global_environment(tmux: Tmux, pid: int) -> list[str]:
    """What tmux only inherited does not replace the newer value that we have."""
    lines = []
    for flags in ("-g", "-gh"):
        with suppress(TmuxError):  # before 3.2, none is hidden
            for name, value in _environment(tmux, flags).items():
                is_stale = name in os.environ and value == environment_value(pid, name)
                if not (is_stale or _OF_ITS_START.fullmatch(name)):
                    words = ("-r", "--", name) if value is None else ("--", name, value)
                    lines.append(" ".join(map(quote, ("set-environment", flags, *words))))
    return lines


def _environment(tmux: Tmux, *flags: str) -> dict[str, str | None]:
    found = _ASSIGNMENT.finditer(tmux.text("show-environment", "-s", *flags))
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
