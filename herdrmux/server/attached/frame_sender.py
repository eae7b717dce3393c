"""When one client gets a frame, and which of its rows are in it."""

import asyncio
import logging
from dataclasses import replace

from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.operations.sizing import fit_windows
from herdrmux.model.pane import Pane
from herdrmux.model.variables.context import FormatContext
from herdrmux.server.attached.busy_panes import BusyPanes
from herdrmux.system.loop.channel import Writer
from herdrmux.view.composer import Composer, Frame
from herdrmux.wire.frames import frame
from herdrmux.wire.row_frames import changes, rows_frame

FRAME_SECONDS = 1 / 60
# Frames that may follow each other at once after a quiet spell. A key often makes two or three.
_BURST = 3
# How late the status line and borders may be, for a change that seldom shows in them.
_AFAR_SECONDS = 0.25
_MOST_ECHO_BYTES = 256
_DRAWING_LOAD = LoadLimit(0.05, shortest_rest=FRAME_SECONDS, longest_rest=0.05)

log = logging.getLogger(__name__)


class FrameSender:
    """A client that is not reading gets no frames, then one with all that it missed."""

    def __init__(self, client: Client, formats: FormatContext) -> None:
        self._client, self._world = client, formats.world
        self.composer = Composer(replace(formats, client=client), client)
        self._loop = asyncio.get_running_loop()
        self._writer: Writer | None = None
        self._sent: Frame | None = None
        self._sent_images: set[str] = set()
        self._scheduled: asyncio.Handle | None = None
        self._refresh: asyncio.TimerHandle | None = None
        self._paced_until = 0.0
        self._sizes_stale = True
        self._awaits_echo = False
        self.may_scroll = False
        self._busy = BusyPanes(self.request)

    def connect(self, writer: Writer) -> None:
        self._writer, writer.on_drained = writer, self.request
        self.start_afresh()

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
        self._awaits_echo = True
        self._paced_until = min(self._paced_until, self._loop.time() + FRAME_SECONDS)
        if isinstance(self._scheduled, asyncio.TimerHandle):
            self._scheduled.cancel()
            self._scheduled = None
            self.request()

    def show_output(self, pane: Pane, size: int) -> None:
        if pane is not self._client.active_pane(pane.window):
            if not self._busy.defers(pane, size):
                self.request()
            return
        is_echo, self._awaits_echo = self._awaits_echo and size <= _MOST_ECHO_BYTES, False
        if is_echo and self._scheduled is None and not self._sizes_stale:
            self._send()  # before the output's other listeners, and the loop's next turn
        else:
            self.request()

    def request(self) -> None:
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
            if self._writer and not self._writer.backlog and "suspended" not in client.flags:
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
        left_out = self._busy.left_out(self._client.active_pane(session.current.window))
        new = self._sent = self.composer.compose(session, left_out)
        if old is None or len(old.rows) != len(new.rows):
            data = rows_frame(enumerate(new.rows), new.state, len(new.rows))
        else:
            changed, scroll = changes(old.rows, new.rows, self.may_scroll)
            has_changed = changed or scroll or new.state != old.state
            data = rows_frame(changed, new.state, None, scroll) if has_changed else b""
        if data := self._images_message() + data:
            writer.write(data)
            self._client.written += len(data)

    def _images_message(self) -> bytes:
        """It names all that are shown, and holds those that the client lacks."""
        terminal, had = self._client.terminal, self._sent_images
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
