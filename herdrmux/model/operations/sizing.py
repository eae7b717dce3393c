"""Which client decides a window's size."""

import re

from herdrmux.model.client import Client
from herdrmux.model.operations.layouts import MAX_WINDOW_SIZE, resize_window
from herdrmux.model.session import Session
from herdrmux.model.window import Window
from herdrmux.model.world import World

Size = tuple[int, int]


def fit_windows(world: World) -> None:
    """Size the windows on show. As in tmux, the others keep their size until they are shown."""
    for window in dict.fromkeys(c.session.current.window for c in world.clients if c.session):
        size = size_for(world, window, window.options.text("window-size"))
        if size is not None and size != (window.width, window.height):
            resize_window(world, window, *size)


def size_for(world: World, window: Window, policy: str) -> Size | None:
    if policy == "manual":
        return window.manual_size
    if window.options.flag("aggressive-resize"):
        clients = [client for client in _sizing_clients(world) if client in world.viewers(window)]
    else:
        clients = [c for c in _sizing_clients(world) if c.session and c.session.link_to(window)]
    if policy == "latest" and clients:
        latest = max(clients, key=lambda client: (client is window.latest_client, client.activity))
        return latest.window_size
    return _extreme(clients, policy)


def size_for_new_window(world: World, session: Session, creator: Client | None) -> Size:
    policy, clients = world.window_options.text("window-size"), _sizing_clients(world)
    if policy == "latest" and creator is not None and creator in clients:
        return creator.window_size
    own = [client for client in clients if client.session is session and policy != "manual"]
    return _extreme(own, policy) or default_size(session.options.text("default-size"))


def default_size(text: str) -> Size:
    match = re.match("([0-9]{1,9})x([0-9]{1,9})", text)
    width, height = map(int, match.groups()) if match else (80, 24)
    return min(max(width, 1), MAX_WINDOW_SIZE), min(max(height, 1), MAX_WINDOW_SIZE)


def _sizing_clients(world: World) -> list[Client]:
    clients = [c for c in world.attached() if c.has_terminal and "suspended" not in c.flags]
    return [client for client in clients if "ignore-size" not in client.flags] or clients


def _extreme(clients: list[Client], policy: str) -> Size | None:
    if not clients:
        return None
    pick = max if policy == "largest" else min
    sizes = [client.window_size for client in clients]
    return pick(width for width, _ in sizes), pick(height for _, height in sizes)
