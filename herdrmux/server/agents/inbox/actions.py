"""What a person can do to an agent from the inbox, besides answering it."""

from collections.abc import Awaitable, Callable

from herdrmux.api.revival.service import Revivals
from herdrmux.api.typist.service import Typist
from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.agents import mark_seen
from herdrmux.model.operations.inbox import what_is_asked
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.world import World
from herdrmux.wire.history import PastConversation


class InboxActions:
    """Each method raises UserError."""

    def __init__(self, world: World, typist: Typist, revivals: Revivals) -> None:
        self._world, self._typist, self._revivals = world, typist, revivals

    async def act(self, pane_id: int, ticket: str, verb: str) -> None:
        """`ticket` is that of the preview which the person saw."""
        world, pane = self._world, self._world.panes.get(pane_id)
        works: dict[str, Callable[[Pane], Awaitable[object]]] = {
            "interrupt": self._typist.interrupt,
            "sleep": self._revivals.sleep,
            "restart": self._revivals.restart,
            "fork": self._revivals.fork,
        }
        if verb == "seen":
            mark_seen(world, [pane] if pane else [])
            if world.lost_agents.pop(pane_id, None):
                world.publish(EventName.AGENT_VIEW_CHANGED)
        elif verb not in works:
            raise UserError(f"This server cannot {verb}.")
        elif pane is None or pane.agent is None:
            raise UserError("It is not running, so nothing was done.")
        elif what_is_asked(world, pane).ticket != ticket:
            raise UserError("The agent or its question has changed, so nothing was done.")
        else:
            name = pane.agent.name or pane.agent.kind
            try:
                await works[verb](pane)
            except UserError as error:  # the API's words, with an id that the inbox never shows
                raise UserError(
                    str(error).replace(f"agent {pane.herdr_id} ", f"agent {name} ")
                ) from None

    async def reopen(self, session: Session | None, past: PastConversation) -> Pane:
        """The pane that has the conversation already, or else a new one in `session`."""
        for pane in self._world.panes.values():
            known = pane.tracking.conversation
            if pane.agent and known and known.value in (past.id, past.path):
                return pane
        if not past.id or not past.directory:
            raise UserError("Its transcript does not say how to resume it.")
        if session is None:
            raise UserError("There is no session to open it in.")
        return await self._revivals.open_conversation(session, past.kind, past.id, past.directory)
