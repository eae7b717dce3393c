"""The server's side of the inbox: going to an agent, and saying what it asks."""

import hashlib
import re
import textwrap
from contextlib import suppress
from typing import NamedTuple

from herdrmux.agents.answers import Question, read_draft, read_question
from herdrmux.agents.conversation_screen import above_dialog, above_prompt_box, unwrapped
from herdrmux.agents.detection.reading import printable
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.agents.state import STOPPED, AgentState
from herdrmux.errors import UserError
from herdrmux.model.client import Client, Overlay, Picture
from herdrmux.model.clients.program import ClientProgram
from herdrmux.model.event_names import EventName
from herdrmux.model.operations import clients
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.operations.layouts import unzoomed
from herdrmux.model.operations.notifying import MESSAGE_MILLISECONDS
from herdrmux.model.operations.panes import select_pane
from herdrmux.model.operations.windows import select_window
from herdrmux.model.pane import Pane
from herdrmux.model.panes.agent_slot import LostAgent
from herdrmux.model.targets.target import Target, target_of_window
from herdrmux.model.world import World
from herdrmux.terminal.input.keys import Key, Mouse, Paste
from herdrmux.wire.roster import Preview
from herdrmux.wire.screen_protocol import pack_event

MAX_PREVIEW_LINES = 200
_SUMMARY_LENGTH = 120
_PREVIEW_LENGTH, _PREVIEW_WIDTH = 16_000, 76
_MOST_LOST_AGENTS = 32
_STOPS = {
    Outcome.INTERRUPTED: "Its turn was interrupted",
    Outcome.UNCONFIRMED: "It recorded no end of its turn",
}
# Lines that every approval has, and so say nothing about this one.
_FORMULA = re.compile(
    r"(?i)(do|would) you .* (proceed|the following \w+)\?|\w+ command|environment: local"
)


class InboxOpen(Overlay):
    """The inbox is the client's. Keys that were on their way when it opened are handed back."""

    def __init__(self, program: ClientProgram) -> None:
        self._program = program
        self.is_closed = False  # by the client, which then needs no telling

    def draw(self, client: Client) -> list[Picture]:
        return []

    def take(self, event: Key | Mouse | Paste, client: Client) -> bool:
        self._program.tell("inbox-input", pack_event(event))
        return True

    def close(self) -> None:
        if not self.is_closed:
            self._program.tell("inbox", False)


class Asked(NamedTuple):
    ticket: str  # changes when the agent does, or what it is waiting for
    question: Question | None
    lines: list[str]


def what_is_asked(world: World, pane: Pane) -> Asked:
    agent, manifest, evidence = pane.agent, manifest_of(world, pane), Evidence.of(pane.screen)
    if agent is None or pane.closed:
        return Asked("", None, [] if pane.closed else list(evidence.lines))
    try:
        question = read_question(manifest, evidence) if manifest else None
    except UserError:  # a slow rule, which the agent's watch reports
        question = None
    lines = list(question.lines if question else evidence.lines)
    facts: list[object] = [agent.kind, pane.tracking.arrived]
    if question is not None:
        facts += [agent.change_number, question.wording]
    elif agent.state is AgentState.BLOCKED:
        facts += [agent.change_number, agent.message, "".join("".join(lines).split())]
    return Asked(hashlib.sha256(ascii(facts).encode()).hexdigest()[:32], question, lines)


def preview_of(world: World, pane: Pane, is_unwrapped: bool = False) -> Preview:
    """An older client cuts an answer's long lines, so for it they are wrapped here."""
    ticket, question, lines = what_is_asked(world, pane)
    if question is not None:
        labels = [option.label for option in question.options]
        return Preview(pane.id, ticket, _tidied(lines), True, labels, bool(question.approve))
    agent, draft = pane.listed_agent, None
    manifest = manifest_of(world, pane) if pane.agent and not pane.closed else None
    if agent and agent.asleep:  # its last screen is still there
        manifest = world.manifests.find(agent.kind)
    if manifest and agent and agent.state is not AgentState.BLOCKED:
        with suppress(UserError):  # a slow pattern
            lines = above_prompt_box(manifest, Evidence.of(pane.screen))
            draft = None if agent.asleep else read_draft(manifest, pane.screen)
        lines = unwrapped(lines, pane.screen.columns) if is_unwrapped else lines
    if agent and agent.ending and (words := _last_words(agent.ending, is_unwrapped)):
        lines = words
    if draft:
        lines = [*lines, "", *f"Typed, not sent: {draft}".split("\n")]
    return Preview(pane.id, ticket, _tidied(lines)[-MAX_PREVIEW_LINES:])


def lead_up_to(world: World, pane: Pane) -> list[str]:
    """What its screen shows above its question, if it has one."""
    question = what_is_asked(world, pane).question
    lines = above_dialog(Evidence.of(pane.screen), question.lines) if question else []
    return _tidied(unwrapped(lines, pane.screen.columns))[-MAX_PREVIEW_LINES:]


def _tidied(lines: list[str]) -> list[str]:
    """With one blank line between paragraphs, and none at either end."""
    text = "\n".join(line.rstrip() for line in lines).strip("\n")
    return re.sub("\n{3,}", "\n\n", text).split("\n") if text else []


def _last_words(ending: Ending, is_unwrapped: bool) -> list[str]:
    """The end of the answer, and the error if there was one."""
    text = "\n\n".join(filter(None, (ending.answer[-_PREVIEW_LENGTH:], ending.message)))
    lines = text.expandtabs(4).splitlines()
    if is_unwrapped:
        return lines
    return [piece for line in lines for piece in textwrap.wrap(line, _PREVIEW_WIDTH) or [""]]


def summary_of(world: World, pane: Pane) -> str:
    """One line on what it wants: its own words, or its dialog as far as the options."""
    agent = pane.listed_agent
    last = next((each for each in reversed(pane.input.prompts) if not each.is_unsent), None)
    if last and last.is_undelivered and agent and agent.state is not AgentState.BLOCKED:
        return printable(f"Not sent: {last.text[:_SUMMARY_LENGTH]}", _SUMMARY_LENGTH)
    if agent is None or agent.remark or agent.state is not AgentState.BLOCKED:
        note = "Asleep" if agent and agent.asleep else pane.agent_slot.note
        if agent and agent.ending and agent.condition == STOPPED:
            return printable(agent.ending.message or _STOPS[agent.ending.outcome], _SUMMARY_LENGTH)
        return printable((agent.remark or note) if agent else "", _SUMMARY_LENGTH)
    question = what_is_asked(world, pane).question
    if question is None:
        return ""
    lines = [line.strip() for line in question.lines if any(map(str.isalnum, line))]
    above = (line.strip() for line in question.lines[: question.options_start])
    telling = [line for line in above if line in lines and not _FORMULA.fullmatch(line)]
    telling.sort(key=lambda line: not line.startswith("$ "))  # a row may have room for no more
    return printable(" · ".join(telling or lines[:1]), _SUMMARY_LENGTH)


def place_of(target: Target) -> str:
    link, pane = target.link, target.pane
    if link is None or pane is None:
        return ""
    return f"{link.session.name}:{link.index}" + f".{pane.index}" * (len(link.window.panes) > 1)


def go_to_pane(world: World, client: Client, pane: Pane) -> None:
    """In the client's own session if the pane is there too."""
    target = target_of_window(world, pane.window, pane, client.session)
    if target is None or target.link is None:
        return
    if pane is not pane.window.active:
        with unzoomed(world, pane.window, restore=True):
            select_pane(world, pane)
    select_window(world, target.link)
    if (session := target.link.session) is not client.session:
        session.environment.refresh(session.options.items("update-environment"), client.environment)
        clients.attach_client(world, client, session)


def remember_lost_agent(world: World, pane: Pane) -> None:
    """The pane is about to close."""
    target = target_of_window(world, pane.window, pane)
    if (status := pane.agent_slot.exited) is not None and target and target.link:
        world.lost_agents[pane.id] = LostAgent(target.link.session.id, place_of(target), status)
        world.lost_agents = dict(list(world.lost_agents.items())[-_MOST_LOST_AGENTS:])


def show_lost_agent(world: World, client: Client, pane_id: int) -> None:
    """There is no pane to go to, so it is seen in a message."""
    _, place, agent = world.lost_agents.pop(pane_id)
    text = f"{agent.name or agent.kind} {agent.condition} in {place}, and its pane has closed"
    clients.show_message(world, client, text, MESSAGE_MILLISECONDS)
    world.publish(EventName.AGENT_VIEW_CHANGED)
