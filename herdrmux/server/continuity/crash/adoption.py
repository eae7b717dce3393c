"""Matching the keeper's children with the panes of an inherited state."""

from herdrmux.model.environment import Environment
from herdrmux.model.operations.closing import kill_pane
from herdrmux.model.operations.sessions import create_session
from herdrmux.model.operations.windows import create_window
from herdrmux.model.pane import Launch, Pane
from herdrmux.model.world import World
from herdrmux.server.lifecycle.keeper_link import KeptChild
from herdrmux.system import processes

_SESSION_NAME = "recovered"
_SIZE = 80, 24


def match_children(
    world: World, pids: dict[int, int], children: list[KeptChild]
) -> dict[Pane, KeptChild]:
    """A child that no pane claims, being new or a popup's, gets a window. No program is dropped."""
    owners = {pid: pane_id for pane_id, pid in pids.items()}
    matched, strays = {}, []
    for child in children:
        pane = world.panes.get(owners.get(child.pid, -1 if child.pane is None else child.pane))
        if pane is None or pane in matched:
            strays.append(child)
        else:
            matched[pane] = child
    for child in sorted(strays, key=lambda child: (child.pane is None, child.pane)):
        matched[_new_pane(world, child)] = child
    for pane_id in pids:
        if (pane := world.panes.get(pane_id)) and pane not in matched:
            kill_pane(world, pane)
    return matched


def _new_pane(world: World, child: KeptChild) -> Pane:
    directory = processes.working_directory(child.pid) or "/"
    latest = max(world.sessions.values(), key=lambda each: each.activity, default=None)
    session = latest or create_session(world, _SESSION_NAME, directory, Environment())
    if child.pane is not None:  # so that its $TMUX_PANE stays true
        world.counters["pane"] = max(world.counters["pane"], child.pane)
    size = (latest.current.window.width, latest.current.window.height) if latest else _SIZE
    launch = Launch((), directory, session.options.text("default-shell"))
    return create_window(world, session, None, size, latest is None, launch).window.active
