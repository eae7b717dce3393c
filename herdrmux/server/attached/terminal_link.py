"""What the server learns of one client's terminal, and what it asks of it."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

from herdrmux.model.client import Client
from herdrmux.model.clients.terminal_features import capabilities_of, features_of
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.clipboard import receive_clipboard
from herdrmux.model.operations.input import wants_exact_keys
from herdrmux.model.world import World
from herdrmux.terminal.colours import NONE
from herdrmux.terminal.sequences.osc_colours import parse_x11_colour
from herdrmux.wire.screen_protocol import InputSettings

# For how long after a pane's passthrough the terminal's reports are taken for answers to it.
PASSTHROUGH_ANSWER_SECONDS = 2.0

_VERSION = re.compile(r"\x1bP>\|([ -~]{1,128})\x1b\\")
_COLOUR = re.compile(r"\x1b\]1([01]);([ -~]+)")
_CLIPBOARD = re.compile(r"\x1b\]52;[^;]*;([ -~]*)")
_KITTY_KEYBOARD = re.compile(r"\x1b\[\?[0-9]+u")
_SYNCHRONIZED = re.compile(r"\x1b\[\?2026;[12]\$y")
_ATTRIBUTES = re.compile(r"\x1b\[\?6[1-5];([0-9;]*)c")
_CELL = re.compile(r"\x1b\[6;([0-9]{1,3});([0-9]{1,3})t")
_FEATURES = {"4": "sixel", "21": "margins", "28": "rectfill", "52": "clipboard"}
_THEMES = {"\x1b[?997;1n": "dark", "\x1b[?997;2n": "light"}
_COLOUR_QUESTIONS = "\x1b]10;?\x1b\\\x1b]11;?\x1b\\"
_TERMINAL_OPTIONS = ("terminal-features", "terminal-overrides")


class TerminalLink:
    def __init__(self, world: World, client: Client, send: Callable[[InputSettings], None]) -> None:
        self._world, self._client, self._send = world, client, send
        self._declared = set(client.terminal.features)  # by -T, or by the terminal itself
        self._terminfo: dict[str, str] = {}
        self._speaks_kitty = False
        self.settings: InputSettings | None = None
        self._scheduled: asyncio.Handle | None = None
        self._work_out_capabilities()

    def export(self) -> dict[str, Any]:
        """What a terminal says only once."""
        declared = sorted(self._declared)
        return {"declared": declared, "terminfo": self._terminfo, "kitty": self._speaks_kitty}

    def resume(self, saved: dict[str, Any]) -> None:
        self._declared, self._terminfo = set(saved["declared"]), saved["terminfo"]
        self._speaks_kitty = saved["kitty"]
        self._work_out_capabilities()

    def start(self) -> None:
        """The client's process has connected."""
        self.settings = None
        self._send_settings()

    def notice(self, event: Event) -> None:
        if event.name == EventName.OPTION_CHANGED and event.detail in _TERMINAL_OPTIONS:
            self._work_out_capabilities()
        if self._scheduled is None:
            self._scheduled = asyncio.get_running_loop().call_soon(self._send_settings)

    def take_terminfo(self, capabilities: dict[str, str]) -> None:
        self._terminfo = {str(name): str(value) for name, value in dict(capabilities).items()}
        self._work_out_capabilities()
        self._send_settings()

    def take_report(self, report: str) -> None:
        world, client, terminal = self._world, self._client, self._client.terminal
        if match := _CLIPBOARD.match(report):
            receive_clipboard(world, client, match[1])
        elif report in _THEMES:
            terminal.theme = _THEMES[report]
            client.connection.send_to_terminal(_COLOUR_QUESTIONS)
            world.publish(
                EventName(f"client-{terminal.theme}-theme"), client=client, session=client.session
            )
        else:
            pane_id, since = terminal.last_passthrough
            if pane_id in world.panes and world.clock() - since < PASSTHROUGH_ANSWER_SECONDS:
                world.panes[pane_id].reply(report)
            if self._learn(report):
                self._work_out_capabilities()
                world.publish(EventName.CLIENT_DESCRIBED, client=client)

    def _learn(self, report: str) -> bool:
        terminal = self._client.terminal
        if match := _VERSION.fullmatch(report):
            terminal.program = match[1]
        elif match := _COLOUR.match(report):
            colour = parse_x11_colour(match[2]) or NONE
            setattr(terminal, "background" if match[1] == "1" else "foreground", colour)
        elif _KITTY_KEYBOARD.fullmatch(report):
            self._speaks_kitty = True
        elif _SYNCHRONIZED.fullmatch(report):
            self._declared.add("sync")
        elif match := _CELL.fullmatch(report):
            terminal.cell_height, terminal.cell_width = int(match[1]), int(match[2])
        elif match := _ATTRIBUTES.fullmatch(report):
            self._declared |= {_FEATURES[each] for each in match[1].split(";") if each in _FEATURES}
        else:
            return False
        return True

    def _work_out_capabilities(self) -> None:
        client, options, terminal = self._client, self._world.server_options, self._client.terminal
        terminal.features = self._declared | features_of(client, options)
        terminal.capabilities = capabilities_of(client, terminal.features, self._terminfo, options)

    def _send_settings(self) -> None:
        self._scheduled, client, options = None, self._client, self._world.server_options
        protocol = "kitty" if self._speaks_kitty else "xterm"
        settings = InputSettings(
            options.number("escape-time"),
            tuple(options.get("user-keys").items()),
            options.flag("focus-events"),
            protocol if wants_exact_keys(self._world, client) else "",
            tuple(client.terminal.capabilities.items()),
            "UTF-8" in client.flags,
        )
        if settings != self.settings:
            self.settings = settings
            self._send(settings)
