"""An attached client at work: keys to the server in view, and its messages to the terminal."""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from herdrmux.client.ending import SIGNAL_REASONS, ExitReason
from herdrmux.client.lending import Lender
from herdrmux.client.panels.manager import PanelManager
from herdrmux.client.picture import TerminalPicture
from herdrmux.client.servers import LocalServer, Server, Viewer
from herdrmux.client.terminal import UserTerminal
from herdrmux.console.keyboard import Keyboard
from herdrmux.console.painter import Painter
from herdrmux.late import LateModule, load_all
from herdrmux.system.loop.threads import favour_event_loop, on_own_thread
from herdrmux.system.own_process.environment import original_environment
from herdrmux.terminal.input.keys import CTRL, InputEvent, Key
from herdrmux.wire.screen_protocol import (
    LOANS,
    SCROLLS,
    InputSettings,
    KeyboardState,
    TerminalState,
    Widget,
)
from herdrmux.wire.scrolling import Scroll

if TYPE_CHECKING:
    from herdrmux.client import machine_links
else:
    machine_links = LateModule("herdrmux.client.machine_links")

# Other machines are dialled once this one is on show.
_MACHINES_SECONDS = 0.2
# How long a client that is told to end waits for a busy server to let go of its terminal.
_RECLAIM_SECONDS = 2.0
_GIVE_UP = Key("q", CTRL)


def _run_locker(command: str) -> None:
    """Blocks on purpose: the terminal is the locker's alone, and so are Ctrl+C and Ctrl+\\."""
    keys = (signal.SIGINT, signal.SIGQUIT)
    ignored = {number: signal.signal(number, signal.SIG_IGN) for number in keys}
    try:
        pid = os.posix_spawn(
            "/bin/sh",
            ["sh", "-c", command],
            original_environment(),
            setsigdef=(*keys, signal.SIGPIPE, signal.SIGXFSZ),
        )
        os.waitpid(pid, 0)
    finally:
        for number, handler in ignored.items():
            signal.signal(number, handler)


class ClientApp:
    """It shows one server at a time: `home`, which it was started for, or another machine's."""

    def __init__(self, terminal: UserTerminal, painter: Painter) -> None:
        self.terminal, self.size, self._painter = terminal, terminal.size(), painter
        self._awaits_whole_frame = False

    def run(self, connect: Callable[[Viewer], Server]) -> ExitReason:
        favour_event_loop()
        return asyncio.run(self._run(connect))

    async def _run(self, connect: Callable[[Viewer], Server]) -> ExitReason:
        loop, terminal = asyncio.get_running_loop(), self.terminal
        self._ending: asyncio.Future[ExitReason] = loop.create_future()
        loop.set_exception_handler(
            lambda _, context: self.end(
                ExitReason(f"client failed: {context.get('exception', context['message'])}")
            )
        )
        for number, reason in SIGNAL_REASONS.items():
            loop.add_signal_handler(number, self.end, ExitReason(reason))
        signal.pthread_sigmask(signal.SIG_UNBLOCK, SIGNAL_REASONS)
        self.home = self.view = connect(self)
        self.panels = PanelManager(self.home.feed, self.terminal, self._panels_changed)
        self._keyboard = Keyboard(
            terminal.descriptor,
            terminal.questions,
            self._route,
            lambda: self.end(ExitReason("lost tty")),
        )
        asked = terminal.questions
        self._keyboard.start(KeyboardState(terminal.erase, "", False, asked.count, asked.asked_at))
        self._lender = Lender(terminal, self._keyboard, self._painter)
        self._picture = TerminalPicture(self._painter, self.panels, self._lender, self._resized)
        loop.add_signal_handler(signal.SIGWINCH, self._resized)  # until prompt_toolkit's
        self._check_size()
        # prompt_toolkit comes in one long import, and typing must go on meanwhile.
        loaded: asyncio.Future[Any] = asyncio.wrap_future(on_own_thread(load_all))
        await asyncio.wait([loaded, self._ending], return_when=asyncio.FIRST_COMPLETED)
        if not self.has_ended and (error := loaded.exception()):
            self.home.feed.send("message", f"Only part of herdrmux loaded; attach again: {error}")
        elif not self.has_ended:
            if self.home.is_local:
                loop.call_later(_MACHINES_SECONDS, machine_links.MachineLinks, self)
            await self._picture.show_widgets_until(self._ending)
        ending = await self._ending
        self._reclaim()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._lender.is_back.wait(), _RECLAIM_SECONDS)
        return ending

    @property
    def has_ended(self) -> bool:
        return self._ending.done()

    def end(self, ending: ExitReason) -> None:
        if not self._ending.done():
            self._ending.set_result(ending)

    def lose_home(self) -> None:
        self.end(ExitReason("server exited unexpectedly"))

    def lose_link(self) -> None:
        self._lender.take_back_unreturned()

    def _lend(self, server: Server, loan: int) -> None:
        may_lend = server is self.view and self._picture.is_servers_alone
        if not (
            isinstance(server, LocalServer)
            and may_lend
            and self._lender.lend(partial(server.send_terminal, loan))
        ):
            server.feed.send("lent", [loan, None])

    def _reclaim(self) -> None:
        if self._lender.has_lent:
            self.home.feed.send("reclaim", None)

    def show(self, server: Server, words: list[str]) -> None:
        """`words` is the command that takes it to the right place there."""
        self.view.leave()
        self.view, self.panels.view, self._awaits_whole_frame = server, server.feed, True
        self._picture.set_widgets([])
        server.enter(words)
        if server.settings is not None:
            self._apply(server.settings)
        self.panels.changed()

    def _route(self, events: list[InputEvent]) -> None:
        """Keys meant for a machine that has gone must not land on another."""
        if self.view.feed.stale and _GIVE_UP in events:
            self._part_from(self.view, ExitReason(f"gave up: {self.view.feed.stale}"))
        else:
            self.panels.route(events)

    def _part_from(self, server: Server, ending: ExitReason) -> None:
        if server is self.home or ending.reason.startswith("detached"):
            self.end(ending)
        elif server is self.view:
            self.show(self.home, [])
            self.home.feed.send("message", f"{server.feed.label}: {ending.reason}")

    def _panels_changed(self) -> None:
        self._check_size()
        self._picture.show_rows()
        if self.panels.is_showing:
            self._reclaim()

    def _check_size(self) -> None:
        if self.panels.pane_size() != self.size:
            self._resized()

    def _resized(self) -> None:
        """Even to the size that it had: it may have been smaller meanwhile, and lost text."""
        self.size = self.panels.pane_size()
        self.view.feed.send("resize", self.size)
        self.panels.changed()

    def _apply(self, settings: InputSettings) -> None:
        self._keyboard.configure(settings)
        self.terminal.apply(settings)
        if self._painter.set_capabilities(dict(settings.capabilities), settings.utf8):
            self._picture.show_rows()

    def handle(self, server: Server, name: str, fields: list[Any]) -> None:
        """Only this machine's server may have a program run here."""
        if name == "returned" and server.is_local:
            self._lender.take_back(fields)
            self._picture.show_rows()
        elif self._ending.done():
            return
        elif name == "borrow":
            self._lend(server, fields[0])
        elif name == "exit":
            self._part_from(server, ExitReason(*fields if server.is_local else fields[:2]))
        elif name == "settings":
            server.settings = InputSettings(*fields)
            # A new server starts with its settings.
            server.feed.send("accepts", [SCROLLS, LOANS] if server.is_local else [SCROLLS])
            if server is self.view:
                self._apply(server.settings)
        elif name == "resumed":
            if server is not self.view:
                server.leave()
            self.panels.connected(server.feed)
        elif name not in ("frame", "images", "widgets", "write", "suspend", "lock"):
            self.panels.handle(server.feed, name, fields)
        elif server is self.view:
            self._draw(name, fields)

    def _draw(self, name: str, fields: list[Any]) -> None:
        if name == "frame":
            changed_rows, state, fresh_size, *more = fields
            self._awaits_whole_frame &= fresh_size is None
            if not self._awaits_whole_frame:
                scroll = Scroll(*more[0]) if more else None
                self._painter.update(changed_rows, TerminalState(*state), fresh_size, scroll)
                self._picture.show_rows()
        elif name == "images":
            had = bool(self._painter.images.kept)
            self._painter.images.take(fields[0], fields[1])
            if had != bool(fields[0]):  # the terminal's features have changed, and perhaps no row
                asyncio.get_running_loop().call_soon(self._picture.show_rows)
        elif name == "widgets":
            self._picture.set_widgets([Widget(*each) for each in fields[0]])
        elif name == "write":
            self.terminal.write(fields[0])
        elif name == "lock" and not self.view.is_local:
            self.end(ExitReason("detached, since another machine cannot lock this terminal", 0))
        else:
            with self.terminal.given_back():
                if name == "lock":
                    _run_locker(fields[0])
                else:
                    os.kill(os.getpid(), signal.SIGTSTP)
            self._painter.forget_terminal()
            self._resized()
