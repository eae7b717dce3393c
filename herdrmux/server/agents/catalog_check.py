"""Looks for newer manifests in the background, once for each catalog that the user names."""

import asyncio
import logging

from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.world import World
from herdrmux.system.files.manifest_catalog import URL_OPTION, URL_VARIABLE, update_from_catalog

log = logging.getLogger(__name__)


class CatalogCheck:
    def __init__(self, world: World) -> None:
        self._world, self._one_at_a_time = world, asyncio.Lock()
        self._checks: dict[str, asyncio.Task[None]] = {}
        world.events.subscribe(self._option_changed, EventName.OPTION_CHANGED)
        self._start()

    def _option_changed(self, event: Event) -> None:
        if event.detail == URL_OPTION:
            self._start()

    def _start(self) -> None:
        world = self._world
        url = world.server_options.text(URL_OPTION) or world.session_options.text(URL_OPTION)
        url = url or world.environment.value(URL_VARIABLE) or ""
        if url and url not in self._checks:
            self._checks[url] = asyncio.create_task(self._check(url))

    async def _check(self, url: str) -> None:
        try:
            async with self._one_at_a_time:
                outcomes = await asyncio.to_thread(update_from_catalog, url)
            errors = [outcome.error for outcome in outcomes if outcome.error]
        except UserError as error:
            errors = [str(error)]
        # Being offline is no reason to interrupt anyone.
        for text in errors:
            log.warning("catalog %s", text)
            self._world.messages.append((self._world.clock(), text))
        await reload_manifests(self._world)
