"""Sizes and positions of the panes in a window."""

from collections.abc import Iterator
from contextlib import contextmanager

from herdrmux.model.event_names import EventName
from herdrmux.model.layout import presets
from herdrmux.model.layout.strings import load_layout
from herdrmux.model.layout.tree import Axis, Layout
from herdrmux.model.pane import Pane
from herdrmux.model.panes.scrollbar import gutter, scrollbar_columns
from herdrmux.model.window import Window
from herdrmux.model.world import World

MAX_WINDOW_SIZE = 10_000


def fit_panes(world: World, window: Window) -> None:
    """Move and resize the panes to where the layout has them."""
    window.layout.status_edge = window.options.text("pane-border-status")
    has_scrollbars = window.panes and window.options.text("pane-scrollbars") != "off"
    window.layout.scrollbar_columns = scrollbar_columns(window.active) if has_scrollbars else 0
    window.layout.place()
    layout = window.layout
    cells = {cell.pane_id: cell for cell in layout.root.leaves()}
    if window.zoomed:
        cells[window.active.id] = window.visible_layout.root
    for pane_id, cell in cells.items():
        pane, has_status = world.panes[pane_id], layout.has_status_row(cell)
        pane.gutter = gutter(pane, cell.size[Axis.X])
        pane.x = cell.offset[Axis.X] + pane.gutter[0]
        pane.y = cell.offset[Axis.Y] + (has_status and layout.status_edge == "top")
        width, height = cell.size[Axis.X] - sum(pane.gutter), max(cell.size[Axis.Y] - has_status, 1)
        if (width, height) != (pane.width, pane.height):
            pane.screen.resize(height, width)
            for mode in pane.modes:
                mode.resize(width, height)
            world.publish(EventName.PANE_RESIZED, pane=pane)


def layout_changed(world: World, window: Window) -> None:
    # A layout may bring a size of its own, or leave room for the one that was asked for.
    if window.manual_size and window.options.text("window-size") == "manual":
        window.layout.resize(*window.manual_size)
        window.width, window.height = window.layout.root.size
    fit_panes(world, window)
    world.publish(EventName.WINDOW_LAYOUT_CHANGED, window=window)


def set_zoom(world: World, window: Window, zoomed: bool) -> None:
    """Zoom the active pane. A window of one pane cannot be zoomed."""
    if window.zoomed != (zoomed and len(window.panes) > 1):
        window.zoomed = not window.zoomed
        layout_changed(world, window)


@contextmanager
def unzoomed(world: World, window: Window, restore: bool = False) -> Iterator[None]:
    was_zoomed = window.zoomed
    set_zoom(world, window, False)
    try:
        yield
    finally:
        if restore and was_zoomed and not window.closed:
            set_zoom(world, window, True)


def _within_limits(width: int, height: int) -> tuple[int, int]:
    return min(max(width, 1), MAX_WINDOW_SIZE), min(max(height, 1), MAX_WINDOW_SIZE)


def set_manual_size(world: World, window: Window, width: int, height: int) -> None:
    window.options.own["window-size"] = "manual"
    window.manual_size = _within_limits(width, height)
    resize_window(world, window, width, height, always_announce=True)


def resize_window(
    world: World, window: Window, width: int, height: int, always_announce: bool = False
) -> None:
    before = window.width, window.height
    window.layout.resize(*_within_limits(width, height))
    window.width, window.height = window.layout.root.size
    if always_announce or (window.width, window.height) != before:
        layout_changed(world, window)
        world.publish(EventName.WINDOW_RESIZED, window=window)


def resize_pane_by(world: World, pane: Pane, axis: Axis, change: int) -> None:
    layout = pane.window.layout
    layout.resize_cell(layout.find(pane.id), axis, change)
    layout_changed(world, pane.window)


def resize_pane_to(world: World, pane: Pane, axis: Axis, size: int) -> None:
    layout = pane.window.layout
    cell = layout.find(pane.id)
    layout.resize_cell_to(cell, axis, size + (axis == Axis.Y and layout.has_status_row(cell)))
    layout_changed(world, pane.window)


def spread_panes(world: World, pane: Pane) -> None:
    pane.window.layout.spread_around(pane.window.layout.find(pane.id))
    layout_changed(world, pane.window)


def apply_preset(world: World, window: Window, preset: str) -> None:
    window.preset = preset
    ids, size = [pane.id for pane in window.panes], [window.width, window.height]
    _adopt_layout(world, window, presets.arrange(preset, ids, size, window.options))


def apply_layout_string(world: World, window: Window, text: str) -> None:
    _adopt_layout(world, window, load_layout(text, [pane.id for pane in window.panes]))


def _adopt_layout(world: World, window: Window, layout: Layout) -> None:
    layout.status_edge, window.layout = window.layout.status_edge, layout
    window.width, window.height = layout.root.size
    layout_changed(world, window)


def move_border(world: World, window: Window, start: tuple[int, int], end: tuple[int, int]) -> None:
    """Drag whichever borders pass through `start`."""
    layout = window.layout
    for axis in Axis:
        across = 1 - axis
        for leaf in layout.root.leaves():
            on_edge = leaf.offset[axis] + leaf.size[axis] == start[axis]
            beside = -1 <= start[across] - leaf.offset[across] <= leaf.size[across]
            if on_edge and beside and start[axis] < layout.root.size[axis]:
                layout.resize_edge(leaf, axis, end[axis] - start[axis])
                break
    layout_changed(world, window)
