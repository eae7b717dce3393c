"""What is typed at one client: to its overlay, else its key tables, else its pane."""

import asyncio
import re
from collections.abc import Awaitable
from functools import partial

from herdrmux.commands.queue import CommandQueue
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
from herdrmux.server.mouse_input import MouseInput
from herdrmux.terminal.colours import NONE, parse_x11_colour
from herdrmux.terminal.keys import Focus, InputEvent, Key, Mouse, Paste, Report

_VERSION_REPORT = re.compile(r"\x1bP>\|([ -~]{1,128})\x1b\\")
_COLOUR_REPORT = re.compile(r"\x1b\]1([01]);([ -~]+)")


class ClientInput:
    def __init__(
        self, client: Client, runner: Runner, queue: CommandQueue, frames: FrameSender
    ) -> None:
        self._client, self._runner, self._world = client, runner, runner.world
        self._queue, self._frames = queue, frames
        self._mouse = MouseInput(client, frames.composer, self._enqueue)
        self._repeating: Key | None = None
        self._table_timer: asyncio.TimerHandle | None = None

    def take(self, event: InputEvent) -> None:
        world, client = self._world, self._client
        if client.session is None:
            return
        if isinstance(event, Report):
            self._learn(event.sequence)
        elif isinstance(event, Focus):
            (client.flags.add if event.gained else client.flags.discard)("focused")
            world.publish(
                f"client-focus-{'in' if event.gained else 'out'}",
                client=client,
                session=client.session,
            )
        elif not (client.message and client.message.ignores_keys):
            clients.note_activity(world, client)
            clients.clear_message(world, client)
            self._frames.hurry()
            # Not queued: the command that opened a prompt may be what holds the queue up.
            if not self._offer_to_overlays(event):
                if isinstance(event, Mouse):
                    self._mouse.take(event)
                else:
                    self._enqueue(event, None)

    def _enqueue(self, event: Key | Paste, mouse: MouseEvent | None) -> None:
        self._queue.add(partial(self._route, event, mouse))

    def _offer_to_overlays(self, event: Key | Mouse | Paste) -> bool:
        client = self._client
        for overlay in (client.overlay, client.prompt):
            if (
                overlay is not None
                and "read-only" not in client.flags
                and overlay.take(event, client)
            ):
                self._frames.request()
                return True
        return False

    def _learn(self, report: str) -> None:
        terminal = self._client.terminal
        if version := _VERSION_REPORT.fullmatch(report):
            terminal.program = version[1]
        elif match := _COLOUR_REPORT.match(report):
            colour = parse_x11_colour(match[2]) or NONE
            setattr(terminal, "background" if match[1] == "1" else "foreground", colour)
        else:
            return
        self._world.publish("client-described", client=self._client)

    def _route(self, event: Key | Paste, mouse: MouseEvent | None) -> Awaitable[None] | None:
        client, session = self._client, self._client.session
        if session is None or (mouse is None and self._offer_to_overlays(event)):
            return None
        target = (
            Target.of_link(mouse.link, mouse.pane)
            if mouse and mouse.link
            else Target.of_session(session)
        )
        pane, may_type = target.pane, "read-only" not in client.flags
        if isinstance(event, Key) and (mouse is None or session.options.flag("mouse")):
            binding, passes = self._look_up(event, session, target)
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
