"""Running a script of agents/typing at a pane."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from herdrmux.agents.typing.machine import Move, PasteText, Steps, TypingMachine
from herdrmux.agents.typing.sight import Sight
from herdrmux.api import readiness
from herdrmux.api.pane_io.keys import as_paste, check_takes_input
from herdrmux.language.key_names import parse_key
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.operations.input import spell_key
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal import modes

STEP_SECONDS = 0.05
_TURN_SECONDS = 10.0
# How long a frame that is half drawn is waited for.
_FRAME_SECONDS = 0.5
_FOCUS_IN = "\x1b[I"


@asynccontextmanager
async def holding(pane: Pane) -> AsyncIterator[None]:
    """Everybody else's input waits meanwhile, so that none of it can join ours."""
    if not await is_free_soon(pane):
        raise readiness.not_ready(readiness.name_of(pane))
    pane.hold_input()
    try:
        yield
    finally:
        pane.release_input()


async def is_free_soon(pane: Pane) -> bool:
    """Until it is, text in the prompt box may be a script's, which it is sending or erasing."""
    return await soon(lambda: pane.input.held is None, _TURN_SECONDS)


async def soon(holds: Callable[[], object], seconds: float) -> bool:
    for _ in range(round(seconds / STEP_SECONDS)):
        if holds():
            return True
        await asyncio.sleep(STEP_SECONDS)
    return bool(holds())


async def run(
    world: World,
    pane: Pane,
    write: Callable[[TypingMachine], Steps[None]],
    on_move: Callable[[Move], None] = lambda move: None,
) -> None:
    """For whoever holds the pane. Raises CodedError."""
    arrived = pane.tracking.arrived
    sight = await _newest_sight(world, pane, arrived)
    script = write(machine := TypingMachine(sight))
    while True:
        try:
            move = machine.step(script, sight)
        except StopIteration:
            return
        if move is not None:
            _make(world, pane, move)
            on_move(move)
        await asyncio.sleep(STEP_SECONDS)
        sight = await _newest_sight(world, pane, arrived)


async def _newest_sight(world: World, pane: Pane, arrived: float) -> Sight:
    """Output that is unread, or in a frame that is half drawn, may be a new dialog."""

    def is_drawn() -> bool:
        if pane.process is not None:
            pane.process.catch_up()
        return modes.SYNCHRONIZED not in pane.screen.mode

    await soon(is_drawn, _FRAME_SECONDS)
    sight = readiness.look(world, pane)
    return sight if pane.tracking.arrived == arrived else replace(sight, is_present=False)


def _make(world: World, pane: Pane, move: Move) -> None:
    check_takes_input(pane)
    if isinstance(move, PasteText):
        manifest = manifest_of(world, pane)
        focus = _FOCUS_IN if manifest and manifest.prompt.needs_focus else ""
        pane.send(focus + as_paste(pane, move.text))
    elif key := parse_key(move.key):
        pane.send(key.text or spell_key(world, pane.screen, key))
