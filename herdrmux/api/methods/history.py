"""Searching earlier conversations."""

from typing import TypedDict

from herdrmux.api import history
from herdrmux.api.context import Api
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32


class ConversationInfo(TypedDict):
    kind: str
    id: str
    path: str
    directory: str
    time: float
    title: str
    excerpt: str


@method("agent.history", "agent_history", "conversations", own=True)
async def search(api: Api, *, query: str = "", limit: UInt32 = 20) -> list[ConversationInfo]:
    """The earlier conversations that hold every word of the query, or else the latest."""
    await history.update_index(api.world)
    found = await history.search_index(query, limit)
    return [ConversationInfo(**each._asdict()) for each in found]  # type: ignore[typeddict-item]


@method("agent.clear_history", own=True)
async def clear(api: Api) -> None:
    """Delete the index of earlier conversations. The agents' own files stay."""
    await history.clear_index()
