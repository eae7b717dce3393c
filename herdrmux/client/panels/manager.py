"""The panels of one client: which are open, what they are fed, and which input is theirs."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from herdrmux.client.covering import WidgetRow, covered
from herdrmux.client.panels.feed import Listed, RosterFeed, Spot, by_urgency
from herdrmux.client.panels.inbox import Inbox
from herdrmux.client.terminal import UserTerminal
from herdrmux.console.painter import WireRow
from herdrmux.late import LateModule
from herdrmux.system.notifier import run_notifier, system_notifier
from herdrmux.system.tty import TtySize
from herdrmux.terminal.input.keys import InputEvent, Key, Mouse, Paste
from herdrmux.terminal.style import REVERSE, Run, Style
from herdrmux.view.rows import Row, cut, fit, text_row
from herdrmux.wire.roster import NOBODY_WAITS, TASKS, WAITING, next_in_line
from herdrmux.wire.screen_protocol import TerminalState, pack_event, unpack_event

if TYPE_CHECKING:
    from herdrmux.client.panels import inbox_screen, sidebar
else:
    inbox_screen = LateModule("herdrmux.client.panels.inbox_screen")
    sidebar = LateModule("herdrmux.client.panels.sidebar")

_CLICKS = 1000  # the least of the mouse modes
_WHEEL = {4: -1, 5: 1}
_REPLIES = ("answered", "acted", "indexing", "indexed", "found", "reopened")
_INBOX_TICK_SECONDS, _SIDEBAR_TICK_SECONDS = 1.0, 15.0


class PanelManager:
    """`home` is the server that the client was started for, and `view` the one that it shows.

    `on_change` is called when the panels look different, or leave the panes another size.
    """

    def __init__(
        self, home: RosterFeed, terminal: UserTerminal, on_change: Callable[[], None]
    ) -> None:
        self.home = self.view = home
        self.feeds = [home]
        self.show_spot: Callable[[Spot], None] = lambda spot: None  # shows another machine
        self.margin = 0  # the columns that the sidebar takes
        self._terminal, self._on_change = terminal, on_change
        self._loop = asyncio.get_running_loop()
        self._has_had_sidebar = False
        self._inbox: Inbox | None = None
        self._screen: inbox_screen.InboxScreen | None = None
        self._strips: list[WidgetRow] = []  # the inbox's
        self._typed_ahead: list[InputEvent] = []  # at an inbox that lists nobody yet
        self._joined: list[tuple[WireRow, WireRow, WireRow]] = []  # sidebar, server's, both
        self._columns = 0
        self._home_mode = (False, False)  # whether it is watched, and knows of other machines
        self._timer: asyncio.Handle | None = None
        self._is_dragging = False  # from a press in the panes
        self._wants_mouse = False  # the server in view does
        self._notifiers: set[asyncio.Task[str]] = set()

    @cached_property
    def _sidebar(self) -> "sidebar.Sidebar":
        """Made when it is first asked for, since it needs prompt_toolkit."""
        self._has_had_sidebar = True
        return sidebar.Sidebar()

    def _sidebar_columns(self, size: TtySize) -> int:
        return self._sidebar.columns(size.columns) if self._has_had_sidebar else 0

    @property
    def is_showing(self) -> bool:
        """A panel is open, or may be about to open or to be painted over."""
        return bool(self._timer or self.margin or self._inbox or self.view.stale)

    def pane_size(self) -> TtySize:
        size = self._terminal.size()
        return size._replace(columns=size.columns - self._sidebar_columns(size))

    def connected(self, feed: RosterFeed) -> None:
        """The server at the other end may be new, and know nothing of this client's wishes."""
        if feed is self.home:
            self._home_mode = False, False
        else:
            feed.send("watch", True)
        if self._inbox is not None:
            self._inbox.reconnected(feed)
        self.changed()

    def handle(self, feed: RosterFeed, name: str, fields: list[Any]) -> None:
        if name == "roster":
            # One that was on its way when the last panel closed would be stale for the next.
            if feed is not self.home or self._home_mode[0]:
                feed.take_roster(fields)
        elif name == "preview":
            feed.take_preview(fields)
        elif name == "lead-up":
            feed.lead_up = list(map(str, fields[0]))
        elif name == "reopened" and not fields[0]:
            if self._inbox is not None and self._inbox.history is not None:
                self.go(Spot(feed, int(fields[1]), int(fields[2])))
        elif name in _REPLIES:
            if self._inbox is not None:
                self._inbox.handle(feed, name, fields)
        elif name == "inbox":
            self.open_inbox() if fields[0] else self._drop_inbox()
        elif name == "inbox-input":
            self.route([unpack_event(fields[0])], is_handed_back=True)
        elif name == "sidebar":
            wanted, self._sidebar.width = fields[0], int(fields[1])
            self._sidebar.is_on = not self._sidebar.is_on if wanted is None else bool(wanted)
            is_hidden = self._sidebar.is_on and not self._sidebar_columns(self._terminal.size())
            if is_hidden and wanted is None:
                self.view.send("message", "Too narrow for the sidebar; try the inbox")
        elif name == "next-agent":
            self._go_to_next()
        elif name == "message":
            self.view.send("message", fields[0])
        elif name == "notify":
            self._notify(*fields)
        elif name == "notification":
            if feed is not self.home:
                self.home.send("relay", fields[0], f"{feed.label}: {fields[1]}", fields[2])
        else:
            return
        self.changed()

    def route(self, events: list[InputEvent], is_handed_back: bool = False) -> None:
        """To a panel, or else to the server in view."""
        passed = []
        for event in events:
            if isinstance(event, Mouse):
                passed += [] if is_handed_back else self._point(event)
            elif not isinstance(event, Key | Paste):
                passed.append(event)
            elif self._typed_ahead or self._awaits_rosters:
                self._typed_ahead.append(event)
            elif self._inbox is not None:
                self._inbox.take(event)
                self.changed()
            else:
                passed.append(event)
        if passed and not self.view.stale:
            self.view.send("input", list(map(pack_event, passed)))

    @property
    def _awaits_rosters(self) -> bool:
        return self._inbox is not None and not all(f.has_roster or f.stale for f in self.feeds)

    def dress(
        self, rows: list[WireRow], state: TerminalState
    ) -> tuple[list[WireRow], TerminalState]:
        """The server's picture with the panels in it. Every frame comes this way."""
        self._wants_mouse = bool(state.mouse_mode)
        if self.margin:
            rows, cursor = self._beside_sidebar(rows), state.cursor
            cursor = cursor and (cursor[0] + self.margin, cursor[1])
            state = state._replace(cursor=cursor, mouse_mode=state.mouse_mode or _CLICKS)
        if self.view.stale:
            rows = covered(rows, [WidgetRow(0, len(rows) - 1, self._stale_banner())])
        if self._inbox is not None:
            rows = covered(rows, self._strips)
            state = state._replace(cursor=None, mouse_mode=state.mouse_mode or _CLICKS)
        return rows, state

    def _stale_banner(self) -> Row:
        text = f" Reconnecting to {self.view.label} (C-q gives up): {self.view.stale}"
        columns = self._terminal.size().columns
        return fit(text_row(text.ljust(columns), Style(attrs=REVERSE)), columns)

    def changed(self) -> None:
        if self._inbox is not None:
            self._inbox.follow()
        if self._typed_ahead and not self._awaits_rosters:
            events, self._typed_ahead = self._typed_ahead, []
            self.route(events)
        if isinstance(self._timer, asyncio.TimerHandle):
            self._timer.cancel()
        elif self._timer is not None:
            return
        self._timer = self._loop.call_soon(self._redraw)

    def open_inbox(self) -> None:
        if self._inbox is None:
            self._inbox = Inbox(
                self.feeds,
                self._close_inbox,
                lambda each: self.go(Spot(each.feed, each.agent.session, each.agent.pane)),
                self._show_task,
            )
            self.changed()

    def go(self, spot: Spot) -> None:
        if spot.feed.stale:
            problem = f"{spot.feed.label} cannot be reached: {spot.feed.stale}"
            if self._inbox is not None:
                self._inbox.notice = "problem", problem
            else:
                self.view.send("message", problem)
            return
        self._close_inbox()
        if spot.feed is self.view:
            spot.feed.send("go", spot.session, spot.pane)
        else:
            self.show_spot(spot)

    def _show_task(self, verb: str, listed: Listed | None) -> None:
        """The agent's server runs the screen, and brings the inbox back after it."""
        feed = listed.feed if listed else self.view
        if problem := feed.why_unable(TASKS):
            if self._inbox is not None:
                self._inbox.notice = "problem", problem
            return
        self._close_inbox()
        if listed is not None and feed is not self.view:
            self.show_spot(Spot(feed, listed.agent.session))
        feed.send("task", verb, listed and listed.agent.pane)

    def _close_inbox(self) -> None:
        if self._inbox is not None:
            self.view.send("inbox", False)
            self._drop_inbox()

    def _drop_inbox(self) -> None:
        if self._inbox is not None:
            self._inbox.stop()
            self._inbox = self._screen = None
            self._strips, self._typed_ahead = [], []

    def _go_to_next(self) -> None:
        waiting = {
            each.key: each.agent
            for each in by_urgency(self.feeds)
            if each.agent.state in WAITING and not each.feed.stale
        }
        if key := next_in_line(list(waiting), (self.view, self.view.roster.pane)):
            self.go(Spot(key[0], waiting[key].session, key[1]))
        else:
            self.view.send("message", NOBODY_WAITS)

    def _point(self, mouse: Mouse) -> list[InputEvent]:
        is_press = not (mouse.released or mouse.is_motion)
        is_click, step = is_press and mouse.button == 1, _WHEEL.get(mouse.button, 0)
        if is_press and not step:
            self._is_dragging = mouse.x >= self.margin and self._inbox is None
        is_panes = self._is_dragging and not is_press
        if mouse.x < self.margin and not is_panes:
            self._sidebar.scroll(3 * step)
            if is_click and (spot := self._sidebar.spot_at(mouse.y)):
                self.go(spot)
        elif self._inbox is not None:
            if self._screen is not None and step:
                self._screen.turn_wheel(mouse.x - self.margin, mouse.y, step)
            elif self._screen is not None and is_click:
                self._screen.click(mouse.x - self.margin, mouse.y)
        else:
            self._is_dragging &= not mouse.released
            is_wanted = self._wants_mouse or not self.margin
            return [mouse._replace(x=max(mouse.x - self.margin, 0))] if is_wanted else []
        self.changed()
        return []

    def _notify(self, sequence: str, words: list[str] | None) -> None:
        self._terminal.write(sequence)
        if argv := words and system_notifier(*words):
            task = asyncio.create_task(run_notifier(argv))
            self._notifiers.add(task)
            task.add_done_callback(self._notifiers.discard)

    def _redraw(self) -> None:
        self._timer, size, has_others = None, self._terminal.size(), len(self.feeds) > 1
        self.margin = self._sidebar_columns(size)
        self._columns = size.columns - self.margin
        mode = bool(self.margin or self._inbox or has_others), has_others
        if mode != self._home_mode:
            self._home_mode = mode
            self.home.send("watch", mode[0])
            self.home.send("merges", has_others)
            if not mode[0]:
                self.home.forget()
        if self.margin:
            self._sidebar.update(self.feeds, self.view, size.rows)
        if self._inbox is not None:
            self._screen = self._screen or inbox_screen.InboxScreen(self._inbox)
            self._strips = self._screen.draw(self.margin, self._columns, size.rows)
        if (self.margin or self._inbox) and any(feed.roster.agents for feed in self.feeds):
            tick = _INBOX_TICK_SECONDS if self._inbox else _SIDEBAR_TICK_SECONDS
            self._timer = self._loop.call_later(tick, self._redraw)
        self._on_change()

    def _beside_sidebar(self, rows: list[WireRow]) -> list[WireRow]:
        """A row that has not changed stays the same object, so the painter passes over it."""
        joined, sides = self._joined, self._sidebar.rows
        if len(joined) != len(rows):
            joined[:] = [([], [], [])] * len(rows)
        for y, (side, row) in enumerate(zip(sides, rows, strict=False)):
            if joined[y][0] is not side or joined[y][1] is not row:
                joined[y] = side, row, side + self._narrowed(row)
        return [both for _, _, both in joined]

    def _narrowed(self, row: WireRow) -> WireRow:
        """Until the server has heard of the sidebar, its rows are too wide."""
        if sum(run[1] for run in row) <= self._columns:
            return row
        runs = cut(
            [Run(text, cells, Style(*style)) for text, cells, style in row], 0, self._columns
        )
        return [[text, cells, list(style)] for text, cells, style in runs]
