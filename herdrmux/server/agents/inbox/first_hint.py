"""Names the inbox's key, the first time that a user has an agent."""

import asyncio
from contextlib import suppress

from herdrmux.language.key_names import key_name
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.clients import show_message
from herdrmux.model.world import World
from herdrmux.system.loop.background import in_background, off_loop
from herdrmux.system.paths import make_private_folder, state_folder

# Whoever has just attached, or started the agent, is still pressing keys, which would clear it.
_DELAY_SECONDS = 1.0
_SHOWN_MILLISECONDS = 8000
_MARKER = "inbox-hint-shown"


class FirstHint:
    def __init__(self, world: World) -> None:
        self._world, self._is_busy = world, False
        world.events.subscribe(self._changed, EventName.AGENT_CHANGED, EventName.CLIENT_ATTACHED)

    def _changed(self, event: Event) -> None:
        if not self._is_busy and any(pane.agent for pane in self._world.panes.values()):
            self._is_busy = True
            in_background(self._show())

    async def _show(self) -> None:
        """It stays busy once the user has been told."""
        await asyncio.sleep(_DELAY_SECONDS)
        if not self._free_clients():
            self._is_busy = False
        elif await off_loop(_is_first_time):
            for client in self._free_clients():
                show_message(self._world, client, self._words(client), _SHOWN_MILLISECONDS)

    def _free_clients(self) -> list[Client]:
        return [
            each
            for each in self._world.attached()
            if not (each.control or each.message or each.prompt or each.overlay)
        ]

    def _words(self, client: Client) -> str:
        bindings = self._world.key_tables.get("prefix", {}).items()
        key = next((key for key, each in bindings if str(each.source) == "agent-inbox"), None)
        prefix = key_name(client.session.options.key("prefix")) if client.session else ""
        how = f"prefix {key_name(key)} ({prefix} {key_name(key)})" if key else ":agent-inbox"
        endings = ", where you see and answer all your agents", " of agents", ""
        texts = [f"{how} opens the inbox{ending}" for ending in endings]
        return next((text for text in texts if len(text) <= client.terminal.width), texts[-1])


def _is_first_time() -> bool:
    with suppress(OSError):
        make_private_folder(state_folder())
        (state_folder() / _MARKER).touch(exist_ok=False)
        return True
    return False
