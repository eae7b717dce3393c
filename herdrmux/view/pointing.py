"""What lies under the mouse on a client's screen."""

from dataclasses import replace

from herdrmux.model.client import Client
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.clients.viewport import viewport
from herdrmux.model.panes.scrollbar import scrollbar
from herdrmux.model.session import Session
from herdrmux.model.window import Window
from herdrmux.model.world import World
from herdrmux.terminal.input.keys import Mouse
from herdrmux.view.format_draw import DrawnRow
from herdrmux.view.modes.copy.document import Document, Point
from herdrmux.view.modes.copy.mode import CopyMode
from herdrmux.view.status import status_top, window_top

_STATUS_PLACES = {"": "StatusDefault", "left": "StatusLeft", "right": "StatusRight"}


def in_window(client: Client, report: Mouse) -> tuple[int, int]:
    view = viewport(client)
    return report.x + view.x, report.y - window_top(client) + view.y


def locate(
    world: World, client: Client, session: Session, status: list[DrawnRow], report: Mouse
) -> tuple[str, MouseEvent]:
    """The place as key names spell it, such as Pane or StatusLeft; empty if nothing is there."""
    x, y = in_window(client, report)
    event, line = MouseEvent(report, x, y, (x, y), session.current), report.y - status_top(client)
    if not 0 <= line < len(status):
        return _in_window(session.current.window, event)
    name = next(
        (each.name for each in status[line].ranges if each.start <= report.x < each.end), ""
    )
    kind, _, argument = name.partition("|")
    link, pane = event.link, None
    if kind == "window":
        link = session.links.get(int(argument))
    elif kind == "session":
        named = world.sessions.get(int(argument[1:]))
        link = named and named.current
    elif kind == "pane":
        pane = world.panes.get(int(argument[1:]))
        link = pane and (session.link_to(pane.window) or pane.window.links[0])
    event = replace(event, link=link, pane=pane, status_line=line, status_range=name)
    return _STATUS_PLACES.get(kind, "Status") if link else "", event


def _in_window(window: Window, event: MouseEvent) -> tuple[str, MouseEvent]:
    x, y = event.x, event.y
    status_above = window.layout.status_edge == "top"
    for pane in window.visible_panes:
        row = y - pane.y
        if not (pane.left_edge <= x <= pane.right_edge and 0 <= row + status_above <= pane.height):
            continue
        event, bar = replace(event, pane=pane), scrollbar(pane)
        if x == pane.right_edge or not 0 <= row < pane.height:
            return "" if window.zoomed else "Border", event
        if bar is None or not bar.x <= x < bar.x + bar.width:
            return "Pane", event
        if row in bar.slider:
            return "ScrollbarSlider", replace(event, slider_grip=row - bar.slider.start)
        return "ScrollbarUp" if row < bar.slider.start else "ScrollbarDown", event
    return "", event


def mouse_variables(world: World, event: MouseEvent) -> dict[str, str]:
    """The mouse_* formats."""
    pane = event.pane or (event.link and event.link.window.active)
    values = {"mouse_pane": f"%{pane.id}"} if pane else {}
    if event.status_line is not None:
        kind, _, argument = event.status_range.partition("|")
        return values | {
            "mouse_x": str(event.report.x),
            "mouse_y": str(event.status_line),
            "mouse_status_line": str(event.status_line),
            "mouse_status_range": argument if kind == "user" else kind,
        }
    if pane is None or (report := event.within(pane)) is None:
        return values
    values |= {"mouse_x": str(report.x), "mouse_y": str(report.y)}
    if isinstance(pane.mode, CopyMode):
        document, top = pane.mode.document, pane.mode.caret.top
    elif pane.mode is None:
        document, top = Document.of(pane.screen), pane.screen.history.size
    else:
        return values
    point = Point(top + report.y, report.x)
    return values | {
        "mouse_word": document.word_at(point, world.session_options.text("word-separators")),
        "mouse_line": document.row_text(point.y),
        "mouse_hyperlink": document.link_at(point),
    }
