"""What a control-mode client can ask about panes, sizes and formats."""

from herdrmux.model.client import Client
from herdrmux.model.clients.control import ControlState, Subscription
from herdrmux.model.event_names import EventName
from herdrmux.model.pane import Pane
from herdrmux.model.world import World


def wants_output(client: Client, pane: Pane) -> bool:
    """Whether the pane's output concerns a control client, now or when it turns the pane on."""
    if client.control is None or client.session is None or "no-output" in client.flags:
        return False
    return pane not in client.control.paused and client.session.link_to(pane.window) is not None


def pause_pane(world: World, client: Client, pane: Pane) -> None:
    """The client misses the pane's output until it asks to continue."""
    if client.control is not None and pane not in client.control.paused:
        client.control.paused.add(pane)
        world.publish(EventName.CLIENT_FLOW_CHANGED, client=client, pane=pane)
        client.connection.write(f"%pause %{pane.id}\n")


def continue_pane(world: World, client: Client, pane: Pane) -> None:
    if client.control is not None and pane in client.control.paused:
        client.control.paused.remove(pane)
        world.publish(EventName.CLIENT_FLOW_CHANGED, client=client, pane=pane)
        client.connection.write(f"%continue %{pane.id}\n")


def turn_pane(world: World, client: Client, pane: Pane, on: bool) -> None:
    """A pane that all its clients have turned off is not read, so its program waits."""
    if (state := client.control) is not None:
        (state.turned_off.discard if on else state.turned_off.add)(pane)
        world.publish(EventName.CLIENT_FLOW_CHANGED, client=client, pane=pane)


def subscribe(state: ControlState, text: str) -> None:
    """`name:subject:format`, or a name alone to unsubscribe."""
    name, *rest = text.split(":", 2)
    if not rest:
        state.subscriptions.pop(name, None)
    elif len(rest) == 2:
        subject, template = rest
        names_some = subject[:1] in ("%", "@") and (subject[1:] == "*" or subject[1:].isdigit())
        state.subscriptions[name] = Subscription(subject if names_some else "", template)
