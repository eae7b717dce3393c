"""A task's agent. All typing at it goes through the typist."""

import os
import re
from itertools import count

from herdrmux.api.context import Api
from herdrmux.api.typist.launches import command_for
from herdrmux.api.typist.service import Typist
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.errors import CodedError
from herdrmux.model.operations.agents import pane_of_agent
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt
from herdrmux.model.session import Session
from herdrmux.model.world import World
from herdrmux.tasks.records import Task

PROMPT_PREFIX = "task-"


def panes_in(session: Session | None) -> list[Pane]:
    return [pane for link in session.ordered_links for pane in link.window.panes] if session else []


def agent_pane(session: Session | None) -> Pane | None:
    """The one named after the task, else the first: it may have started helpers beside itself."""
    label = session.workspace.task if session else None
    panes = [pane for pane in panes_in(session) if pane.agent]
    named = [pane for pane in panes if label and pane.tracking.name == _stem(label.name)]
    return next(iter(named or panes), None)


def required_agent(session: Session | None, task: Task) -> Pane:
    if (pane := agent_pane(session)) is None:
        message = f"no agent is running in {task.name}; `task start {task.name}` starts one"
        raise CodedError("agent_not_running", message)
    return pane


def _stem(task_name: str) -> str:
    slug = re.sub("[^a-z0-9_]+", "-", task_name.lower()).strip("-")
    return (slug if slug[:1].isalpha() else f"task-{slug}")[:28].rstrip("-")


def free_name(world: World, task: Task) -> str:
    names = (_stem(task.name) + f"-{number}" * (number > 1) for number in count(1))
    return next(name for name in names if pane_of_agent(world, name) is None)


async def check_launch(api: Api, kind: str, command: list[str], prompt: str | None) -> str:
    """Returns the kind under its own name."""
    if prompt is not None:
        api.typist.new_prompt(prompt)
    if not kind and not command:
        if prompt is not None:
            message = "a prompt needs an agent: give one, or name one in .herdrmux/tasks.yaml"
            raise CodedError("no_agent", message)
        return ""
    await reload_manifests(api.world)
    known, _ = command_for(api.world, kind or None, [] if kind else command, command * bool(kind))
    return kind and known


def new_prompt_id() -> str:
    return PROMPT_PREFIX + os.urandom(8).hex()


def held_prompts(session: Session | None) -> set[str]:
    return {each.id for pane in panes_in(session) for each in pane.input.prompts if each.is_unsent}


def queue(typist: Typist, pane: Pane, text: str, prompt_id: str | None) -> AgentPrompt:
    prompt = typist.new_prompt(text, prompt_id)
    prompt.queued = prompt.own_turn = True
    typist.submit(pane, prompt)
    return prompt


async def tell(api: Api, pane: Pane, text: str, prompt_id: str | None = None) -> bool:
    """Whether the prompt has to wait for the agent to be free."""
    prompt = queue(api.typist, pane, text, prompt_id)
    await api.typist.delivered(pane, prompt, or_held=True)
    return prompt.is_unsent
