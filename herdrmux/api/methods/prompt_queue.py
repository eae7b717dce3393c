"""Listing and cancelling the prompts that have not been sent."""

from typing import Literal, TypedDict

from herdrmux.api.context import Api
from herdrmux.api.errors import not_found
from herdrmux.api.lookup import pane_named
from herdrmux.api.protocol.registry import method
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt


class QueuedPrompt(TypedDict):
    prompt_id: str
    pane_id: str
    name: str | None
    status: Literal["held", "undelivered"]
    reason: str
    text: str


def _listed(api: Api, target: str | None) -> list[tuple[Pane, AgentPrompt]]:
    """A pane may have such prompts after its agent has gone."""
    panes = list(api.world.panes.values())
    if target is not None:
        if (named := pane_named(api.world, target)) is None:
            raise not_found("agent target", target, "agent_not_found")
        panes = [named]
    prompts = ((pane, prompt) for pane in panes for prompt in pane.input.prompts)
    return [(pane, each) for pane, each in prompts if each.stage == "held" or each.is_undelivered]


def _describe(api: Api, pane: Pane, prompt: AgentPrompt) -> QueuedPrompt:
    return {
        "prompt_id": prompt.id,
        "pane_id": pane.herdr_id,
        "name": pane.tracking.name or None,
        "status": "undelivered" if prompt.is_undelivered else "held",
        "reason": prompt.error or f"the agent {api.typist.why_held(pane, prompt) or 'is free'}",
        "text": prompt.text,
    }


@method("agent.queue", "agent_queue", "prompts", own=True)
def queue(api: Api, *, target: str | None) -> list[QueuedPrompt]:
    """The prompts that are held, or were not delivered: one agent's, or all."""
    return [_describe(api, pane, prompt) for pane, prompt in _listed(api, target)]


@method("agent.cancel_prompts", "agent_queue", "prompts", own=True)
def cancel_prompts(api: Api, *, target: str | None, prompt_id: str | None) -> list[QueuedPrompt]:
    """Take one of those prompts away, or all of them. The reply lists what was taken."""
    chosen = [each for each in _listed(api, target) if prompt_id in (None, each[1].id)]
    if prompt_id is not None and not chosen:
        raise not_found("held prompt", prompt_id, "prompt_not_found")
    described = [_describe(api, pane, prompt) for pane, prompt in chosen]
    for pane, prompt in chosen:
        api.typist.cancel(pane, prompt)
    return described
