"""One attached client's connection."""

import asyncio
import errno
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from herdrmux.commands.running.ports import Plugins
from herdrmux.commands.running.queue import CommandQueue
from herdrmux.commands.running.runner import Runner
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.events import WITHIN_MODE, Event
from herdrmux.model.operations import clients
from herdrmux.model.operations.layouts import MAX_WINDOW_SIZE
from herdrmux.model.world import World
from herdrmux.server.attached.borrowing import Borrower
from herdrmux.server.attached.frame_sender import FrameSender
from herdrmux.server.attached.terminal_link import TerminalLink
from herdrmux.server.input.client_input import ClientInput
from herdrmux.system.loop.channel import Channel, OpenChannel
from herdrmux.terminal.input.keys import Focus
from herdrmux.wire.frames import FrameReader, frame
from herdrmux.wire.screen_protocol import LOANS, SCROLLS, InputSettings, Widget, unpack_event

# Bells and passthrough for a client that has stopped reading are dropped beyond this.
_MOST_UNSENT = 8 << 20


class Display:
    """An attached client's `Connection`. Until its process arrives, messages wait."""

    def __init__(
        self, world: World, client: Client, runner: Runner, plugins: Plugins, queue: CommandQueue
    ) -> None:
        self.client, self._world, self._queue = client, world, queue
        self.frames = FrameSender(client, runner.formats)
        self.terminal = TerminalLink(world, client, self._send_settings)
        self.input = ClientInput(
            world, client, runner, plugins, queue, self.frames, self.terminal.take_report
        )
        self._channel: Channel | None = None
        self._borrower: Borrower | None = None
        self._reader, self._early = FrameReader(), b""
        self.last_error = ""
        self._widgets: list[Widget] = []
        self._message_timer: asyncio.TimerHandle | None = None

    @property
    def is_at_rest(self) -> bool:
        return self._queue.is_idle

    def export_channel(self) -> OpenChannel | None:
        self._give_back()
        return self._channel.export(self._reader.unread) if self._channel else None

    def connect(self, channel: Channel, reader: FrameReader) -> None:
        self._channel, self._reader = channel, reader
        self._borrower = Borrower(channel, self.frames, self.input.take_all)
        channel.on_close = lambda: clients.close_client(self._world, self.client)
        self.terminal.start()
        channel.writer.write(self._early)
        self._send("widgets", self._widgets)  # it may still show an earlier server's
        self.frames.connect(channel.writer)

    def receive(self, message: list[Any]) -> None:
        name, payload = message
        borrower = self._borrower
        if name == "input":
            self.input.take_all(map(unpack_event, payload))
            if borrower is not None and not self._widgets:
                borrower.ask()
            return
        if name == "lent":
            if borrower is not None and self.terminal.settings is not None:
                borrower.take_answer(payload[0], payload[1], self.terminal.settings)
            return
        self._give_back()
        if name == "terminfo":
            self.terminal.take_terminfo(payload)
        elif name == "accepts":
            self.frames.may_scroll = SCROLLS in payload
            if borrower is not None:
                # Another user's could be made to block, and hold the server up.
                borrower.is_welcome = LOANS in payload and self.client.uid == os.getuid()
        elif name == "away":  # at another machine; a resize ends that
            self.input.take(Focus(not payload))
            if payload:
                clients.suspend_client(self._world, self.client)
        elif name == "resize":
            terminal = self.client.terminal
            width, height, *cell = (min(max(int(each), 0), MAX_WINDOW_SIZE) for each in payload)
            if all(cell):  # or else the terminal has been asked
                terminal.cell_width, terminal.cell_height = cell
            clients.resume_client(self._world, self.client)
            clients.resize_client(self._world, self.client, max(width, 1), max(height, 1))
            self.frames.start_afresh()

    def notice(self, event: Event) -> None:
        if event.name == EventName.PANE_CHANGED and event.detail == WITHIN_MODE:
            self.frames.request()
            self.frames.invalidate_soon()
            return
        self.terminal.notice(event)
        if event.name == EventName.MESSAGE_SHOWN:
            self._time_message()
        self._send_widgets()
        self.input.notice_change()
        if self._is_elsewhere(event):
            self.frames.invalidate_soon()
        else:
            self.frames.invalidate()

    def _is_elsewhere(self, event: Event) -> bool:
        """It is about a window or pane of other sessions alone. A format may still ask after it."""
        window, own = event.pane.window if event.pane else event.window, self.client.session
        if window is None or own is None or event.client or event.session is own:
            return False
        return not (window.closed or own.link_to(window) or event.name == EventName.PANE_MOVED)

    def close(self) -> None:
        self._queue.abandon()
        self._give_back()
        self.frames.stop()

    def tell(self, *message: object) -> None:
        self._send(*message)

    def _give_back(self) -> None:
        if self._borrower is not None:
            self._borrower.give_back()

    def _send(self, *message: object) -> None:
        self._give_back()
        if self._channel is None:
            self._early += frame(message)
        else:
            self._channel.writer.write(frame(message))

    def _send_settings(self, settings: InputSettings) -> None:
        if self._channel is not None:
            self._send("settings", *settings)

    def _send_widgets(self) -> None:
        client = self.client
        overlays = filter(None, (client.prompt, client.overlay))
        widgets = [widget for overlay in overlays for widget in overlay.widgets(client)]
        if widgets != self._widgets:
            self._widgets = widgets
            self._send("widgets", widgets)

    def _time_message(self) -> None:
        if self._message_timer is not None:
            self._message_timer.cancel()
        if (message := self.client.message) and message.seconds:
            loop = asyncio.get_running_loop()
            self._message_timer = loop.call_later(
                message.seconds, clients.clear_message, self._world, self.client
            )

    def write(self, text: str) -> None:
        """It has no standard output any more."""

    def write_error(self, text: str) -> None:
        """It has no standard error, so one that fails to attach is told as it leaves."""
        self.last_error = text.strip()

    async def read_file(self, path: str, take: Callable[[bytes], bool] | None = None) -> bytes:
        return await asyncio.to_thread(_real_file(path).read_bytes)

    async def write_file(self, path: str, data: bytes, append: bool) -> None:
        def write() -> None:
            with _real_file(path).open("ab" if append else "wb") as file:
                file.write(data)

        await asyncio.to_thread(write)

    def take_terminal(self) -> None:
        """It has it."""

    def leave(self, reason: str, hang_up_parent: bool = False, run: str | None = None) -> None:
        shell = self._world.session_options.text("default-shell")
        status = int(reason == "server exited")
        self._send("exit", reason, status, hang_up_parent, run and [shell, "-c", run])

    def suspend(self) -> None:
        if "suspended" not in self.client.flags:
            clients.suspend_client(self._world, self.client)
            self._send("suspend")

    def lock(self, command: str) -> None:
        clients.suspend_client(self._world, self.client)
        self._send("lock", command)

    def send_to_terminal(self, sequence: str) -> None:
        if self._channel is not None and len(self._channel.writer.backlog) < _MOST_UNSENT:
            self._send("write", sequence)


def _real_file(path: str) -> Path:
    if path == "-":
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    return Path(path)
