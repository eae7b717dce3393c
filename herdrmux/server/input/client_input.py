"""What is typed at one client: to its overlay, else its key tables, else its pane."""

import asyncio
import re
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

from herdrmux.commands.running.ports import Plugins
from herdrmux.commands.running.queue import CommandQueue, Step
from herdrmux.commands.running.registry import declarations
from herdrmux.commands.running.runner import Runner
from herdrmux.model.client import Client
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.event_names import EventName
from herdrmux.model.keys.bindings import Binding
from herdrmux.model.operations import clients
from herdrmux.model.operations import input as pane_input
from herdrmux.model.pane import Pane
from herdrmux.model.targets.target import Target
from herdrmux.model.world import World
from herdrmux.server.attached.frame_sender import FrameSender
from herdrmux.server.input.key_burst import KeyBurst
from herdrmux.server.input.key_lookup import KeyLookup
from herdrmux.server.input.mouse_input import MouseInput
from herdrmux.terminal.input.keys import (
    CTRL,
    ENTER,
    Focus,
    InputEvent,
    Key,
    Mouse,
    Paste,
    TerminalReply,
)

_LINE_BREAK = re.compile("\r\n?|\n")
_LINK_CLICK = Key("MouseDown1Pane", CTRL)


class _Held(NamedTuple):
    event: Key | Mouse | Paste
    seems_pasted: bool = False


class ClientInput:
    """Input waits for the commands before it, unless one of them opens an overlay to take it."""

    def __init__(
        self,
        world: World,
        client: Client,
        runner: Runner,
        plugins: Plugins,
        queue: CommandQueue,
        frames: FrameSender,
        on_report: Callable[[str], None] = lambda report: None,
    ) -> None:
        self._client, self._runner, self._world = client, runner, world
        self._queue, self._frames, self._on_report = queue, frames, on_report
        self._mouse = MouseInput(client, frames.composer, queue, self._route)
        self._lookup, self._burst = KeyLookup(world, client), KeyBurst()
        self._plugins = plugins
        self._held: deque[_Held] = deque()
        self._steps: deque[Step] = deque()

    def notice_change(self) -> None:
        """The client has changed, perhaps by opening an overlay."""
        if self._held:
            asyncio.get_running_loop().call_soon(self._feed_overlays)

    def take_all(self, events: Iterable[InputEvent]) -> None:
        """What one read of the terminal gave."""
        session, clock = self._client.session, asyncio.get_running_loop().time
        self._burst.start_read(
            clock(), session.options.number("assume-paste-time") if session else 0
        )
        for event in events:
            self.take(event, isinstance(event, Key) and self._burst.count_key())
        self._burst.end_read(clock())

    def take(self, event: InputEvent, seems_pasted: bool = False) -> None:
        world, client = self._world, self._client
        if client.session is None:
            return
        if isinstance(event, TerminalReply):
            self._on_report(event.sequence)
        elif isinstance(event, Focus):
            (client.flags.add if event.gained else client.flags.discard)("focused")
            world.publish(
                EventName.CLIENT_FOCUS_IN if event.gained else EventName.CLIENT_FOCUS_OUT,
                client=client,
                session=client.session,
            )
        elif not (client.message and client.message.ignores_keys):
            clients.note_activity(world, client)
            if "read-only" not in client.flags:
                clients.clear_message(world, client)
            self._held.append(_Held(event, seems_pasted))
            self._feed_overlays()
            if self._held:
                self._queue.add(self._take_turn)
            self._frames.hurry()  # only now, so that the program has its key first

    def enqueue(self, step: Step) -> None:
        """It follows from input already taken, so it goes before any that still waits."""
        self._steps.append(step)
        self._queue.add(self._take_turn)

    def _take_turn(self) -> Awaitable[None] | None:
        self._feed_overlays()
        if self._steps:
            return self._steps.popleft()()
        if not self._held:
            return None
        event, seems_pasted = self._held.popleft()
        if isinstance(event, Mouse):
            return self._mouse.take(event)
        return self._route(event, None, seems_pasted)

    def _feed_overlays(self) -> None:
        client = self._client
        while self._held and (client.overlay or client.prompt) and "read-only" not in client.flags:
            held = self._held.popleft()
            if not self._offer(held.event):
                self._held.appendleft(held)
                return
            self._frames.request()

    def _offer(self, event: Key | Mouse | Paste) -> bool:
        client = self._client
        if client.overlay is not None and client.overlay.take(event, client):
            return True
        if client.prompt is None:
            return False
        if isinstance(event, Paste) and (line_break := _LINE_BREAK.search(event.text)):
            # It is Enter, and the rest is for whatever comes after the prompt.
            pieces: list[Key | Paste] = [Paste(event.text[: line_break.start()], True, True), ENTER]
            if (rest := event.text[line_break.end() :]) or not event.ends:
                pieces.append(Paste(rest, True, event.ends))
            self._held.extendleft(map(_Held, reversed(pieces)))
            for _ in pieces:
                asyncio.get_running_loop().call_soon(self._queue.add, self._take_turn)
            return True
        return client.prompt.take(event, client)

    def _route(
        self, event: Key | Paste, mouse: MouseEvent | None, seems_pasted: bool = False
    ) -> Awaitable[None] | None:
        client, session = self._client, self._client.session
        if session is None:
            return None
        if mouse and mouse.link:
            link, pane = mouse.link, mouse.pane or mouse.link.window.active
        else:
            link, pane = session.current, client.active_pane(session.current.window)
        may_type = "read-only" not in client.flags
        if seems_pasted:
            may_type = may_type and pane.mode is None
        elif isinstance(event, Paste) or (mouse and _is_programs_click(event, pane)):
            self._lookup.start_over()
        elif event == _LINK_CLICK and mouse and may_type and self._plugins.follow_link(mouse):
            return None
        elif mouse is None or session.options.flag("mouse"):
            key = (
                pane_input.key_for_bindings(self._world, session, event)
                if event.modifiers
                else event
            )
            binding, passes = self._lookup.find(key, session, pane)
            if binding is not None:
                return self._run(binding, event, mouse, Target.of_link(link, pane))
            may_type = may_type and passes
        if not may_type or pane.closed:
            return None
        if isinstance(event, Paste):
            pane_input.paste(pane, event)
        elif mouse is not None:
            pane_input.pass_mouse(self._world, pane, event, mouse, client)
        else:
            pane_input.press_key(self._world, pane, event, client)
        return None

    async def _run(
        self, binding: Binding, key: Key, mouse: MouseEvent | None, target: Target
    ) -> None:
        origin, commands = (
            self._runner.origin_of(self._client),
            binding.commands(self._runner.parse),
        )
        origin.current, origin.key, origin.mouse = target, key, mouse
        allowed = all(declarations()[command.signature.name].read_only for command in commands)
        if "read-only" in self._client.flags and not allowed:
            origin.output.error("client is read-only")
        else:
            await self._runner.run(commands, origin)


def _is_programs_click(key: Key, pane: Pane) -> bool:
    return pane.extension.takes_right_clicks and key.name.endswith("3Pane")
