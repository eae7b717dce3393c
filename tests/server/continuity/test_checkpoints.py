import asyncio
import gc
import weakref
from unittest.mock import Mock

from herdrmux.model.environment import Environment
from herdrmux.model.operations.closing import kill_session
from herdrmux.model.operations.sessions import create_session
from herdrmux.model.operations.windows import create_window
from herdrmux.model.world import ServerFacts, World
from herdrmux.server.continuity.crash.checkpoints import Checkpoints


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
