"""Which pane a caller runs in. Under an agent's shared daemon, its variables name another."""

from herdrmux.agents.detection.identify import identify
from herdrmux.api.context import Api
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32
from herdrmux.api.typist.keyboard import soon
from herdrmux.errors import CodedError
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system import processes

# A conversation is tied to its pane a moment after its first prompt.
_BINDING_SECONDS = 3.0


@method("pane.of_caller", "caller_pane", "pane_id", own=True)
async def of_caller(api: Api, *, claimed: str, pid: UInt32, conversation: str | None) -> str:
    """A process's pane: by its conversation, by its ancestors, or else as its variables claim."""
    world = api.world
    pane, is_shared = _by_ancestors(world, pid)
    if conversation:
        await soon(lambda: pane or _by_conversation(world, conversation), _BINDING_SECONDS)
        pane = _by_conversation(world, conversation) or pane
    if pane is None and (is_shared or conversation):
        message = "your agent's daemon serves several panes, and yours is not known; name a pane"
        raise CodedError("caller_unknown", message)
    return pane.herdr_id if pane else claimed


def _by_conversation(world: World, conversation: str) -> Pane | None:
    found = [
        pane
        for pane in world.panes.values()
        if pane.tracking.conversation and pane.tracking.conversation.value == conversation
    ]
    return found[0] if len(found) == 1 else None


def _by_ancestors(world: World, pid: int) -> tuple[Pane | None, bool]:
    """And whether a daemon comes first. That descends from the first pane that used it."""
    running = (pane for pane in world.panes.values() if not pane.exit)
    in_front = {pane.process.foreground_group(): pane for pane in running if pane.process}
    for group, process in processes.lineage(pid):
        if group in in_front:
            return in_front[group], False
        agent = identify([process], world.manifests, resolve=processes.resolve_path)
        manifest = agent and world.manifests.find(agent.kind)
        if manifest and manifest.hook and manifest.hook.prompt:
            return None, True
    return None, False
