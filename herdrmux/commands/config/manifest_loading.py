"""Reading the manifests again, off the event loop, and saying what is wrong with them."""

import asyncio
import logging

from herdrmux.agents.manifests.library import ManifestSelection
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.clients import show_message
from herdrmux.model.world import World

_PROBLEM_MILLISECONDS = 8000

log = logging.getLogger(__name__)


async def reload_manifests(world: World) -> ManifestSelection:
    """Nothing happens unless a file has changed."""
    library = world.manifests
    before = library.selection if library.is_loaded else None

    def select() -> ManifestSelection:
        files = list(library.read())
        return before if before and before.files == files else ManifestSelection.of(files, before)

    selection = await asyncio.to_thread(select)
    if selection is not before:
        library.selection = selection
        for problem in selection.problems:
            if before is None or problem not in before.problems:
                report_problem(world, problem)
        world.publish(EventName.MANIFESTS_CHANGED)
    return selection


def report_problem(world: World, problem: str) -> None:
    log.warning("manifest %s", problem)
    world.messages.append((world.clock(), problem))
    for client in world.attached():
        show_message(world, client, problem, _PROBLEM_MILLISECONDS)
