"""One run of one command: its arguments, what it acts on, and the ways to answer."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.ports import Services
from herdrmux.errors import UserError
from herdrmux.language.numbers import INT_MAX, parse_number
from herdrmux.language.parser import parse_string
from herdrmux.language.syntax import Arguments, Command, CommandList, Word
from herdrmux.late import LateModule
from herdrmux.model.client import Client
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext, Value
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World
from herdrmux.system.paths import home_of

if TYPE_CHECKING:
    from herdrmux.commands.running.runner import Runner
    from herdrmux.view import pointing
else:
    pointing = LateModule("herdrmux.view.pointing")

T = TypeVar("T")


def required(value: T | None, what: str) -> T:
    if value is None:
        raise UserError(f"no current {what}")
    return value


@dataclass
class Call:
    """`caller` ran the command; `client` is the attached client that it is about."""

    world: World
    services: Services
    runner: Runner
    origin: Origin
    command: Command
    target: Target
    source: Target
    client: Client | None
    hook_target: Target | None = None  # for the after-hook, when it is not the target

    @property
    def name(self) -> str:
        return self.command.signature.name

    @property
    def args(self) -> Arguments:
        return self.command.args

    @property
    def caller(self) -> Client | None:
        return self.origin.client

    @property
    def session(self) -> Session:
        return required(self.target.session, "session")

    @property
    def link(self) -> Link:
        return required(self.target.link, "window")

    @property
    def window(self) -> Window:
        return self.link.window

    @property
    def pane(self) -> Pane:
        return required(self.target.pane, "pane")

    @property
    def directory(self) -> str:
        """What relative paths start from: the caller's directory, or its session's if attached."""
        caller = self.caller
        if caller is not None and caller.session is None:
            return caller.directory
        session = self.target.session or (caller.session if caller else None)
        if self.runner.loading_directory and caller is None:
            return self.runner.loading_directory
        return session.directory if session else home_of("") or "/"

    def path(self, text: str) -> str:
        home = self.world.environment.value("HOME") or ""
        return os.path.join(self.directory, home + text[1:] if text.startswith("~/") else text)

    def number(self, flag: str, what: str, minimum: int = 0, maximum: int = INT_MAX) -> int | None:
        text = self.args.get(flag)
        return None if text is None else parse_number(text, minimum, maximum, what)

    def formats(self, target: Target | None = None, **extra: Value) -> FormatContext:
        context = replace(self.runner.formats, client=self.client)
        if self.runner.is_from_onlooker(self.origin):
            context = context.without_jobs()  # which would run as the server's user
        mouse = pointing.mouse_variables(self.world, self.origin.mouse) if self.origin.mouse else {}
        return context.at(
            target or self.target, **{**mouse, **self.origin.formats, "command": self.name, **extra}
        )

    def expand(self, template: str, target: Target | None = None) -> str:
        return self.formats(target).expand_argument(template) if "#" in template else template

    def print(self, line: str) -> None:
        self.origin.output.print(line)

    def complain(self, text: str) -> None:
        """Report an error and go on. To stop, raise UserError."""
        self.origin.output.error(text, self.command)

    def commands(self, word: Word) -> CommandList:
        """An argument that holds commands, as a `{ }` block or as text."""
        if isinstance(word, CommandList):
            return word
        return parse_string(word, self.runner.parse_context(self.formats()))

    async def run(self, commands: CommandList) -> None:
        """Run commands here, before whatever follows this one."""
        await self.runner.run(commands, self.origin)

    def make_current(self, target: Target) -> None:
        self.origin.current = self.hook_target = target
