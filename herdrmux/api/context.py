"""What a method's body works with."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from herdrmux.api.feed import EventFeed
from herdrmux.api.pane_io.executions import Executions
from herdrmux.api.pane_io.watches import Watches
from herdrmux.api.protocol.shapes import Json
from herdrmux.api.typist.service import Typist
from herdrmux.commands.running.ports import Services
from herdrmux.commands.running.runner import Runner
from herdrmux.errors import CodedError, UserError
from herdrmux.model.pane import Pane
from herdrmux.model.world import World

T = TypeVar("T")


class Peer(Protocol):
    """The client at the other end."""

    gone: asyncio.Future[Any]  # it has closed its side, or sent more, which ends a wait
    cleanup: ExitStack  # unwound when the connection ends
    request_id: str
    process_id: int  # 0 if it cannot be told
    is_waiting: bool  # so a handoff need not wait for its request

    def push(self, message: Json) -> None:
        """A line to follow the reply of a method that streams."""

    def say_last(self, message: Json) -> None:
        """Write a line at once, and hang up."""


class HungUp(Exception):
    """Nobody is left to answer."""


class TimedOut(CodedError):
    def __init__(self, what: str) -> None:
        super().__init__("timeout", f"timed out waiting for {what}")


@dataclass
class Api:
    """One request."""

    world: World
    services: Services
    runner: Runner
    watches: Watches
    feed: EventFeed
    typist: Typist
    executions: Executions
    peer: Peer
    due_hooks: list[tuple[str, Pane]] = field(default_factory=list)

    def after(self, command: str, pane: Pane) -> None:
        """Before the reply, run the hook of the tmux command that does the same."""
        self.due_hooks.append((f"after-{command}", pane))

    async def until(
        self,
        pane: Pane,
        check: Callable[[], T | None],
        timeout_ms: float | None,
        what: str,
        output: bool = False,
    ) -> T:
        """The first value of `check`, which runs now and whenever the pane changes."""
        found: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def look() -> None:
            try:
                if not found.done() and (value := check()) is not None:
                    found.set_result(value)
            except UserError as error:
                found.set_exception(error)

        look()
        if not found.done():
            self.peer.is_waiting = True
            with self.watches.following(pane, look, output):
                await asyncio.wait(
                    (found, self.peer.gone),
                    timeout=None if timeout_ms is None else timeout_ms / 1000,
                    return_when=asyncio.FIRST_COMPLETED,
                )
            self.peer.is_waiting = False
            look()
        if found.done():
            return found.result()
        raise HungUp if self.peer.gone.done() else TimedOut(what)
