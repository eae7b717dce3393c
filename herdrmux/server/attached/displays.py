"""The attached clients, and which of them each event concerns."""

import asyncio
import logging
import os
from typing import Any, cast

from herdrmux.commands.running.ports import Plugins
from herdrmux.commands.running.queue import CommandQueue, Step
from herdrmux.commands.running.runner import Runner
from herdrmux.model.client import Client, Connection
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.clients import close_client
from herdrmux.model.saving.details import Details
from herdrmux.model.world import World
from herdrmux.server.agents.inbox.rosters import Rosters
from herdrmux.server.agents.inbox.watcher import Watcher
from herdrmux.server.attached.display import Display
from herdrmux.server.attached.frame_sender import FrameSender
from herdrmux.server.attached.remote_attach import (
    CommandsFor,
    admit_remote_client,
    run_remote_attach,
)
from herdrmux.server.input.client_input import ClientInput
from herdrmux.system.loop.channel import Channel, OpenChannel
from herdrmux.system.processes import has_ended
from herdrmux.terminal.input.keys import Key
from herdrmux.wire import screen_protocol
from herdrmux.wire.frames import FrameReader, frame
from herdrmux.wire.records import Codec
from herdrmux.wire.tmux_protocol import ProtocolError

# How long a caller has to come back as the client.
_ARRIVAL_SECONDS = 30.0
_LOOK_SECONDS = 0.1
_OF_ONE_CLIENT = (EventName.CLIENT_CHANGED, EventName.MESSAGE_SHOWN)

log = logging.getLogger(__name__)


class Displays:
    def __init__(
        self,
        world: World,
        runner: Runner,
        plugins: Plugins,
        rosters: Rosters,
        commands_for: CommandsFor,
    ) -> None:
        self._world, self._runner, self._plugins = world, runner, plugins
        self._rosters, self._commands_for = rosters, commands_for
        self._loop = asyncio.get_running_loop()
        self._displays: dict[Client, Display] = {}
        self._unseen_inputs: dict[Client, ClientInput] = {}
        self._tokens: dict[Client, str] = {}
        self._expected: dict[str, Display] = {}
        self._world.events.subscribe_first(self._pane_changed, EventName.PANE_OUTPUT)  # for echoes
        self._world.events.subscribe(self._changed)

    def expect(self, client: Client, queue: CommandQueue, token: str = "") -> str:
        """Give a client a display. Returns the token with which its process claims it."""
        token = self._tokens[client] = token or os.urandom(16).hex()
        display = Display(self._world, client, self._runner, self._plugins, queue)
        client.connection = self._displays[client] = self._expected[token] = display
        self._loop.call_later(_ARRIVAL_SECONDS, self._give_up, token)
        return token

    def watch_arrival(self, token: str, pid: int) -> None:
        """The process may end first, as it does when its terminal goes."""
        if pid > 0 and token in self._expected:
            if has_ended(pid):
                self._loop.call_soon(self._give_up, token)
            else:
                self._loop.call_later(_LOOK_SECONDS, self.watch_arrival, token, pid)

    @property
    def busy_clients(self) -> list[Client]:
        return [client for client, display in self._displays.items() if not display.is_at_rest]

    def export(self, details: Details) -> dict[str, Any]:
        """The attached clients, by token."""
        return {
            self._tokens[client]: [details.save_client(client), display.terminal.export()]
            for client, display in self._displays.items()
            if client.session is not None
        }

    def export_channels(self) -> dict[str, OpenChannel]:
        channels = ((client, each.export_channel()) for client, each in self._displays.items())
        return {self._tokens[client]: each for client, each in channels if each and client.session}

    def resume(self, token: str, saved: Any, details: Details, open: OpenChannel | None) -> None:
        """With no channel, its process comes back by itself and shows the token."""
        client = Client(cast(Connection, None), 0, 0)
        details.load_client(client, saved[0])
        if client.session is None:
            return
        self._world.clients.append(client)
        self.expect(client, CommandQueue(), token)
        display = self._displays[client]
        display.terminal.resume(saved[1])
        display.tell("resumed")
        if open is not None:
            channel, reader = Channel.reopened(open), FrameReader(open.unread)
            self._listen(channel, reader, client.uid, self._expected.pop(token))
            display.connect(channel, reader)
        elif client.pid > 0 and not has_ended(client.pid):  # else it may be in another namespace
            self.watch_arrival(token, client.pid)

    def _give_up(self, token: str) -> None:
        if display := self._expected.pop(token, None):
            close_client(self._world, display.client)

    def greet(self, channel: Channel, unread: bytes, uid: int) -> None:
        """Take over a connection that has switched to the screen protocol."""
        self._listen(channel, FrameReader(), uid, None)
        channel.on_data(unread)

    def _listen(
        self, channel: Channel, frames: FrameReader, uid: int, display: Display | None
    ) -> None:
        watcher = Watcher(self._rosters, channel, uid)
        watcher.client = display.client if display else None

        def receive(data: bytes) -> None:
            nonlocal display
            try:
                for message in frames.feed(data):
                    if watcher.take(message):
                        continue
                    if message[0] in ("attach", "leave"):
                        if display is not None:
                            close_client(self._world, display.client)
                        display = (
                            self._attach_remote(channel, frames, uid, message[1])
                            if message[1]
                            else None
                        )
                        watcher.client = display.client if display else None
                    elif display is not None:
                        display.receive(message)
                    elif message[0] != "hello":
                        continue  # it was on its way when the client left
                    elif (display := self._claim(channel, frames, message)) is None:
                        channel.close()
                        return
                    else:
                        watcher.client = display.client
            except (ProtocolError, TypeError, ValueError, LookupError) as error:
                log.warning("dropped a client: %s", error)
                channel.close()

        channel.on_data, channel.on_close = receive, lambda: None

    def _attach_remote(
        self, channel: Channel, frames: FrameReader, uid: int, fields: object
    ) -> Display:
        request, queue = Codec().load(screen_protocol.RemoteAttach, fields), CommandQueue()
        client, words = admit_remote_client(self._world, request, uid)
        display = self._expected.pop(self.expect(client, queue))
        display.connect(channel, frames)
        display.receive(["resize", request.size])
        queue.add(
            lambda: run_remote_attach(self._runner, self._commands_for, display, request, words)
        )
        return display

    def _claim(self, channel: Channel, frames: FrameReader, hello: list[object]) -> Display | None:
        _, version, token, size = hello
        display = self._expected.pop(str(token), None)
        if display is not None and version == screen_protocol.VERSION:
            display.connect(channel, frames)
            display.receive(["resize", size])
            return display
        reason = "the server runs another version of herdrmux" if display else "lost server"
        channel.writer.write(frame(["exit", reason, 1]))
        if display is not None:
            close_client(self._world, display.client)
        return None

    def redraw(self, client: Client) -> None:
        if client in self._displays:
            self._displays[client].frames.start_afresh()

    def press(self, client: Client, key: Key) -> None:
        self._input_of(client).take(key)

    def enqueue(self, client: Client, step: Step) -> None:
        self._input_of(client).enqueue(step)

    def repaint(self, client: Client) -> None:
        """Only what is inside its overlay has changed."""
        if client in self._displays:
            self._displays[client].frames.request()

    def take_keys(self, client: Client, queue: CommandQueue) -> None:
        """A control client has no display, but it has key tables and may have a prompt."""
        unsent = FrameSender(client, self._runner.formats)
        self._unseen_inputs[client] = ClientInput(
            self._world, client, self._runner, self._plugins, queue, unsent
        )

    def _input_of(self, client: Client) -> ClientInput:
        if client in self._displays:
            return self._displays[client].input
        if client not in self._unseen_inputs:
            self.take_keys(client, CommandQueue())
        return self._unseen_inputs[client]

    def _pane_changed(self, event: Event) -> None:
        pane = event.pane
        for client, display in self._displays.items():
            if (
                pane
                and client.session
                and client.session.current.window is pane.window
                and pane.visible
            ):
                display.frames.show_output(pane, len(event.data))

    def _changed(self, event: Event) -> None:
        if event.name == EventName.CLIENT_CLOSED:
            if event.client is not None:
                self._unseen_inputs.pop(event.client, None)
                self._expected.pop(self._tokens.pop(event.client, ""), None)
                if closed := self._displays.pop(event.client, None):
                    closed.close()
        elif event.name not in (EventName.PANE_BELL, EventName.PANE_NOTIFICATION):
            for client, display in self._displays.items():
                if event.name not in _OF_ONE_CLIENT or event.client in (None, client):
                    display.notice(event)
