"""The API's methods for plugins, but for their panes."""

import asyncio
from typing import TypedDict

from herdrmux.api.context import Api
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt64
from herdrmux.model.herdr.workspaces import focused_pane
from herdrmux.plugins import pane_methods, registry  # noqa: F401
from herdrmux.plugins.host import PluginHost
from herdrmux.plugins.invocation import InvocationContext, context_at
from herdrmux.plugins.log import PluginLog
from herdrmux.plugins.manifest import Plugin, PluginAction, PluginSource


@method("plugin.list", "plugin_list", "plugins")
async def list_plugins(api: Api, host: PluginHost, *, plugin_id: str | None) -> list[Plugin]:
    """The installed and linked plugins, with their manifests read again."""
    plugins = await host.reload()
    return [plugin for name, plugin in plugins.items() if plugin_id in (None, name)]


@method("plugin.link", "plugin_linked", "plugin")
async def link(
    api: Api, host: PluginHost, *, path: str, source: PluginSource | None, enabled: bool = True
) -> Plugin:
    """Use a plugin where it lies, without building it."""
    plugin = await asyncio.to_thread(registry.link, path, enabled, source)
    await host.reload()
    return plugin


class PluginUnlinked(TypedDict):
    plugin_id: str
    removed: bool


@method("plugin.unlink", "plugin_unlinked")
async def unlink(api: Api, host: PluginHost, *, plugin_id: str) -> PluginUnlinked:
    """Forget a plugin, and end its commands. Its files stay."""
    removed = await asyncio.to_thread(registry.unlink, plugin_id)
    await host.reload()
    return {"plugin_id": plugin_id, "removed": removed}


@method("plugin.enable", "plugin_enabled", "plugin")
async def enable(api: Api, host: PluginHost, *, plugin_id: str) -> Plugin:
    """Let a plugin run."""
    return await _switch(host, plugin_id, True)


@method("plugin.disable", "plugin_disabled", "plugin")
async def disable(api: Api, host: PluginHost, *, plugin_id: str) -> Plugin:
    """End a plugin's commands, and start no more."""
    return await _switch(host, plugin_id, False)


async def _switch(host: PluginHost, plugin_id: str, enabled: bool) -> Plugin:
    plugin = await asyncio.to_thread(registry.set_enabled, plugin_id, enabled)
    await host.reload()
    return plugin


class PluginActionInfo(PluginAction):
    plugin_id: str
    action_id: str


def _action_info(plugin: Plugin, action: PluginAction) -> PluginActionInfo:
    return {**action, "plugin_id": plugin["plugin_id"], "action_id": action["id"]}


@method("plugin.action.list", "plugin_action_list", "actions")
async def list_actions(
    api: Api, host: PluginHost, *, plugin_id: str | None
) -> list[PluginActionInfo]:
    """What plugins can be asked to do."""
    plugins = await list_plugins(api, host, plugin_id=plugin_id)
    return [_action_info(plugin, action) for plugin in plugins for action in plugin["actions"]]


class PluginActionInvoked(TypedDict):
    action: PluginActionInfo
    context: InvocationContext
    log: PluginLog


@method("plugin.action.invoke", "plugin_action_invoked")
async def invoke(
    api: Api,
    host: PluginHost,
    *,
    action_id: str,
    plugin_id: str | None,
    context: InvocationContext | None,
) -> PluginActionInvoked:
    """Start an action. How it ends is in the log."""
    await host.reload()
    plugin, action = host.find_action(action_id, plugin_id)
    filled = context_at(api.world, focused_pane(api.world), **dict(context or {}))
    filled["invocation_source"] = filled["invocation_source"] or "api"
    record = host.invoke(plugin, action, filled)
    return {"action": _action_info(plugin, action), "context": filled, "log": record}


@method("plugin.log.list", "plugin_log_list", "logs")
async def list_logs(
    api: Api, host: PluginHost, *, plugin_id: str | None, limit: UInt64 | None
) -> list[PluginLog]:
    """The latest commands and faults of plugins, the oldest first."""
    await host.reload()
    return host.log.records(plugin_id)[-(limit or 50) :]
