"""Gives the pickers, which are pure, their commands, prompts, menus, editor and timers."""

import asyncio
from collections.abc import Callable, Sequence
from functools import cached_property

from herdrmux.commands.choices import commands_for
from herdrmux.commands.origin import Origin
from herdrmux.commands.output import Output
from herdrmux.commands.runner import Runner
from herdrmux.errors import UserError
from herdrmux.language.syntax import CommandList
from herdrmux.model.bindings import Binding, KeyTables
from herdrmux.model.client import Client
from herdrmux.model.keymap import read_keymap
from herdrmux.system.paths import data_path, is_usable_shell
from herdrmux.system.yaml_files import load_yaml
from herdrmux.terminal.keys import Key
from herdrmux.view.modes.pickers.host import Choice, MenuEntry


class CommandHost:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._world = runner, runner.world

    def parse(self, text: str) -> CommandList:
        return self._runner.parse(text)

    def run(self, client: Client | None, template: str, choices: Sequence[Choice]) -> None:
        lists = [commands_for(template, choice.name, self.parse) for choice in choices]

        async def run_each() -> None:
            for choice, commands in zip(choices, lists, strict=True):
                origin = self._runner.origin_of(client) if client else Origin(None, Output())
                origin.current = choice.target
                await self._runner.run(commands, origin)

        self._runner.in_background(run_each())

    def ask(
        self, client: Client, label: str, text: str, done: Callable[[str], None], kind: str
    ) -> None:
        raise UserError("prompts are not supported yet")

    def confirm(self, client: Client, question: str, agreed: Callable[[], None]) -> None:
        raise UserError("prompts are not supported yet")

    def menu(
        self,
        client: Client,
        title: str,
        entries: Sequence[MenuEntry | None],
        centre: tuple[int, int],
        chosen: Callable[[Key], None],
    ) -> None:
        raise UserError("menus are not supported yet")

    def edit(self, client: Client, data: bytes, done: Callable[[bytes], None]) -> None:
        raise UserError("popups are not supported yet")

    def is_usable_shell(self, path: str) -> bool:
        return is_usable_shell(path)

    @cached_property
    def _default_tables(self) -> KeyTables:
        return read_keymap(load_yaml(data_path("keymaps") / "tmux.yaml"))

    def default_binding(self, table: str, key: Key) -> Binding | None:
        return self._default_tables.get(table, {}).get(key)

    def later(self, seconds: float, action: Callable[[], None]) -> None:
        asyncio.get_running_loop().call_later(seconds, action)
