"""What a control-mode client is told: of events, and of changes to the formats it subscribes to."""

from collections.abc import Iterator
from dataclasses import replace

from herdrmux.model.client import Client
from herdrmux.model.clients.control import Subscription
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext

_WINDOW_CHANGES = {
    EventName.WINDOW_LINKED: "add",
    EventName.WINDOW_UNLINKED: "close",
    EventName.WINDOW_RENAMED: "renamed",
}
_LAYOUT = (
    "%layout-change #{window_id} #{window_layout} #{window_visible_layout} #{window_raw_flags}"
)

NOTIFIED = (
    *_WINDOW_CHANGES,
    EventName.WINDOW_LAYOUT_CHANGED,
    EventName.WINDOW_PANE_CHANGED,
    EventName.PANE_MODE_CHANGED,
    EventName.SESSION_CREATED,
    EventName.SESSION_CLOSED,
    EventName.SESSION_RENAMED,
    EventName.SESSION_WINDOW_CHANGED,
    EventName.CLIENT_SESSION_CHANGED,
    EventName.CLIENT_DETACHED,
    EventName.PASTE_BUFFER_CHANGED,
    EventName.PASTE_BUFFER_DELETED,
)


def notification(event: Event, client: Client, formats: FormatContext) -> str | None:
    """As in tmux, it describes things as they are when it is sent, not as the event left them."""
    name, session, window = event.name, event.session, event.window
    link = client.session.link_to(window) if client.session and window else None
    if name in (EventName.SESSION_CREATED, EventName.SESSION_CLOSED):
        return "%sessions-changed"
    if name in (EventName.PASTE_BUFFER_CHANGED, EventName.PASTE_BUFFER_DELETED):
        return f"%{name} {event.detail}"
    if name == EventName.PANE_MODE_CHANGED and event.pane:
        return f"%{name} %{event.pane.id}"
    if name == EventName.WINDOW_PANE_CHANGED and window and not window.closed:
        return f"%{name} @{window.id} %{window.active.id}"
    if name == EventName.WINDOW_LAYOUT_CHANGED and link:
        return formats.at(Target.of_link(link)).expand(_LAYOUT)
    if name in _WINDOW_CHANGES and window and client.session:
        line = f"%{'' if link else 'unlinked-'}window-{_WINDOW_CHANGES[name]} @{window.id}"
        return f"{line} {window.name}" if name == EventName.WINDOW_RENAMED else line
    if name == EventName.SESSION_RENAMED and session:
        return f"%{name} ${session.id} {session.name}"
    if name == EventName.SESSION_WINDOW_CHANGED and session and not session.closed:
        return f"%{name} ${session.id} @{session.current.window.id}"
    if name == EventName.CLIENT_DETACHED and event.client and event.client is not client:
        return f"%{name} {event.client.name}"
    if name == EventName.CLIENT_SESSION_CHANGED and event.client and client.session:
        start = "%session-changed" if event.client is client else f"%{name} {event.client.name}"
        session = event.client.session
        return session and f"{start} ${session.id} {session.name}"
    return None


def subscription_changes(client: Client, formats: FormatContext) -> Iterator[str]:
    """A line for each value that differs from the one last reported, which it replaces."""
    if client.control is None or client.session is None:
        return
    for name, subscription in sorted(client.control.subscriptions.items()):
        before, subscription.reported = subscription.reported, {}
        for place, target in _places(subscription, client.session):
            value = replace(formats, client=client).at(target).expand(subscription.template)
            subscription.reported[place] = value
            if before.get(place) != value:
                yield f"%subscription-changed {name} ${client.session.id} {place} : {value}"


def _places(subscription: Subscription, session: Session) -> Iterator[tuple[str, Target]]:
    subject = subscription.subject
    if not subject:
        yield "- - -", Target(session)
    for link in session.ordered_links:
        window = link.window
        if subject in ("@*", f"@{window.id}"):
            yield f"@{window.id} {link.index} -", Target(session, link)
        for pane in window.panes:
            if subject in ("%*", f"%{pane.id}"):
                yield f"@{window.id} {link.index} %{pane.id}", Target.of_link(link, pane)
