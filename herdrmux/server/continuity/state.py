"""A server's state as one value, for the server that comes after it."""

from dataclasses import dataclass
from typing import Any

from herdrmux.commands.running.registry import declared_signatures
from herdrmux.model.buffers import PasteBuffer
from herdrmux.model.environment import Environment
from herdrmux.model.operations.layouts import fit_panes
from herdrmux.model.operations.panes import is_running
from herdrmux.model.saving.details import Details
from herdrmux.model.saving.outline import Outline, outline_of
from herdrmux.model.saving.rebuilding import Rebuilding
from herdrmux.model.world import World
from herdrmux.stored import stored
from herdrmux.terminal.emulator import Emulator


@stored("outline details pids clients")
@dataclass
class State:
    """Screens and paste buffers are large, and travel beside it."""

    outline: Outline
    details: Any
    pids: dict[int, int]  # by pane, of those that were running
    clients: Any  # the attached ones, by token


def details_of(world: World) -> Details:
    return Details(world, declared_signatures())


def state_of(world: World, details: Details, clients: dict[str, Any]) -> State:
    running = (pane for pane in world.panes.values() if is_running(pane))
    pids = {pane.id: pane.process.pid for pane in running if pane.process}
    return State(outline_of(world), details.save(), pids, clients)


def rebuild(
    world: World, state: State, screens: dict[int, Emulator], buffers: list[PasteBuffer]
) -> None:
    """Into a new world that nothing listens to yet, so that no hook runs."""
    Rebuilding(world, state.outline, Environment())
    details_of(world).load(state.details)
    for pane_id, pane in world.panes.items():
        if pane_id in screens:
            pane.emulator = screens[pane_id]
    for window in world.windows.values():
        fit_panes(world, window)
    world.buffers.update((buffer.name, buffer) for buffer in buffers)
