"""The programs in popups. They are the keeper's children, as those in panes are."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.pane import Pane
from herdrmux.server.jobs.process_environment import ProcessEnvironment
from herdrmux.server.lifecycle.keeper_link import KeeperLink, KeptChild
from herdrmux.server.panes.pane_output import UPDATE_SECONDS
from herdrmux.server.panes.programs import Panes
from herdrmux.server.panes.pty_process import PtyProcess
from herdrmux.system.tty import TtySize
from herdrmux.terminal import modes
from herdrmux.terminal.signals import SignalKind
from herdrmux.wire.keeper_protocol import Spawn

if TYPE_CHECKING:
    from herdrmux.view.overlays.popup import Popup

_MOST_UNREAD = 1 << 20

log = logging.getLogger(__name__)


class PopupPrograms:
    def __init__(
        self,
        keeper: KeeperLink,
        environment: ProcessEnvironment,
        panes: Panes,
        repaint: Callable[[Client], None],
    ) -> None:
        self._keeper, self._environment = keeper, environment
        self._panes, self._repaint = panes, repaint

    async def start(self, popup: Popup, client: Client, extra: Mapping[str, str]) -> None:
        content, terminal = popup.content, client.terminal
        settings = content.screen.settings
        settings.foreground, settings.background = terminal.foreground, terminal.background
        words, directory, shell = content.launch
        environment = self._environment.build(client.session, {"SHELL": shell, **extra})
        name = os.path.basename(shell)
        request = Spawn(
            program=words[0] if len(words) > 1 else shell,
            argv=list(words) if len(words) > 1 else [name, *(("-c", *words) if words else ())],
            directories=[directory, environment.get("HOME") or "/", "/"],
            environment=environment,
            size=(content.width, content.height),
            erase=0x7F,
        )
        program = popup.program = _Program(
            content,
            self._keeper,
            self._panes,
            partial(self._repaint, client),
            partial(popup.program_ended, client),
            popup.note_keyboard_request,
        )
        await program.start(request)


class _Program:
    def __init__(
        self,
        content: Pane,
        keeper: KeeperLink,
        panes: Panes,
        repaint: Callable[[], None],
        on_end: Callable[[int], None],
        on_keyboard_request: Callable[[], None],
    ) -> None:
        self._content, self._keeper, self._panes = content, keeper, panes
        self._repaint, self._on_end = repaint, on_end
        self._on_keyboard_request = on_keyboard_request
        self._process = content.process = PtyProcess(self._take_output)
        self._child: KeptChild | None = None
        self._is_wanted = True
        self._update_timer: asyncio.TimerHandle | None = None

    async def start(self, request: Spawn) -> None:
        outcome: asyncio.Future[UserError | None] = asyncio.get_running_loop().create_future()

        def started(child: KeptChild | UserError) -> None:
            if isinstance(child, KeptChild):
                self._child, self._keeper.watchers[child.pid] = child, self._exited
                self._process.connect(child)
                self.fit() if self._is_wanted else self.hang_up()
            outcome.set_result(None if isinstance(child, KeptChild) else child)

        self._keeper.spawn(request, started)
        if error := await outcome:
            raise error

    def fit(self) -> None:
        self._process.resize(TtySize(self._content.width, self._content.height))

    def hang_up(self) -> None:
        if child := self._let_go():
            self._keeper.release(child.pid)

    def move_to(self, pane: Pane) -> None:
        if child := self._let_go():
            self._panes.adopt(pane, child)

    def _let_go(self) -> KeptChild | None:
        child, self._child, self._is_wanted = self._child, None, False
        self._process.close()
        if child is not None:
            self._keeper.watchers.pop(child.pid, None)
        return child

    def _exited(self, code: int | None) -> None:
        self._process.drain()
        self.hang_up()
        self._on_end(1 if code is None else abs(code))

    def _take_output(self, data: bytes) -> None:
        emulator, screen = self._content.emulator, self._content.screen
        updates = screen.updates_begun
        try:
            signals = emulator.feed(data)
        except Exception:
            log.exception("fault in the emulator of a popup")
            emulator.abandon_sequence()
            signals = []
        for kind, text in signals:
            if kind is SignalKind.REPLY and self._process.backlog < _MOST_UNREAD:
                self._content.write(text)
            elif kind is SignalKind.KEYBOARD:
                self._on_keyboard_request()
        if screen.updates_begun != updates:
            if self._update_timer is not None:
                self._update_timer.cancel()
            loop = asyncio.get_running_loop()
            self._update_timer = loop.call_later(UPDATE_SECONDS, self._end_update)
        self._repaint()

    def _end_update(self) -> None:
        if modes.SYNCHRONIZED in self._content.screen.mode:
            self._content.screen.synchronize(False)
            self._repaint()
