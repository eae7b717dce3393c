"""Which other users may connect. The server's owner and root always may."""

from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.clients import release_client
from herdrmux.model.world import World

REFUSAL = "access not allowed"


def is_admitted(world: World, uid: int) -> bool:
    return uid in (0, world.facts.uid) or uid in world.guests


def is_onlooker(world: World, client: Client) -> bool:
    """Its user was let in read-only, which nothing that the client does can change."""
    return not world.guests.get(client.uid, True)


def admit(world: World, uid: int, may_write: bool) -> None:
    world.guests[uid] = may_write
    for client in world.clients:
        if client.uid == uid:
            (client.flags.discard if may_write else client.flags.add)("read-only")
            world.publish(EventName.CLIENT_CHANGED, client=client)


def revoke(world: World, uid: int) -> None:
    del world.guests[uid]
    for client in [client for client in world.clients if client.uid == uid]:
        release_client(world, client)
        client.connection.leave(REFUSAL)
