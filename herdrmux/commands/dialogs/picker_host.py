"""Gives the pickers, which are pure, their commands, prompts, menus, editor and timers."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from herdrmux.commands.dialogs.choices import commands_for
from herdrmux.commands.dialogs.editing import edit_in_popup
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.output import Output
from herdrmux.errors import UserError
from herdrmux.language.syntax import CommandList
from herdrmux.model.client import Client
from herdrmux.model.keys.bindings import Binding, KeyTables
from herdrmux.model.keys.keymap import read_keymap
from herdrmux.model.operations.clients import show_message
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.system.files.yaml_files import load_yaml
from herdrmux.system.loop.background import in_background
from herdrmux.system.paths import data_path, is_usable_shell
from herdrmux.terminal.input.keys import Key
from herdrmux.view.modes.pickers.host import MenuEntry, PickerChoice
from herdrmux.view.overlays.line_prompt import LinePrompt
from herdrmux.view.overlays.menu import SEPARATOR, Menu, MenuItem
from herdrmux.view.overlays.prompt import CharacterPrompt


class CommandHost:
    def __init__(self, call: Call) -> None:
        self._runner, self._world = call.runner, call.world
        self._displays, self._popups = call.services.displays, call.services.popups

    def parse(self, text: str) -> CommandList:
        return self._runner.parse(text)

    def run(self, client: Client | None, template: str, choices: Sequence[PickerChoice]) -> None:
        lists = [commands_for(template, choice.name, self.parse) for choice in choices]

        async def run_each() -> None:
            for choice, commands in zip(choices, lists, strict=True):
                origin = self._runner.origin_of(client) if client else Origin(None, Output())
                origin.current = choice.target
                await self._runner.run(commands, origin)

        if client is not None and client.session is not None:
            self._displays.enqueue(client, run_each)
        else:
            in_background(run_each())

    def ask(
        self, client: Client, label: str, text: str, done: Callable[[str], None], kind: str
    ) -> None:
        def answered(answer: str | None) -> None:
            if answer is not None:
                done(answer)

        LinePrompt(self._formats(client), _as_text(label), answered, text, kind).open(client)

    def confirm(self, client: Client, question: str, agreed: Callable[[], None]) -> None:
        def answered(char: str | None) -> None:
            if char in ("y", "Y"):
                agreed()

        CharacterPrompt(self._formats(client), _as_text(question), answered).open(client)

    def menu(
        self,
        client: Client,
        title: str,
        entries: Sequence[MenuEntry | None],
        centre: tuple[int, int],
        chosen: Callable[[Key], None],
    ) -> None:
        def answered(item: MenuItem | None) -> None:
            if item is not None and item.key is not None:
                chosen(item.key)

        items = [MenuItem(*entry) if entry else SEPARATOR for entry in entries]
        title = title and f"#[align=centre]{_as_text(title)}"
        menu = Menu(self._formats(client), client, title, items, answered)
        menu.open(client, centre[0] - menu.width // 2, centre[1])

    def _formats(self, client: Client) -> FormatContext:
        return replace(self._runner.formats, client=client).at(Target(client.session))

    def edit(self, client: Client, data: bytes, done: Callable[[bytes], None]) -> None:
        async def run_editor() -> None:
            try:
                done(await edit_in_popup(self._runner.formats, self._popups, client, data))
            except UserError as error:
                show_message(self._world, client, str(error))

        in_background(run_editor())

    def is_usable_shell(self, path: str) -> bool:
        return is_usable_shell(path)

    @cached_property
    def _default_tables(self) -> KeyTables:
        return read_keymap(load_yaml(data_path("keymaps") / "tmux.yaml"))

    def default_binding(self, table: str, key: Key) -> Binding | None:
        return self._default_tables.get(table, {}).get(key)

    def later(self, seconds: float, action: Callable[[], None]) -> None:
        asyncio.get_running_loop().call_later(seconds, action)


def _as_text(name: str) -> str:
    return name.replace("#", "##")
