"""Calls Python plugins. One that raises or hangs is reported and switched off."""

from __future__ import annotations

import asyncio
import logging
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command, declarations
from herdrmux.errors import UserError
from herdrmux.late import LateModule, load
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.clients import show_message
from herdrmux.model.operations.message_log import log_message
from herdrmux.model.operations.notifying import MESSAGE_MILLISECONDS
from herdrmux.model.pane import Pane
from herdrmux.model.variables.context import VARIABLES
from herdrmux.model.world import World
from herdrmux.plugins.log import Log, finish
from herdrmux.view.badges import STATUS_SEGMENTS

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    import pluggy

    from herdrmux.plugins import hooks
else:
    pluggy, hooks = LateModule("pluggy"), LateModule("herdrmux.plugins.hooks")

CALL_SECONDS = 1.0
LOAD_SECONDS = 10.0

log = logging.getLogger(__name__)


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise TimeoutError(f"it held the server for {seconds:g} s")

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _installed() -> list[EntryPoint]:
    # We start without PYTHONPATH. If a plugin is there, it goes last, where it can hide nothing.
    named = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    if _has_plugin(extra := [folder for folder in named if folder not in sys.path]):
        sys.path += extra
    elif not _has_plugin(sys.path):
        return []
    from importlib.metadata import entry_points

    return list(entry_points(group="herdrmux"))


def _has_plugin(folders: Sequence[str]) -> bool:
    """Most people have none, and finding that out is far quicker than importing `metadata`."""
    for folder in folders:
        with suppress(OSError):
            lists = Path(folder).glob("*-info/entry_points.txt")
            if any(b"[herdrmux]" in path.read_bytes() for path in lists):
                return True
    return False


def _info(pane: Pane) -> hooks.PaneInfo:
    agent = (
        (pane.agent.kind, pane.agent.name, pane.agent.state.value) if pane.agent else ("", "", "")
    )
    title = pane.screen.declared.title
    return hooks.PaneInfo(f"%{pane.id}", pane.herdr_id, pane.window.name, title, *agent)


class PythonPlugins:
    """They load before any state does, since bindings may hold their commands."""

    def __init__(self, plugin_log: Log) -> None:
        self._log, self._entries = plugin_log, _installed()
        self._world: World | None = None
        if self._entries:  # with none, the start does without pluggy
            self._take_up()

    def _take_up(self) -> None:
        self._manager = pluggy.PluginManager("herdrmux")
        self._manager.add_hookspecs(load("herdrmux.plugins.hooks"))
        for entry in self._entries:
            self._guarded(entry.name, "load", partial(self._load, entry), LOAD_SECONDS)
        for hook, add in (
            ("commands", self._add_command),
            ("format_variables", self._add_variable),
        ):
            for name, offered in self._call(hook):
                self._guarded(name, hook, partial(self._add_all, name, offered, add))
        if self._manager.hook.herdrmux_status_segment.get_hookimpls():
            VARIABLES[STATUS_SEGMENTS] = "pane", self._segments

    def join(self, world: World) -> None:
        self._world = world
        if self._entries and self._manager.get_plugins():
            world.events.subscribe(
                self._notice, EventName.PANE_CREATED, EventName.PANE_CLOSED, EventName.AGENT_CHANGED
            )

    def vet(self, name: str, arguments: Callable[[], Sequence[str]], pane: Pane | None) -> None:
        if self._entries and self._manager.hook.herdrmux_veto.get_hookimpls():
            about = {"command": name, "arguments": arguments(), "pane": pane and _info(pane)}
            for plugin, reason in self._call("veto", **about):
                raise UserError(f"{plugin}: {reason}")

    def _load(self, entry: EntryPoint) -> None:
        self._manager.register(entry.load(), entry.name)
        self._manager.check_pending()

    def _call(self, hook: str, **arguments: object) -> list[tuple[str, Any]]:
        """One by one, so that a fault is laid at the right plugin's door."""
        results = []
        for each in getattr(self._manager.hook, f"herdrmux_{hook}").get_hookimpls():
            work = partial(each.function, *(arguments[name] for name in each.argnames))
            if result := self._guarded(each.plugin_name, hook, work):
                results.append((each.plugin_name, result))
        return results

    def _guarded(
        self, name: str, hook: str, work: Callable[[], Any], seconds: float = CALL_SECONDS
    ) -> Any:
        if hook != "load" and not self._manager.has_plugin(name):
            return None
        try:
            with _deadline(seconds):
                return work()
        except (Exception, SystemExit) as error:
            if self._manager.has_plugin(name):
                self._manager.unregister(name=name)
            record = self._log.begin(name, [], event=hook)
            record["stderr"] = traceback.format_exc()
            finish(record, problem := f"plugin {name} is switched off: {error!r}")
            log.error("%s", problem)
            asyncio.get_running_loop().call_soon(self._report, problem)
            return None

    def _report(self, problem: str) -> None:
        if (world := self._world) is not None:
            for client in world.attached():
                show_message(world, client, problem, MESSAGE_MILLISECONDS)
            if not world.attached():
                log_message(world, None, problem)

    def _add_all(self, plugin: str, offered: Any, add: Callable[[str, str, Any], None]) -> None:
        for name, function in offered.items():
            add(plugin, name, function)

    def _add_command(self, plugin: str, name: str, function: hooks.Command) -> None:
        if name in declarations():
            raise ValueError(f"there is a command {name} already")

        def body(call: Call) -> None:
            pane = _info(call.target.pane) if call.target.pane else None
            text = self._guarded(plugin, name, partial(function, call.args.strings, pane))
            if not self._manager.has_plugin(plugin):
                raise UserError(f"plugin {plugin} is switched off; see `plugin log list`")
            if text is not None:
                call.print(str(text))

        body.__doc__, usage = function.__doc__, "[-t target-pane] [argument ...]"
        command(name, flags="t:", args=(0, None), usage=usage, target=PANE, lenient=True, own=True)(
            body
        )

    def _add_variable(self, plugin: str, name: str, function: hooks.Variable) -> None:
        if name in VARIABLES:
            raise ValueError(f"there is a format variable {name} already")
        VARIABLES[name] = (
            "pane",
            lambda _, pane: self._guarded(plugin, name, lambda: str(function(_info(pane)))),
        )

    def _segments(self, world: World, pane: Pane) -> str:
        segments = self._call("status_segment", pane=_info(pane))
        return "".join(f"{text} " for _, text in segments).replace("#", "##")

    def _notice(self, event: Event) -> None:
        if event.pane is not None:
            self._call(
                event.name.replace("-", "_"), pane=_info(event.pane), previous=str(event.detail)
            )
