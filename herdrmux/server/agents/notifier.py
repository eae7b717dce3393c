"""When to notify: once for each thing that happens in a pane that nobody is watching."""

import asyncio
import base64
import os
import shlex
from collections import deque

from herdrmux.agents.detection.reading import printable
from herdrmux.agents.outcomes import Outcome
from herdrmux.agents.state import STOPPED, AgentState
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations import notifying
from herdrmux.model.operations.agents import is_watched
from herdrmux.model.operations.clients import show_message
from herdrmux.model.operations.inbox import place_of, summary_of
from herdrmux.model.operations.message_log import log_message
from herdrmux.model.pane import Pane
from herdrmux.model.targets.target import Target, target_of_window
from herdrmux.model.world import World
from herdrmux.server.jobs.process_environment import ProcessEnvironment
from herdrmux.system.notifier import run_notifier

# A dialog that answers itself, or a turn that another follows at once, is no news.
DELAY_SECONDS = 1.0
MAX_RUNNING_COMMANDS = 32
_TITLES: dict[str, str] = {
    AgentState.BLOCKED: "needs attention",
    AgentState.DONE: "finished",
    STOPPED: "has stopped",
    Outcome.FAILED: "failed",
    Outcome.LIMITED: "reached its usage limit",
    Outcome.EXITED: "exited in mid-turn",
}
_TROUBLE_TITLES = tuple(_TITLES[outcome] for outcome in Outcome if outcome.is_trouble)


class AgentNotifier:
    def __init__(self, world: World, environment: ProcessEnvironment) -> None:
        self._world, self._environment = world, environment
        self._loop = asyncio.get_running_loop()
        self._timers: dict[Pane, asyncio.TimerHandle] = {}
        self._said: dict[Pane, list[str]] = {}  # what a program asked to have shown
        self._relayed: deque[str] = deque(maxlen=256)
        self._commands: set[asyncio.Task[None]] = set()
        subscribe = world.events.subscribe
        subscribe(self._call_off, EventName.AGENT_CHANGED, EventName.PANE_CLOSED)
        subscribe(self._agent_waits, EventName.AGENT_BLOCKED, EventName.AGENT_DONE)
        subscribe(self._agent_waits, EventName.AGENT_FAILED, EventName.AGENT_LIMITED)
        subscribe(self._agent_leaves, EventName.AGENT_EXITED, EventName.AGENT_LEAVING)
        subscribe(self._program_speaks, EventName.PANE_NOTIFICATION)
        subscribe(self._notified, EventName.NOTIFICATION)

    def relay(self, client: Client, identity: str, title: str, body: str) -> None:
        """Another machine's. Each client that watches that machine brings it."""
        title = printable(title, notifying.MAX_TITLE_LENGTH)
        body = printable(body, notifying.MAX_BODY_LENGTH)
        is_new = identity not in self._relayed
        is_private = title.endswith(_TROUBLE_TITLES)
        notifying.notify_client(self._world, client, title, body, None, is_new, is_private)
        if is_new:
            self._relayed.append(identity)
            if notifying.is_wanted(self._world):
                self._start_command(title, body, None)

    def _call_off(self, event: Event) -> None:
        if event.pane is not None and (timer := self._timers.pop(event.pane, None)):
            timer.cancel()
            self._said.pop(event.pane, None)

    def _agent_waits(self, event: Event) -> None:
        if event.pane is not None and event.pane not in self._timers:
            self._timers[event.pane] = self._loop.call_later(DELAY_SECONDS, self._fire, event.pane)

    def _agent_leaves(self, event: Event) -> None:
        """Its trouble is told at once, since its pane may close."""
        pane = event.pane
        is_untold = pane in self._timers or event.name == EventName.AGENT_EXITED
        if pane is not None and pane.agent and pane.agent.trouble and is_untold:
            self._call_off(event)
            self._fire(pane)

    def _program_speaks(self, event: Event) -> None:
        pane = event.pane
        if pane is None or (pane.agent and pane.agent.state in _TITLES):
            return  # an agent's own notice of what has been announced already
        if words := words_of(event.detail):
            said = self._said.setdefault(pane, [])
            said += [words] * (words not in said and len(said) < 4)
            self._agent_waits(event)

    def _fire(self, pane: Pane) -> None:
        self._timers.pop(pane, None)
        world, agent, said = self._world, pane.agent, self._said.pop(pane, [])
        if pane.visible and is_watched(world, pane):
            return
        place = place_of(target_of_window(world, pane.window, pane) or Target())
        if agent is not None and agent.condition in _TITLES:
            is_interrupted = agent.ending and agent.ending.outcome is Outcome.INTERRUPTED
            what = "was interrupted" if is_interrupted else _TITLES[agent.condition]
            name, summary = (
                agent.name or agent.kind,
                "" if is_interrupted else summary_of(world, pane),
            )
            where = f"{notifying.PLACE}{place}" * (place.rpartition(":")[0] != name)
            title, body = (
                f"{printable(name, 40)} {what}",
                " · ".join(filter(None, (where, summary))),
            )
            notifying.notify(world, title, body, pane, is_private=bool(agent.trouble))
        elif said:
            notifying.notify(world, f"Pane {place} ({pane.window.name})", " · ".join(said), pane)

    def _notified(self, event: Event) -> None:
        title, _, body = event.detail.partition("\n")
        self._start_command(title, body, event.pane)

    def _start_command(self, title: str, body: str, pane: Pane | None) -> None:
        line = notifying.setting(self._world, "@agent-notify-command", pane)
        if line and len(self._commands) < MAX_RUNNING_COMMANDS:
            task = asyncio.create_task(self._run_command(line, title, body, pane))
            self._commands.add(task)
            task.add_done_callback(self._commands.discard)

    async def _run_command(self, line: str, title: str, body: str, pane: Pane | None) -> None:
        environment = self._environment.build(None, {"TMUX_PANE": f"%{pane.id}"} if pane else {})
        try:
            argv = list(map(os.path.expanduser, shlex.split(line)))
            problem = await run_notifier([*argv, title, body], environment)
        except ValueError as error:
            problem = str(error).lower()
        if problem:
            text = f"@agent-notify-command: {problem}"
            clients = [client for client in self._world.attached() if not client.control]
            for client in clients:
                show_message(self._world, client, text, notifying.MESSAGE_MILLISECONDS)
            if not clients:
                log_message(self._world, None, text)


def words_of(sequence: str) -> str:
    """The text of an OSC 9, 99 or 777; none if it is a question, a picture or another command."""
    number, _, rest = sequence.partition(";")
    first, separator, text = rest.partition(";")
    if number == "9":
        text = "" if first.isdecimal() and (separator or len(first) < 3) else rest
    elif number == "777":
        text = text.replace(";", ": ", 1) if first == "notify" else ""
    else:
        keys = dict(pair.partition("=")[::2] for pair in first.split(":"))
        if keys.get("p", "title") not in ("title", "body"):
            return ""
        if keys.get("e") == "1":
            try:
                text = base64.b64decode(text + "==").decode(errors="replace")
            except ValueError:
                return ""
    return printable(text, notifying.MAX_BODY_LENGTH)
