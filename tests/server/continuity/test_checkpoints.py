import asyncio
import gc
import weakref
from unittest.mock import Mock

from herdrmux.model.environment import Environment
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.operations.closing import kill_session
from herdrmux.model.operations.sessions import create_session
from herdrmux.model.operations.windows import create_window
from herdrmux.model.world import ServerFacts, World
from herdrmux.server.continuity.crash import checkpoints
from herdrmux.server.continuity.crash.checkpoints import Checkpoints, read_checkpoint
from herdrmux.server.continuity.state import details_of, state_of
from herdrmux.server.lifecycle.keeper_link import Holdings
from herdrmux.terminal.capture import CaptureOptions, capture
from herdrmux.terminal.state import save_state


def test_a_pane_that_closes_before_its_screen_is_stored_is_let_go():
    async def open_and_close():
        world = World(lambda: 0, ServerFacts())
        Checkpoints(world, Mock(), Mock())
        session = create_session(world, "s", "/", Environment())
        session.current = create_window(world, session, 0, (80, 24))
        pane = weakref.ref(session.current.window.active)
        world.publish("pane-output", pane=pane())
        kill_session(world, session)
        del session
        gc.collect()
        return pane()

    assert asyncio.run(open_and_close()) is None


class Keeper:
    backlog = 0

    def __init__(self):
        self.holdings, self.parts, self.sent = Holdings(), {}, []

    def store(self, name, data):
        self.sent += [name] * (data is not None)
        self.parts = {k: v for k, v in (self.parts | {name: data}).items() if v is not None}
        self.holdings.parts = set(self.parts)


def test_a_block_of_history_is_sent_once_by_whichever_server_and_leaves_with_its_rows(monkeypatch):
    monkeypatch.setattr(checkpoints, "_SCREEN_SECONDS", 0)
    monkeypatch.setattr(checkpoints, "_SCREEN_LOAD", LoadLimit(1))
    keeper = Keeper()

    def start():
        details = details_of(world)
        Checkpoints(world, keeper, lambda: state_of(world, details, {})).take_up()

    async def print_rows(numbers):
        pane.emulator.feed(b"".join(b"\x1b[3%dm%d\r\n" % (n % 8, n) for n in numbers))
        world.publish("pane-output", pane=pane)
        keeper.sent.clear()
        while "screen:0" not in keeper.sent or "state" not in keeper.parts:
            await asyncio.sleep(0.001)
        return [name for name in keeper.sent if name.startswith("block")]

    async def run():
        start()
        first = await print_rows(range(1500))
        assert first and await print_rows([1500]) == []
        emulator = read_checkpoint(keeper.parts)[1][0]
        assert rows_of(emulator) == rows_of(pane.emulator)
        whole = {
            "state": keeper.parts["state"],
            "screen:0": checkpoints._pack(save_state(emulator)),
        }
        assert rows_of(read_checkpoint(whole)[1][0]) == rows_of(emulator)  # as version 1 has it
        pane.emulator = read_checkpoint(keeper.parts)[1][0]
        world.events = type(world.events)()  # the first server is gone
        start()
        assert await print_rows([1501]) == []
        await print_rows(range(5000))
        assert not keeper.parts.keys() & first
        kill_session(world, session)
        assert list(keeper.parts) == ["state"]

    world = World(lambda: 0, ServerFacts())
    session = create_session(world, "s", "/", Environment())
    session.current = create_window(world, session, 0, (80, 24))
    pane = session.current.window.active
    asyncio.run(run())


def rows_of(emulator):
    screen = emulator.screen
    return capture(screen.rows(-screen.history.size, 24), 80, CaptureOptions(styles=True))
