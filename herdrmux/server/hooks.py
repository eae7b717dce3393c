"""Runs the hooks that events call for, in order, after the operation that caused them."""

import asyncio
from functools import partial

from herdrmux.commands.queue import CommandQueue
from herdrmux.commands.runner import Runner
from herdrmux.model.events import Event
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.target import Target, default_target, target_of_window
from herdrmux.model.variables.context import Value


class Hooks:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._world = runner, runner.world
        self._queue = CommandQueue()
        hooks = (option.name for option in OPTIONS.values() if option.is_hook)
        self._world.events.subscribe(self._notice, *hooks)

    def _notice(self, event: Event) -> None:
        # What a hook does calls no further hooks, or two of them could call each other for ever.
        if not self._runner.in_hook.get():
            asyncio.get_running_loop().call_soon(self._enqueue, event, _describe(event))

    def _enqueue(self, event: Event, formats: dict[str, Value]) -> None:
        target = self._target(event)
        if self._runner.hook_commands(event.name, target):
            self._queue.add(partial(self._runner.run_hook, event.name, target, formats))

    def _target(self, event: Event) -> Target:
        world, pane = self._world, event.pane
        window = event.window or (pane.window if pane else None)
        session = event.session if event.session and not event.session.closed else None
        if window is not None and window.links:
            found = target_of_window(
                world, window, pane if pane and not pane.closed else None, session
            )
        else:
            found = Target.of_session(session) if session else default_target(world, None)
        return found or Target()


def _describe(event: Event) -> dict[str, Value]:
    formats: dict[str, Value] = {}
    window = event.window or (event.pane.window if event.pane else None)
    if event.client is not None:
        formats["hook_client"] = event.client.name
    if event.session is not None:
        formats |= {"hook_session": f"${event.session.id}", "hook_session_name": event.session.name}
    if window is not None:
        formats |= {"hook_window": f"@{window.id}", "hook_window_name": window.name}
    if event.pane is not None:
        formats["hook_pane"] = f"%{event.pane.id}"
    return formats
