"""A window as tmux has it, and the windows that it becomes here. None is refused."""

from dataclasses import dataclass

from herdrmux.importer.found import Found
from herdrmux.importer.layouts import Pair, Rectangle, from_boxes, stacked
from herdrmux.model.saving.outline import CellOutline, PaneOutline, WindowOutline


@dataclass
class SeenWindow:
    id: int
    name: str
    size: Pair
    panes: list[PaneOutline]
    recent: list[int]
    layout: CellOutline | None  # if its string could be read
    boxes: dict[int, Rectangle]
    floating: list[int]
    zoomed: bool
    keeps_name: bool = False

    @property
    def tiled(self) -> list[int]:
        ids = [pane.id for pane in self.panes]
        return [each for each in ids if each not in self.floating] or ids[:1]


def add_windows(found: Found, windows: list[SeenWindow]) -> None:
    """Their sessions are in the outline already."""
    outline = found.plan.outline
    outline.windows += (_tiled_part(found, window) for window in windows)
    for window in windows:
        for pane in (each for each in window.panes if each.id not in window.tiled):
            number, name = max(each.id for each in outline.windows) + 1, f"{window.name}-floating"
            cell = CellOutline(window.size, pane.id)
            outline.windows.append(
                WindowOutline(number, name, window.size, cell, [pane], [pane.id], keeps_name=True)
            )
            for session in outline.sessions:
                if window.id in session.windows.values():
                    session.windows = {**session.windows, max(session.windows) + 1: number}
            found.window_notes[number] = f"a floating pane of {window.name} comes as window {name}"


def _tiled_part(found: Found, window: SeenWindow) -> WindowOutline:
    tiled, root = window.tiled, None if window.floating else window.layout
    if root is None and set(tiled) <= set(window.boxes):
        root = from_boxes(
            {each: window.boxes[each] for each in tiled}, Rectangle((0, 0), window.size)
        )
    if root is None:
        root = stacked(tiled, window.size)
        if len(tiled) > 1:
            note = f"the layout of {window.name} could not be read, so its panes are stacked"
            found.window_notes[window.id] = note
    return WindowOutline(
        window.id,
        window.name,
        root.size,
        root,
        [pane for pane in window.panes if pane.id in tiled],
        [each for each in window.recent if each in tiled] or tiled[:1],
        window.zoomed and len(tiled) > 1 and not set(window.recent[:1]) - set(tiled),
        window.keeps_name,
    )
