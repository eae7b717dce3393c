"""Reading what tmux-resurrect has saved."""

import os
import tarfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from herdrmux.agents.manifests.library import Library
from herdrmux.errors import UserError
from herdrmux.importer import layouts
from herdrmux.importer.found import Found
from herdrmux.importer.programs import running_as
from herdrmux.importer.windows import SeenWindow, add_windows
from herdrmux.model.herdr.ids import Workspace
from herdrmux.model.saving.import_plan import PanePlan, SessionPlan
from herdrmux.model.saving.outline import PaneOutline, SessionOutline
from herdrmux.system.paths import read_text

_MOST_CONTENT_BYTES = 64 << 20
Fields = list[str]


def latest_save() -> Path:
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    places = Path.home() / ".tmux/resurrect/last", Path(data, "tmux/resurrect/last")
    if found := next(filter(Path.exists, places), None):
        return found
    raise UserError(f"tmux-resurrect has saved neither {places[0]} nor {places[1]}")


def read_save(path: Path, library: Library) -> Found:
    try:
        lines = read_text(path.read_bytes()).replace("\r\n", "\n").split("\n")
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    reader = _Reader(path, library)
    kinds = {
        "pane": reader.add_pane,
        "window": reader.add_window,
        "grouped_session": reader.add_member,
    }
    for kind, add in kinds.items():
        for number, line in enumerate(lines, 1):
            first, *fields = line.strip(" ").split("\t")
            try:
                if first == kind:
                    add(fields)
            except (ValueError, LookupError, UserError):
                raise UserError(f"{path}:{number}: this {kind} line is damaged") from None
    if not reader.sessions:
        raise UserError(f"{path} holds no session of tmux-resurrect's")
    reader.found.plan.outline.sessions = list(reader.sessions.values())
    add_windows(reader.found, reader.windows)
    return reader.found


class _Reader:
    def __init__(self, path: Path, library: Library) -> None:
        self.found, self._library, self._origin = Found(), library, f"resurrect/{path.resolve()}"
        self.sessions: dict[str, SessionOutline] = {}
        self.windows: list[SeenWindow] = []
        self._panes: dict[tuple[str, str], list[PaneOutline]] = {}
        self._active: set[int] = set()
        self._old_names: dict[tuple[str, str], str] = {}
        is_latest = path.resolve() == path.with_name("last").resolve()
        self._contents = _contents(path.with_name("pane_contents.tar.gz")) if is_latest else {}

    def add_pane(self, fields: Fields) -> None:
        if fields[2].startswith(":"):  # before version 4, a pane had its window's name and no title
            self._old_names[fields[0], fields[1]] = fields.pop(2)[1:]
            fields.insert(5, "")
        session, window, _, _, index, *title, directory, active, _, command = fields
        plan, directory = self.found.plan, directory[1:].replace("\\ ", " ")
        pane = PaneOutline(len(plan.panes), directory)
        pane.history = self._contents.get(f"pane-{session}:{window}.{index}", "").rstrip()
        plan.panes[pane.id] = PanePlan(" ".join(title))
        self.found.running[pane.id] = running_as(command[1:], self._library)
        self._panes.setdefault((session, window), []).append(pane)
        self._active |= {pane.id} if active == "1" else set()

    def add_window(self, fields: Fields) -> None:
        if not fields[2].startswith(":"):
            fields.insert(2, ":" + self._old_names[fields[0], fields[1]])
        name, index, title, active, flags, layout, *renames = fields
        panes = self._panes[name, index]
        ids = [pane.id for pane in panes]
        recent = [each for each in ids if each in self._active] or ids
        boxes = layouts.boxes_in(layout)
        ours = dict(zip(boxes, ids, strict=False))  # tmux's ids are not saved but in the layout
        window = SeenWindow(
            len(self.windows),
            title[1:],
            layouts.size_in(layout),
            panes,
            recent[:1],
            layouts.read_layout(layout, ids),
            {ours[each]: boxes[each] for each in ours},
            [ours[each] for each in layouts.floating_in(layout) if each in ours],
            zoomed="Z" in flags,
            keeps_name=renames in ([], ["off"]),
        )
        self.windows.append(window)
        if name not in self.sessions:
            self._add_session(SessionOutline(0, name, panes[0].directory, {}, [], Workspace(0)))
        session = self.sessions[name]
        session.windows[int(index)] = window.id
        if active == "1" or "-" in flags or not session.recent_indexes:
            session.recent_indexes.insert(0 if active == "1" else 2, int(index))

    def add_member(self, fields: Fields) -> None:
        name, original, last, current = fields
        first = self.sessions[original]
        first.group, chosen = original, [int(each[1:]) for each in (current, last) if each[1:]]
        recent = list(dict.fromkeys(chosen)) or first.recent_indexes
        self._add_session(replace(first, name=name, recent_indexes=recent, workspace=Workspace(0)))

    def _add_session(self, session: SessionOutline) -> None:
        session.id, self.sessions[session.name] = len(self.sessions), session
        self.found.plan.sessions[session.id] = SessionPlan(f"{self._origin}/{session.name}")


def _contents(archive: Path) -> dict[str, str]:
    contents = {}
    with suppress(OSError, tarfile.TarError, EOFError), tarfile.open(archive) as files:
        for member in files:
            if member.isfile() and (file := files.extractfile(member)):
                text = read_text(file.read(_MOST_CONTENT_BYTES))
                contents[member.name.partition("pane_contents/")[2]] = text
    return contents
