"""What a program prints: into its emulator, and from there to whatever it asks of the world."""

import asyncio
import logging
import re

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.agents import take_announcement
from herdrmux.model.operations.clipboard import serve_program
from herdrmux.model.operations.input import note_keyboard_request
from herdrmux.model.operations.options import option_changed
from herdrmux.model.operations.windows import rename_window
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal import modes
from herdrmux.terminal.signals import SignalKind
from herdrmux.terminal.width import choose_widths

# How long a synchronized update, or a control string, may stay unfinished.
UPDATE_SECONDS = 1.0
SEQUENCE_SECONDS = 5.0
# A program that asks and never reads must not make us hold answers without end.
_MOST_UNREAD = 1 << 20
_FRAME_START = re.compile(rb"(?=\x1b\]7501;|\x1b\[\?2026h|\x1b\[H)")
_MOST_PIECES = 32
_SETTINGS = ("scroll-on-clear", "alternate-screen", "allow-set-title", "input-buffer-size")
_WIDTHS = ("codepoint-widths", "variation-selector-always-wide")

log = logging.getLogger(__name__)


class PaneOutput:
    def __init__(self, world: World) -> None:
        self._world, self._loop = world, asyncio.get_running_loop()
        self._timers: dict[tuple[Pane, str], asyncio.TimerHandle] = {}
        world.events.subscribe(
            self._reconfigure,
            EventName.OPTION_CHANGED,
            EventName.CLIENT_SESSION_CHANGED,
            EventName.CLIENT_DESCRIBED,
            EventName.CLIENT_RESIZED,
        )

    def _choose_widths(self) -> None:
        options = self._world.server_options
        if choose_widths(options.items(_WIDTHS[0]), options.flag(_WIDTHS[1])):
            for pane in self._world.panes.values():
                pane.screen.renew_palette()

    def configure(self, pane: Pane) -> None:
        self._choose_widths()  # after a handoff, no option has changed
        settings, options = pane.screen.settings, pane.options
        settings.scroll_on_clear = options.flag("scroll-on-clear")
        settings.alternate_screen = options.flag("alternate-screen")
        settings.allow_set_title = options.flag("allow-set-title")
        settings.max_string_length = self._world.server_options.number("input-buffer-size")
        for client in self._world.attached():
            if (
                client.session
                and client.session.link_to(pane.window)
                and "control-mode" not in client.flags
            ):
                terminal = client.terminal
                settings.foreground, settings.background = terminal.foreground, terminal.background
                settings.cell_width = terminal.cell_width or settings.cell_width
                settings.cell_height = terminal.cell_height or settings.cell_height

    def _reconfigure(self, event: Event) -> None:
        if event.detail in _WIDTHS:
            self._choose_widths()
        if event.name != EventName.OPTION_CHANGED or event.detail in _SETTINGS:
            for pane in self._world.panes.values():
                settings = pane.screen.settings
                cell = settings.cell_width, settings.cell_height
                self.configure(pane)
                if cell != (settings.cell_width, settings.cell_height):
                    self._world.publish(EventName.PANE_RESIZED, pane=pane)  # in pixels

    def take(self, pane: Pane, data: bytes) -> None:
        if pane.input.prompts and any(prompt.stage == "sent" for prompt in pane.input.prompts):
            # A short turn may come and go in one read, and its start must be seen.
            for piece in filter(None, _FRAME_START.split(data, _MOST_PIECES)):
                self._take(pane, piece)
        else:
            self._take(pane, data)

    def _take(self, pane: Pane, data: bytes) -> None:
        emulator = pane.emulator
        screen = emulator.screen
        updates, began = screen.updates_begun, emulator.pending_size
        try:
            signals = emulator.feed(data)
        except Exception:
            log.exception("fault in the emulator of pane %%%d", pane.id)
            emulator.abandon_sequence()
            signals = []
        for kind, text in dict.fromkeys(signals) if len(signals) > 1000 else signals:
            self._act(pane, kind, text)
        pane.window.activity = self._world.clock()
        pane.unseen_changes = bool(pane.modes)
        if self._timers or emulator.pending_size or modes.SYNCHRONIZED in screen.mode:
            updating = modes.SYNCHRONIZED in screen.mode
            self._watch(pane, "update", updating, screen.updates_begun != updates)
            self._watch(
                pane,
                "sequence",
                bool(emulator.pending_size),
                not began or emulator.pending_size <= len(data),
            )
        self._world.events.publish(Event(EventName.PANE_OUTPUT, pane=pane, data=data))

    def watch_unfinished(self, pane: Pane) -> None:
        """For a screen that another server has filled."""
        self._watch(pane, "update", modes.SYNCHRONIZED in pane.screen.mode, True)
        self._watch(pane, "sequence", bool(pane.emulator.pending), True)

    def _watch(self, pane: Pane, what: str, unfinished: bool, is_new: bool) -> None:
        if (is_new or not unfinished) and (timer := self._timers.pop((pane, what), None)):
            timer.cancel()
        if unfinished and (pane, what) not in self._timers:
            seconds = UPDATE_SECONDS if what == "update" else SEQUENCE_SECONDS
            self._timers[pane, what] = self._loop.call_later(seconds, self._give_up, pane, what)

    def _give_up(self, pane: Pane, what: str) -> None:
        del self._timers[pane, what]
        if what == "update":
            pane.screen.synchronize(False)
        else:
            pane.emulator.abandon_sequence()
        self._world.publish(EventName.PANE_CHANGED, pane=pane)

    def _act(self, pane: Pane, kind: SignalKind, text: str) -> None:
        world = self._world
        if kind is SignalKind.REPLY:
            if _is_reading(pane):
                pane.reply(text)
        elif kind is SignalKind.BELL:
            world.publish(EventName.PANE_BELL, pane=pane)
        elif kind is SignalKind.TITLE:
            world.publish(EventName.PANE_TITLE_CHANGED, pane=pane)
        elif kind is SignalKind.RENAME_WINDOW and pane.options.flag("allow-rename"):
            if text:
                rename_window(world, pane.window, text)
            else:
                pane.window.options.unset("automatic-rename")
                option_changed(world, "automatic-rename")
        elif kind is SignalKind.CLIPBOARD and _is_reading(pane):
            serve_program(world, pane, text)
        elif kind is SignalKind.KEYBOARD:
            note_keyboard_request(world, pane)
        elif kind is SignalKind.NOTIFICATION:
            world.publish(EventName.PANE_NOTIFICATION, pane=pane, detail=text)
        elif kind is SignalKind.RESUME:
            take_announcement(world, pane, text)
        elif kind is SignalKind.PASSTHROUGH:
            self._pass_through(pane, text)

    def _pass_through(self, pane: Pane, text: str) -> None:
        policy = pane.options.text("allow-passthrough")
        showing = self._world.viewers(pane.window) if pane.visible and policy == "on" else []
        for client in self._world.attached():
            if client in showing or (
                policy == "all" and client.session and client.session.link_to(pane.window)
            ):
                client.terminal.last_passthrough = pane.id, self._world.clock()
                client.connection.send_to_terminal(text)


def _is_reading(pane: Pane) -> bool:
    return pane.process is None or pane.process.backlog < _MOST_UNREAD
