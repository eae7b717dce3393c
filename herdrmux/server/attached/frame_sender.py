"""When one client gets a frame, and which of its rows are in it."""

import asyncio
import logging
from dataclasses import replace
from typing import TYPE_CHECKING

from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.operations.sizing import fit_windows
from herdrmux.model.pane import Pane
from herdrmux.model.variables.context import FormatContext
from herdrmux.server.attached.busy_panes import BusyPanes
from herdrmux.server.attached.echoes import REST_SECONDS, Answer, Echoes
from herdrmux.system.loop.channel import Writer
from herdrmux.view.composer import Composer, Frame
from herdrmux.wire.frames import frame
from herdrmux.wire.row_frames import changes, rows_frame

if TYPE_CHECKING:
    from herdrmux.server.attached.borrowed_terminal import BorrowedTerminal

FRAME_SECONDS = 1 / 60
# Frames that may follow each other at once after a quiet spell. A key often makes two or three.
_BURST = 3
# How late the status line and borders may be, for a change that seldom shows in them.
_AFAR_SECONDS = 0.25
_DRAWING_LOAD = LoadLimit(0.05, shortest_rest=FRAME_SECONDS, longest_rest=0.05)

log = logging.getLogger(__name__)


class FrameSender:
    """A client that is not reading gets no frames, then one with all that it missed."""

    def __init__(self, client: Client, formats: FormatContext) -> None:
        self._client, self._world = client, formats.world
        self.composer = Composer(replace(formats, client=client), client)
        self._loop = asyncio.get_running_loop()
        self._writer: Writer | None = None
        self._terminal: BorrowedTerminal | None = None
        self._is_held = False
        self._sent: Frame | None = None
        self._sent_images: set[str] = set()
        self._scheduled: asyncio.Handle | None = None
        self._refresh: asyncio.TimerHandle | None = None
        self._paced_until = 0.0
        self._sizes_stale = True
        self._echoes = Echoes()
        self._printed: set[Pane] = set()  # since they were last drawn
        self._only_printed = False  # nothing else has asked for the next frame
        self.may_scroll = False
        self._busy = BusyPanes(self.request)

    def connect(self, writer: Writer) -> None:
        self._writer, writer.on_drained = writer, self.request
        self.start_afresh()

    @property
    def shown(self) -> Frame | None:
        """The last frame, if the next can build on it and it has no images."""
        return None if self._sent_images or "suspended" in self._client.flags else self._sent

    def hold(self) -> None:
        self._is_held = True

    def release(self, terminal: "BorrowedTerminal | None") -> None:
        """From now on frames are painted on `terminal`, or else sent to the client."""
        self._is_held, self._terminal = False, terminal
        if terminal is not None:
            terminal.writer.on_drained = self.request
        self.request()

    def stop(self) -> None:
        self._writer = None
        for handle in (self._scheduled, self._refresh):
            if handle is not None:
                handle.cancel()

    def start_afresh(self) -> None:
        self._sent, self._sent_images = None, set()
        self.invalidate()

    def invalidate(self) -> None:
        """More than the text in panes may have changed."""
        self._sizes_stale = True
        self.composer.invalidate()
        self.request()

    def invalidate_soon(self) -> None:
        due = self._loop.time() + _AFAR_SECONDS
        if self._writer and (self._refresh is None or self._refresh.when() > due):
            self._refresh_later(_AFAR_SECONDS)

    def hurry(self) -> None:
        """A key was pressed: what answers it need not wait its turn."""
        self._busy.note_key()
        self._echoes.note_key()
        self._paced_until = min(self._paced_until, self._loop.time() + FRAME_SECONDS)
        if isinstance(self._scheduled, asyncio.TimerHandle):
            self._scheduled.cancel()
            self._scheduled = None
            self._schedule()

    def show_output(self, pane: Pane, size: int) -> None:
        self._printed.add(pane)
        if pane is not self._client.active_pane(pane.window):
            if not self._busy.defers(pane, size):
                self._schedule()
            return
        answer = self._echoes.classify(size, self._loop.time())
        if answer is Answer.NONE or self._sizes_stale:
            self._schedule()
        elif answer is Answer.BEGUN:
            self._scheduled = self._scheduled or self._loop.call_later(REST_SECONDS, self._send)
        else:
            if self._scheduled is not None:
                self._scheduled.cancel()
            self._send()  # before the output's other listeners, and the loop's next turn

    def request(self) -> None:
        self._only_printed = False
        self._schedule()

    def _schedule(self) -> None:
        if self._scheduled is None and self._writer is not None:
            wait = self._paced_until - _BURST * FRAME_SECONDS - self._loop.time()
            self._scheduled = (
                self._loop.call_later(wait, self._send)
                if wait > 0
                else self._loop.call_soon(self._send)
            )

    def _send(self) -> None:
        started, client = self._loop.time(), self._client
        try:
            is_paused = self._is_held or "suspended" in client.flags
            is_behind = self._terminal is not None and self._terminal.writer.backlog
            if self._writer and not (is_paused or is_behind or self._writer.backlog):
                self._draw(self._writer)
        except UserError as error:
            log.warning("cannot draw %s: %s", client.name, error)
        finally:
            self._scheduled = None
        rest = _DRAWING_LOAD.rest_after(self._loop.time() - started)
        self._paced_until = max(self._paced_until, started) + rest

    def _draw(self, writer: Writer) -> None:
        session, old = self._client.session, self._sent
        if session is None:
            return
        if self._sizes_stale:
            fit_windows(self._world)
            self._sizes_stale = False
            self._refresh_later(session.options.number("status-interval"))
        window = session.current.window
        busy = self._busy.left_out(self._client.active_pane(window))
        still = {*window.panes} - self._printed if self._only_printed else set()
        new = self._sent = self.composer.compose(session, busy | still)
        self._printed, self._only_printed = self._printed & busy, True
        if (images := self._images_message()) and self._terminal is not None:
            self._terminal.give_back()
        if self._terminal is not None:
            self._client.written += self._terminal.paint(new, afresh=old is None)
            return
        if old is None or len(old.rows) != len(new.rows):
            data = rows_frame(enumerate(new.rows), new.state, len(new.rows))
        else:
            changed, scroll = changes(old.rows, new.rows, self.may_scroll)
            has_changed = changed or scroll or new.state != old.state
            data = rows_frame(changed, new.state, None, scroll) if has_changed else b""
        if data := images + data:
            writer.write(data)
            self._client.written += len(data)

    def _images_message(self) -> bytes:
        """It names all that are shown, and holds those that the client lacks."""
        terminal, had = self._client.terminal, self._sent_images
        if not (had or self.composer.images):
            return b""
        cell = terminal.cell_width, terminal.cell_height
        images = self.composer.images if "Sxl" in terminal.capabilities and all(cell) else {}
        if images.keys() == had:
            return b""
        self._sent_images = set(images)
        return frame(
            ("images", {name: None if name in had else images[name] for name in images}, cell)
        )

    def _refresh_later(self, seconds: float) -> None:
        if self._refresh is not None:
            self._refresh.cancel()
        self._refresh = self._loop.call_later(seconds, self.invalidate) if seconds else None
