"""What there is to import, from a server or from a file."""

from dataclasses import dataclass, field

from herdrmux.importer.programs import Running
from herdrmux.model.pane import Bridge
from herdrmux.model.saving.import_plan import ImportPlan
from herdrmux.model.saving.outline import VERSION, Outline, SessionOutline


def _empty_plan() -> ImportPlan:
    return ImportPlan(
        Outline(VERSION, [], [], dict.fromkeys(("session", "workspace", "window", "pane"), 0))
    )


@dataclass
class Found:
    plan: ImportPlan = field(default_factory=_empty_plan)
    running: dict[int, Running] = field(default_factory=dict)  # by pane
    bridgeable: dict[int, Bridge] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    window_notes: dict[int, str] = field(default_factory=dict)
    server_pid: int = 0

    def keep(self, sessions: list[SessionOutline]) -> None:
        """Only these, and their windows."""
        outline = self.plan.outline
        wanted = {window for session in sessions for window in session.windows.values()}
        outline.sessions, outline.windows = sessions, [w for w in outline.windows if w.id in wanted]
        self.notes += [note for window, note in self.window_notes.items() if window in wanted]
        for number, session in enumerate(sessions, 1):
            session.workspace.number = outline.counters["workspace"] = number
