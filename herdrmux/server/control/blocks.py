"""Brackets each of a control client's commands with %begin and %end, or %error."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from herdrmux.commands.running.output import Output, readable
from herdrmux.commands.running.runner import Runner
from herdrmux.language.syntax import Command
from herdrmux.model.client import Client
from herdrmux.model.world import World

# These wait for a job, a file or a person. As in tmux, their block ends when the waiting starts.
_WAITING = (
    *("command-prompt", "confirm-before", "display-menu", "display-panes", "display-popup"),
    *("if-shell", "load-buffer", "run-shell", "save-buffer", "upgrade-server", "wait-for"),
)


@dataclass(eq=False)
class _Block:
    guard: str  # its time, number and flags
    text: list[str] = field(default_factory=list)
    failed: bool = False


# A command that runs in the background has its own block, apart from the one in the foreground.
_current: ContextVar[_Block | None] = ContextVar("block", default=None)


class Blocks:
    """A block is sent whole when it ends, so nothing else can get inside it."""

    def __init__(self, world: World, runner: Runner, send: Callable[[str], None]) -> None:
        self._world, self._runner, self._send = world, runner, send
        self.unfinished: set[_Block] = set()

    @contextmanager
    def block(self, was_typed: bool, waits: bool = False) -> Iterator[None]:
        self.finish()  # the commands that a command runs come after its block
        world, flags = self._world, int(was_typed and not self._runner.in_hook.get())
        block = _Block(f"{int(world.clock())} {world.next_number('block')} {flags}")
        self.unfinished.add(block)
        token = _current.set(block)
        if waits:
            asyncio.get_running_loop().call_soon(self.finish)
        try:
            yield
        finally:
            self.finish()
            _current.reset(token)

    def write(self, text: str, is_error: bool = False) -> None:
        if (block := _current.get()) in self.unfinished and block is not None:
            block.text.append(text)
            block.failed |= is_error
        else:
            self._send(text)

    def finish(self) -> None:
        if (block := _current.get()) in self.unfinished and block is not None:
            self.unfinished.remove(block)
            end = "%error" if block.failed else "%end"
            self._send(f"%begin {block.guard}\n{''.join(block.text)}{end} {block.guard}\n")


class ControlOutput(Output):
    """`was_typed`: the commands came on the client's input, not from its command line or a key."""

    def __init__(self, client: Client, blocks: Blocks, was_typed: bool) -> None:
        self._client, self._blocks, self._was_typed = client, blocks, was_typed

    def write(self, text: str) -> None:
        self._blocks.write(text if text.endswith("\n") else text + "\n")

    def print(self, line: str) -> None:
        self._blocks.write(readable(line, self._client) + "\n")

    def error(self, text: str, command: Command | None = None) -> None:
        self._blocks.write(readable(text, self._client) + "\n", is_error=True)
        self._client.exit_status = 1

    def parse_error(self, text: str) -> None:
        self._blocks.finish()
        self._blocks.write(f"%config-error {text}\n")
        self._client.exit_status = 1

    @contextmanager
    def running(self, command: Command) -> Iterator[None]:
        with self._blocks.block(self._was_typed, waits=command.signature.name in _WAITING):
            yield
