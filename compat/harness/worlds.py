"""The model alone, with no server and no programs, for tests of the pure layers."""

from herdrmux.model.environment import Environment
from herdrmux.model.layout.splitting import Split
from herdrmux.model.layout.tree import Axis
from herdrmux.model.operations.panes import split_pane
from herdrmux.model.operations.sessions import create_session
from herdrmux.model.operations.windows import create_window
from herdrmux.model.world import ServerFacts, World


def empty_world():
    return World(lambda: 1e9, ServerFacts(1, 1, "user", "host", "/socket", 1e9))


def add_session(world, name, window_name, size=(80, 24)):
    session = create_session(world, name, "/", Environment())
    create_window(world, session, None, size, select=True, name=window_name)
    return session


def split(world, window, axis, **how):
    """As `split-window`: the new pane becomes the active one."""
    return split_pane(world, window.active, Split(axis, **how), 2000, select=True)


def two_sessions():
    """`work` has the windows 0 edit, 1 logs and 5 long, and `web` has one.

    In edit, %0 is on the left, %1 at the top right, and the active %2 below it.
    """
    world = empty_world()
    work = add_session(world, "work", "edit")
    for axis in (Axis.X, Axis.Y):
        split(world, work.current.window, axis)
    for index, name in ((1, "logs"), (5, "long")):
        create_window(world, work, index, (80, 24), name=name)
    add_session(world, "web", "one")
    return world
