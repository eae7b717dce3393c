"""A forwarded ssh agent gets a new socket at each login. Panes are given a link that follows it."""

import os
from collections.abc import Mapping
from contextlib import suppress

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.world import World

VARIABLE = "SSH_AUTH_SOCK"


def _forwarded(variables: Mapping[str, str]) -> str:
    return variables.get(VARIABLE, "") if "SSH_CONNECTION" in variables else ""


def _point_link(world: World, target: str, only_if_dead: bool) -> str:
    link = f"{world.facts.socket_path}.agent"
    if target != link and not (only_if_dead and os.path.exists(link)):
        with suppress(FileNotFoundError):
            os.unlink(link)
        os.symlink(target, link)
    return link


def through_link(world: World, variables: Mapping[str, str]) -> dict[str, str]:
    """What to change in a new program's variables."""
    with suppress(OSError):
        if target := _forwarded(variables):
            return {VARIABLE: _point_link(world, target, only_if_dead=True)}
    return {}


class ForwardedAgent:
    def __init__(self, world: World) -> None:
        self._world = world
        world.events.subscribe(self._follow, EventName.CLIENT_ATTACHED, EventName.CLIENT_ACTIVE)

    def _follow(self, event: Event) -> None:
        client = event.client
        if (
            client
            and client.uid == self._world.facts.uid
            and (target := _forwarded(client.environment))
        ):
            with suppress(OSError):
                _point_link(self._world, target, only_if_dead=False)
