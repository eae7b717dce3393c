"""Which client decides a window's size."""

import re

from herdrmux.model.client import Client
from herdrmux.model.operations.layouts import MAX_WINDOW_SIZE, layout_changed, resize_window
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


def fit_every_window(world: World) -> None:
    """A control client that gives its size is told every window's layout, changed or not."""
    for window in world.windows.values():
        size, before = size_for(world, window, window.options.text("window-size")), _size(window)
        if size is not None:
            resize_window(world, window, *size)
            if _size(window) == before:
                layout_changed(world, window)


def size_for(world: World, window: Window, policy: str) -> Size | None:
    everyone = _sizing_clients(world)
    if window.options.flag("aggressive-resize"):
        clients = [client for client in everyone if client in world.viewers(window)]
    else:
        clients = [c for c in everyone if c.session and c.session.link_to(window)]
    if policy == "latest" and clients:
        clients = [max(clients, key=lambda each: (each is window.latest_client, each.activity))]
    offers = [_size_given(client, window) or client.window_size for client in clients]
    size = window.manual_size if policy == "manual" else _extreme(offers, policy)
    # A control client cannot show more of a window than it says.
    limits = [given for client in everyone if (given := _size_given(client, window))]
    return size and _extreme([size, *limits], "smallest")


def size_for_new_window(world: World, session: Session, creator: Client | None) -> Size:
    policy, clients = world.window_options.text("window-size"), _sizing_clients(world)
    if policy == "latest" and creator is not None and creator in clients:
        return creator.window_size
    offers = [c.window_size for c in clients if c.session is session and policy != "manual"]
    return _extreme(offers, policy) or default_size(session.options.text("default-size"))


def default_size(text: str) -> Size:
    match = re.match("([0-9]{1,9})x([0-9]{1,9})", text)
    width, height = map(int, match.groups()) if match else (80, 24)
    return min(max(width, 1), MAX_WINDOW_SIZE), min(max(height, 1), MAX_WINDOW_SIZE)


def _sizing_clients(world: World) -> list[Client]:
    clients = [client for client in world.attached() if "suspended" not in client.flags]
    clients = [client for client in clients if "ignore-size" not in client.flags] or clients
    return [client for client in clients if client.control is None or client.control.has_size]


def _size(window: Window) -> Size:
    return window.width, window.height


def _size_given(client: Client, window: Window) -> Size | None:
    return client.control.window_sizes.get(window.id) if client.control else None


def _extreme(sizes: list[Size], policy: str) -> Size | None:
    if not sizes:
        return None
    pick = max if policy == "largest" else min
    return pick(width for width, _ in sizes), pick(height for _, height in sizes)
