"""The plugins of one server, and when their commands run."""

import asyncio
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.api.errors import not_found
from herdrmux.api.feed import EventFeed
from herdrmux.api.protocol.shapes import Json, without_nulls
from herdrmux.errors import CodedError, UserError
from herdrmux.language.patterns import time_limit
from herdrmux.late import LateModule
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.herdr.workspaces import focused_pane
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.plugins import registry
from herdrmux.plugins.invocation import InvocationContext, context_at, plugin_variables
from herdrmux.plugins.log import Log, PluginLog, finish
from herdrmux.plugins.manifest import EVENT_NAMES, Plugin, PluginAction, runs_here
from herdrmux.plugins.programs import Programs
from herdrmux.terminal.width import text_width

if TYPE_CHECKING:
    from herdrmux.view import pointing
else:
    pointing = LateModule("herdrmux.view.pointing")

_URL = re.compile(r"""[a-zA-Z][a-zA-Z0-9+.-]*://[^\s<>"'`]*[^\s<>"'`.,;:!?)\]}]""")


class PluginHost:
    """`environment` gives a job's variables, with those that it is passed."""

    def __init__(
        self,
        world: World,
        feed: EventFeed,
        log: Log,
        environment: Callable[[Mapping[str, str]], dict[str, str]],
    ) -> None:
        self._world, self._feed, self._environment = world, feed, environment
        self.plugins: dict[str, Plugin] = {}
        self.log, self.programs = log, Programs()
        self._listening = ExitStack()

    async def start(self) -> None:
        try:
            await self.reload()
        except CodedError as error:
            finish(self.log.begin("plugins.json", []), str(error))
        for plugin in self._enabled():
            context = context_at(
                self._world, focused_pane(self._world), invocation_source="startup"
            )
            for each in plugin["startup"]:
                if runs_here(plugin, each):
                    self._run_for_event(plugin, each["command"], context, "startup", {})

    async def reload(self) -> dict[str, Plugin]:
        before, self.plugins = self.plugins, await asyncio.to_thread(registry.plugins)
        for name, plugin in self.plugins.items():
            if not plugin["version"] and plugin != before.get(name):
                finish(self.log.begin(name, [], event="load"), plugin["warnings"][0])
        for name in before.keys() - {plugin["plugin_id"] for plugin in self._enabled()}:
            self.programs.end(name)
        self._feed.catch_up()
        self._listening.close()
        if any(plugin["events"] for plugin in self._enabled()):
            self._listening.enter_context(self._feed.listening(self._hear))
        return self.plugins

    def usable(self, plugin_id: str) -> Plugin:
        if (plugin := self.plugins.get(plugin_id)) is None:
            raise not_found("plugin", plugin_id)
        if not plugin["enabled"]:
            raise CodedError("plugin_disabled", f"plugin {plugin_id} is disabled")
        if not plugin["version"]:
            raise CodedError("plugin_manifest_unavailable", plugin["warnings"][0])
        return plugin

    def find_action(self, name: str, plugin_id: str | None) -> tuple[Plugin, PluginAction]:
        found = [
            (plugin, action)
            for plugin in ([self.usable(plugin_id)] if plugin_id else self.plugins.values())
            for action in plugin["actions"]
            if name in (action["id"], f"{plugin['plugin_id']}.{action['id']}")
        ]
        if not found:
            raise not_found("plugin action", name, "plugin_action_not_found")
        if len(found) > 1:
            raise CodedError("ambiguous_plugin_action", f"several plugins have {name}; name one")
        if not runs_here(self.usable(found[0][0]["plugin_id"]), found[0][1]):
            raise CodedError("platform_unsupported", f"{name} is not for this system")
        return found[0]

    def invoke(self, plugin: Plugin, action: PluginAction, context: InvocationContext) -> PluginLog:
        record = self.log.begin(plugin["plugin_id"], action["command"], action=action["id"])
        self._run(plugin, record, context, {"HERDR_PLUGIN_ACTION_ID": action["id"]})
        return record

    async def run_action(self, name: str, pane: Pane | None) -> None:
        await self.reload()
        context = context_at(self._world, pane, invocation_source="keybinding")
        self.invoke(*self.find_action(name, None), context)

    def follow_link(self, click: MouseEvent) -> bool:
        """Whether a plugin has taken the click."""
        handlers = [(p, h) for p in self._enabled() for h in p["link_handlers"] if runs_here(p, h)]
        url = _url_at(pointing.mouse_variables(self._world, click)) if handlers else None
        with suppress(UserError):
            with time_limit():
                fitting = [
                    each for each in handlers if url and rust_regex(each[1]["pattern"]).search(url)
                ]
            for plugin, handler in fitting:
                given = {"invocation_source": "link_click", "link_handler_id": handler["id"]}
                context = context_at(self._world, click.pane, clicked_url=url, **given)
                self.invoke(*self.find_action(handler["action"], plugin["plugin_id"]), context)
                return True
        return False

    def _enabled(self) -> Iterator[Plugin]:
        return (plugin for plugin in self.plugins.values() if plugin["enabled"])

    def _hear(self, name: str, data: Json) -> None:
        for plugin in self._enabled():
            for hook in plugin["events"]:
                if EVENT_NAMES.get(hook["on"]) == name and runs_here(plugin, hook):
                    envelope = json.dumps({"event": name, "data": without_nulls(data)})
                    more = {"HERDR_PLUGIN_EVENT_JSON": envelope}
                    self._run_for_event(
                        plugin, hook["command"], self._context_of(data), hook["on"], more
                    )

    def _context_of(self, data: Json) -> InvocationContext:
        """Of what the event is about, which may be gone."""
        about = data.get("pane") or data.get("tab") or data.get("workspace") or data
        ids = {"workspace_id": about.get("workspace_id"), "tab_id": about.get("tab_id")}
        own_id = about.get("pane_id") or ids["tab_id"] or ids["workspace_id"] or ""
        panes = {pane.herdr_id: pane for pane in self._world.panes.values()}
        panes |= {window.herdr_id: window.active for window in self._world.windows.values()}
        panes |= {
            s.workspace.id: s.current.window.active
            for s in self._world.sessions.values()
            if s.links
        }
        pane_id = about.get("pane_id")
        return context_at(
            self._world,
            panes.get(own_id),
            invocation_source="event",
            focused_pane_id=pane_id,
            **ids,
        )

    def _run_for_event(
        self,
        plugin: Plugin,
        command: list[str],
        context: InvocationContext,
        event: str,
        more: dict[str, str],
    ) -> None:
        record = self.log.begin(plugin["plugin_id"], command, event=event)
        with suppress(CodedError):  # which is in the log
            self._run(plugin, record, context, {"HERDR_PLUGIN_EVENT": event, **more})

    def _run(
        self, plugin: Plugin, record: PluginLog, context: InvocationContext, more: dict[str, str]
    ) -> None:
        environment = self._environment(plugin_variables(plugin, context) | more)
        self.programs.start(record, plugin["plugin_root"], environment)


def _url_at(mouse: Mapping[str, str]) -> str | None:
    line, x = mouse.get("mouse_line", ""), int(mouse.get("mouse_x", -1))
    under = (
        m[0]
        for m in _URL.finditer(line)
        if text_width(line[: m.start()]) <= x < text_width(line[: m.end()])
    )
    return mouse.get("mouse_hyperlink") or next(under, None)
