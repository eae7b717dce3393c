"""One client's whole screen."""

from collections.abc import Container
from typing import NamedTuple

from herdrmux.model.client import Client, Picture
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.clients.viewport import Viewport, viewport
from herdrmux.model.options.kinds import CURSOR_STYLE
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.variables.pane import default_style, window_style
from herdrmux.terminal import modes
from herdrmux.terminal.colours import NONE
from herdrmux.terminal.graphics.sixel import Sixel
from herdrmux.terminal.input.keys import Mouse
from herdrmux.terminal.style import Style
from herdrmux.view.borders import draw_borders
from herdrmux.view.format_draw import DrawnRow
from herdrmux.view.images import with_placeholders
from herdrmux.view.pane_rows import PaneRows
from herdrmux.view.pointing import locate
from herdrmux.view.rows import Row, cut, paste
from herdrmux.view.status import draw_message, draw_status, status_is_on_top
from herdrmux.view.window_rows import WindowRows
from herdrmux.wire.screen_protocol import TerminalState


class Frame(NamedTuple):
    rows: list[Row]
    state: TerminalState


class Composer:
    """Borders, styles and the status line are kept between frames, until `invalidate`."""

    def __init__(self, context: FormatContext, client: Client) -> None:
        self._context, self._client = context, client
        self.status: list[DrawnRow] = []
        self.images: dict[str, Sixel] = {}  # those in the last frame, by name
        self._panes: dict[Pane, PaneRows] = {}
        self._looks: dict[Pane, tuple[Style, dict[int, int]]] = {}
        self._window = WindowRows([], [], 0)
        self._message: list[Picture] = []
        self._title: str | None = None
        self._made_for: Viewport | None = None
        self._above: list[Row] = []  # the status line is one of these two
        self._below: list[Row] = []
        self._has_mouse = False
        self._usual_cursor = 0, NONE  # the style and colour that the options give it

    def invalidate(self) -> None:
        self._made_for = None

    def compose(self, session: Session, left_out: Container[Pane] = ()) -> Frame:
        """The panes `left_out` stay as they were, unless more than text has changed."""
        client, view = self._client, self._made_for
        if view is None or view.is_partial:  # only such a one moves with the cursor
            view = viewport(client)
        if view != self._made_for:
            self._draw_surroundings(session, view)
            self._made_for, left_out = view, ()
        for pane, pane_rows in self._panes.items():
            if pane not in left_out:
                style, colours = self._looks[pane]
                declared = pane.screen.declared
                if not declared.foreground == declared.background == NONE:
                    style = default_style(pane, style)
                if changed := pane_rows.refresh(style, colours | declared.colours):
                    self._window.note_change(pane.y + changed[0], pane.y + changed[-1] + 1)
        rows = self._window.join()[view.y : view.y + view.height]
        if view.is_partial:
            rows = [cut(row, view.x, view.x + view.width) for row in rows]
        rows = self._above + rows + self._below
        if client.prompt or client.overlay or self._message:
            self._lay_over(rows)
        return Frame(self._finish_images(rows), self._terminal_state(session, view))

    def _lay_over(self, rows: list[Row]) -> None:
        client = self._client
        prompt, overlay = (
            each.draw(client) if each else [] for each in (client.prompt, client.overlay)
        )
        for x, top, piece in prompt + self._message + overlay:
            for y, part in enumerate(piece, top):
                if 0 <= y < len(rows):
                    rows[y] = paste(rows[y], x, part)

    def _finish_images(self, rows: list[Row]) -> list[Row]:
        kept: dict[str, Sixel] = {}
        for pane in self._panes:
            kept |= pane.screen.images
        if not kept:
            self.images = kept
            return rows
        names: set[str] = set()
        rows = [with_placeholders(row, names) for row in rows]
        self.images = {name: kept[name] for name in names if name in kept}
        return rows

    def locate(self, session: Session, report: Mouse) -> tuple[str, MouseEvent]:
        return locate(self._context.world, self._client, session, self.status, report)

    def _draw_surroundings(self, session: Session, view: Viewport) -> None:
        client, window = self._client, session.current.window
        context = self._context.at(Target.of_session(session))
        self.status = draw_status(context, client, session)
        status = [line.row for line in self.status]
        self._above, self._below = (status, []) if status_is_on_top(session) else ([], status)
        self._has_mouse = session.options.flag("mouse")
        self._message = [draw_message(context, client, client.message)] if client.message else []
        titled, title = (
            session.options.flag("set-titles"),
            session.options.text("set-titles-string"),
        )
        self._title = client.title or (context.expand(title, with_time=True) if titled else None)

        panes = sorted(window.visible_panes, key=lambda pane: pane.x)
        self._panes = {pane: self._panes.get(pane) or PaneRows(pane) for pane in panes}
        self._looks = {}
        for pane in panes:
            look = window_style(pane, context.at(Target.of_link(session.current, pane)).expand)
            self._looks[pane] = Style(look.fg, look.bg), pane.options.get("pane-colours")
        options = client.active_pane(window).options
        style = CURSOR_STYLE.choices.index(options.text("cursor-style"))
        self._usual_cursor = style, options.number("cursor-colour")
        borders = list(draw_borders(context, window, view.width, view.height))
        self._window = WindowRows(borders, [*self._panes.values()], max(window.width, view.width))

    def _terminal_state(self, session: Session, view: Viewport) -> TerminalState:
        client, pane = self._client, self._client.active_pane(session.current.window)
        declared, overlay = pane.screen.declared, client.overlay or client.prompt
        cursor = self._panes[pane].cursor
        if client.message is not None:
            cursor = None
        elif overlay is not None:
            cursor = overlay.cursor(client)
        elif cursor is not None:
            x, y = pane.x + cursor[0] - view.x, pane.y + cursor[1] - view.y
            cursor = (
                (x, y + len(self._above)) if 0 <= x < view.width and 0 <= y < view.height else None
            )

        if client.prompt is not None:
            style = CURSOR_STYLE.choices.index(session.options.text("prompt-cursor-style"))
            colour = session.options.number("prompt-cursor-colour")
        else:
            style, colour = self._usual_cursor
            style = declared.cursor_style or style
            colour = colour if declared.cursor_colour == NONE else declared.cursor_colour
        directory = declared.directory_url if self._title is not None else ""
        mouse_mode = self._mouse_mode(pane)
        return TerminalState(cursor, style, colour, mouse_mode, self._title, directory)

    def _mouse_mode(self, active: Pane) -> int:
        overlay, enabled = self._client.overlay, self._has_mouse
        wanted = {modes.MOUSE_DRAGS if enabled else 0}
        if overlay is not None:
            wanted.add(overlay.mouse_mode())
        else:
            for pane in self._panes if enabled else [active] if active.mode is None else ():
                wanted |= modes.MOUSE_TRACKING & pane.screen.mode
        return max(wanted) >> 5
