"""Runs the hooks that events call for, in order, once the commands behind them end or wait."""

import asyncio
from collections import deque

from herdrmux.commands.running.runner import Runner
from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.clients import show_message
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.targets.target import Target, default_target, target_of_window
from herdrmux.model.variables.context import Value
from herdrmux.model.world import World

# These are kept in user options, such as @agent-done, so that `show-hooks` lists what tmux's does.
_AGENT_HOOKS = (
    *(EventName.AGENT_BLOCKED, EventName.AGENT_DONE, EventName.AGENT_CHANGED),
    *(EventName.AGENT_FAILED, EventName.AGENT_LIMITED, EventName.AGENT_EXITED),
)


class Hooks:
    def __init__(self, world: World, runner: Runner) -> None:
        self._world, self._runner = world, runner
        self._due: deque[tuple[str, Target | None, dict[str, Value]]] = deque()
        self._task: asyncio.Task[None] | None = None
        self._starting = 0  # programs; in tmux, starting one is no wait
        hooks = (name for name in EventName if name in OPTIONS)
        self._world.events.subscribe(self._notice, *hooks, *_AGENT_HOOKS)
        self._world.events.subscribe(
            self._count_starts, EventName.PANE_STARTING, EventName.PANE_STARTED
        )

    def _notice(self, event: Event) -> None:
        # What a hook does calls no further hooks, or two of them could call each other for ever.
        if self._task is None or self._task is not asyncio.current_task():
            hook = f"@{event.name}" if event.name in _AGENT_HOOKS else event.name
            self._due.append((hook, _target(self._world, event), _describe(event)))
            self._wake()

    def _count_starts(self, event: Event) -> None:
        self._starting += 1 if event.name == EventName.PANE_STARTING else -1
        self._wake()

    def _wake(self) -> None:
        if self._due and self._task is None:
            self._task = asyncio.create_task(self._run_due())

    async def _run_due(self) -> None:
        try:
            while self._due and not self._starting:
                if self._runner.lists_paused:
                    await asyncio.sleep(0)
                    continue
                hook, target, formats = self._due.popleft()
                if target is None or not target.is_valid:
                    target = default_target(self._world, None) or Target()
                try:
                    await self._runner.run_hook(hook, target, formats)
                except UserError as error:  # a user option is not parsed until it is run
                    for client in self._world.attached(target.session):
                        show_message(self._world, client, f"{hook}: {error}")
        finally:
            self._task = None


def _target(world: World, event: Event) -> Target | None:
    session, window = event.session, event.window or (event.pane and event.pane.window)
    if event.client is not None and window is None:
        session = session or event.client.session
    if window is None:
        return session and Target.of_session(session)
    if session is not None and session.link_to(window) is None:
        return None
    return target_of_window(world, window, event.pane, session)


def _describe(event: Event) -> dict[str, Value]:
    formats: dict[str, Value] = {}
    window = event.window
    if event.client is not None:
        formats["hook_client"] = event.client.name
    elif event.session is not None:
        formats |= {"hook_session": f"${event.session.id}", "hook_session_name": event.session.name}
    if window is not None:
        formats |= {"hook_window": f"@{window.id}", "hook_window_name": window.name}
    if event.pane is not None:
        formats["hook_pane"] = f"%{event.pane.id}"
    if event.name in _AGENT_HOOKS:
        agent = event.pane and event.pane.agent
        formats["hook_agent_state"] = agent.state if agent else ""
        formats["hook_agent_name"] = (agent.name or agent.kind) if agent else ""
        formats["hook_agent_outcome"] = agent.ending.outcome if agent and agent.ending else ""
        formats["hook_agent_previous_state"] = event.detail
    return formats
