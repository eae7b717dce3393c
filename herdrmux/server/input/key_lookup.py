"""Which of a client's key tables is in force, and what a key is bound to there."""

import asyncio

from herdrmux.language.key_names import ANY
from herdrmux.model.client import Client
from herdrmux.model.keys.bindings import Binding
from herdrmux.model.operations.clients import set_key_table
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.world import World
from herdrmux.terminal.input.keys import Key


class KeyLookup:
    def __init__(self, world: World, client: Client) -> None:
        self._world, self._client = world, client
        self._repeating: Key | None = None
        self._timer: asyncio.TimerHandle | None = None

    def find(self, key: Key, session: Session, pane: Pane | None) -> tuple[Binding | None, bool]:
        """The key's binding; and if it has none, whether it goes on to the pane."""
        client, options, tables = self._client, session.options, self._world.key_tables
        mode = pane.mode if pane else None
        default, was_repeating = client.default_key_table, self._repeating is not None
        chosen = client.key_table if client.key_table != default else None
        usual = [name for name in (mode.key_table() if mode else None, default) if name]
        for name in [chosen, *(usual if was_repeating else [default])] if chosen else usual:
            if name != "prefix" and key in (options.get("prefix"), options.get("prefix2")):
                self._enter("prefix", self._world.server_options.number("prefix-timeout"))
                return None, False
            table = tables.get(name, {})
            binding = table.get(key) or table.get(ANY)
            if binding is not None and (binding.repeat or not was_repeating or name != chosen):
                self._after(binding, key, session, name if name == chosen else None)
                return binding, False
            if key.name.startswith("MouseMove"):
                return None, True
        self._enter(None)
        return None, was_repeating or not chosen

    def start_over(self) -> None:
        self._enter(None)

    def _after(self, binding: Binding, key: Key, session: Session, table: str | None) -> None:
        milliseconds = session.options.number("repeat-time") if binding.repeat else 0
        if milliseconds and key != self._repeating:
            milliseconds = session.options.number("initial-repeat-time") or milliseconds
        self._enter(table if milliseconds else None, milliseconds)
        self._repeating = key if milliseconds else None

    def _enter(self, table: str | None, milliseconds: int = 0) -> None:
        self._repeating = None
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        if milliseconds:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(milliseconds / 1000, self._enter, None)
        set_key_table(self._world, self._client, table)
