"""What is typed at one client: to its overlay, else its key tables, else its pane."""

import asyncio
import re
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial

from herdrmux.commands.queue import CommandQueue, Step
from herdrmux.commands.registry import declarations
from herdrmux.commands.runner import Runner
from herdrmux.language.key_names import ANY
from herdrmux.model.bindings import Binding
from herdrmux.model.client import Client
from herdrmux.model.mouse import MouseEvent
from herdrmux.model.operations import clients
from herdrmux.model.operations import input as pane_input
from herdrmux.model.session import Session
from herdrmux.model.target import Target
from herdrmux.server.frame_sender import FrameSender
from herdrmux.server.key_burst import KeyBurst
from herdrmux.server.mouse_input import MouseInput
from herdrmux.terminal.keys import ENTER, Focus, InputEvent, Key, Mouse, Paste, Report

_LINE_BREAK = re.compile("\r\n?|\n")


@dataclass
class _Held:
    """Input that is waiting its turn."""

    event: Key | Paste
    mouse: MouseEvent | None = None
    seems_pasted: bool = False


class ClientInput:
    def __init__(
        self,
        client: Client,
        runner: Runner,
        queue: CommandQueue,
        frames: FrameSender,
        on_report: Callable[[str], None] = lambda report: None,
    ) -> None:
        self._client, self._runner, self._world = client, runner, runner.world
        self._queue, self._frames, self._on_report = queue, frames, on_report
        self._mouse = MouseInput(client, frames.composer, queue, self._route_mouse)
        self._burst = KeyBurst()
        self._held: deque[_Held] = deque()
        self._rest_of_paste: Paste | None = None  # after the line that a prompt took
        self._repeating: Key | None = None
        self._table_timer: asyncio.TimerHandle | None = None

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
        if isinstance(event, Report):
            self._on_report(event.sequence)
        elif isinstance(event, Focus):
            (client.flags.add if event.gained else client.flags.discard)("focused")
            world.publish(
                f"client-focus-{'in' if event.gained else 'out'}",
                client=client,
                session=client.session,
            )
        elif not (client.message and client.message.ignores_keys):
            clients.note_activity(world, client)
            if "read-only" not in client.flags:
                clients.clear_message(world, client)
            self._frames.hurry()
            if not isinstance(event, Mouse):
                self._hold(_Held(event, None, seems_pasted))
            elif not self._offer_to_overlays(event):
                self._mouse.take(event)

    def enqueue(self, step: Step) -> None:
        self._queue.add(step)

    def _route_mouse(self, key: Key, mouse: MouseEvent) -> Awaitable[None] | None:
        return self._route(_Held(key, mouse))

    def _hold(self, held: _Held) -> None:
        """Input waits for the commands before it, unless one of them opens an overlay."""
        self._held.append(held)
        self._feed_overlays()
        if self._held:
            self._queue.add(partial(self._route_if_held, held))

    def _feed_overlays(self) -> None:
        """Give what was typed ahead to the overlay or prompt that is now open."""
        client, waiting = self._client, self._held
        while waiting and (client.overlay or client.prompt):
            held = waiting.popleft()
            if not self._offer_to_overlays(held.event):
                waiting.appendleft(held)
                break
            if isinstance(held.event, Paste) and (rest := self._rest_of_paste) is not None:
                held.event, self._rest_of_paste = rest, None
                waiting.appendleft(held)

    def _route_if_held(self, held: _Held) -> Awaitable[None] | None:
        self._feed_overlays()
        if not self._held or self._held[0] is not held:
            return None
        return self._route(self._held.popleft())

    def _offer_to_overlays(self, event: Key | Mouse | Paste) -> bool:
        client = self._client
        if "read-only" in client.flags:
            return False
        taken = client.overlay is not None and client.overlay.take(event, client)
        if not taken and (prompt := client.prompt) is not None:
            if isinstance(event, Paste) and len(lines := _LINE_BREAK.split(event.text, 1)) > 1:
                self._rest_of_paste = Paste(lines[1], True, event.ends)
                prompt.take(event._replace(text=lines[0]), client)
                event = ENTER
            taken = client.prompt is not prompt or prompt.take(event, client)
        if taken:
            self._frames.request()
        return taken

    def _route(self, held: _Held) -> Awaitable[None] | None:
        client, session, event, mouse = self._client, self._client.session, held.event, held.mouse
        if session is None:
            return None
        target = (
            Target.of_link(mouse.link, mouse.pane)
            if mouse and mouse.link
            else Target.of_session(session)
        )
        pane, may_type = target.pane, "read-only" not in client.flags
        if held.seems_pasted:
            may_type = may_type and pane is not None and pane.mode is None
        elif isinstance(event, Key) and (mouse is None or session.options.flag("mouse")):
            key = (
                pane_input.key_for_bindings(self._world, session, event)
                if event.modifiers
                else event
            )
            binding, passes = self._look_up(key, session, target)
            if binding is not None:
                return self._run(binding, event, mouse, target)
            may_type = may_type and passes
        if pane is None or not may_type or pane.closed:
            return None
        if isinstance(event, Paste):
            pane_input.paste(pane, event)
        elif mouse is not None:
            pane_input.pass_mouse(self._world, pane, event, mouse, client)
        else:
            pane_input.press_key(self._world, pane, event, client)
        return None

    def _look_up(self, key: Key, session: Session, target: Target) -> tuple[Binding | None, bool]:
        """The key's binding; and if it has none, whether it goes on to the pane."""
        client, options, tables = self._client, session.options, self._world.key_tables
        mode = target.pane.mode if target.pane else None
        default, was_repeating = client.default_key_table, self._repeating is not None
        chosen = client.key_table if client.key_table != default else None
        usual = [name for name in (mode.key_table() if mode else None, default) if name]
        for name in [chosen, *(usual if was_repeating else [default])] if chosen else usual:
            if name != "prefix" and key in (options.get("prefix"), options.get("prefix2")):
                self._enter_table("prefix", self._world.server_options.number("prefix-timeout"))
                return None, False
            table = tables.get(name, {})
            binding = table.get(key) or table.get(ANY)
            if binding is not None and (binding.repeat or not was_repeating or name != chosen):
                self._after_binding(binding, key, session)
                return binding, False
            if key.name.startswith("MouseMove"):
                return None, True
        self._enter_table(None)
        return None, was_repeating or not chosen

    def _after_binding(self, binding: Binding, key: Key, session: Session) -> None:
        milliseconds = session.options.number("repeat-time") if binding.repeat else 0
        if milliseconds and key != self._repeating:
            milliseconds = session.options.number("initial-repeat-time") or milliseconds
        self._enter_table(self._client.key_table if milliseconds else None, milliseconds)
        self._repeating = key if milliseconds else None

    def _enter_table(self, name: str | None, milliseconds: int = 0) -> None:
        self._repeating = None
        if self._table_timer is not None:
            self._table_timer.cancel()
            self._table_timer = None
        if milliseconds:
            self._table_timer = asyncio.get_running_loop().call_later(
                milliseconds / 1000, self._enter_table, None
            )
        clients.set_key_table(self._world, self._client, name)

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
