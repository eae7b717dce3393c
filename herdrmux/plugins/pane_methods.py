"""The panes and popups that plugins open."""

import asyncio
from contextlib import suppress
from typing import TypedDict
from weakref import WeakSet

from herdrmux.api import describe, launching
from herdrmux.api.context import Api
from herdrmux.api.errors import not_found
from herdrmux.api.lookup import find_pane, find_workspace
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import Json
from herdrmux.api.records import PaneInfo, SplitDirection
from herdrmux.commands.dialogs.popups import centred_popup, run_popup
from herdrmux.commands.launch_plan import as_program, plan_launch
from herdrmux.errors import CodedError, UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.herdr.workspaces import home_of_window
from herdrmux.model.operations.clients import set_overlay
from herdrmux.model.operations.closing import kill_pane
from herdrmux.model.operations.layouts import set_zoom
from herdrmux.model.operations.panes import split_pane
from herdrmux.model.operations.windows import create_window
from herdrmux.model.operations.workspaces import focus_pane
from herdrmux.model.pane import Launch, Pane
from herdrmux.model.world import World
from herdrmux.plugins.host import PluginHost
from herdrmux.plugins.invocation import context_at, plugin_variables
from herdrmux.plugins.manifest import Placement, PluginPane, PopupSize, popup_cells, runs_here
from herdrmux.system.loop.background import in_background
from herdrmux.view.overlays.popup import Popup

_popups: WeakSet[Popup] = WeakSet()


class PluginPaneInfo(TypedDict):
    plugin_id: str
    entrypoint: str
    pane: PaneInfo


@method("plugin.pane.open", "plugin_pane_opened", fails="plugin_pane_open_failed")
async def open_pane(
    api: Api,
    host: PluginHost,
    *,
    plugin_id: str,
    entrypoint: str,
    placement: Placement | None,
    width: PopupSize | None,
    height: PopupSize | None,
    workspace_id: str | None,
    target_pane_id: str | None,
    direction: SplitDirection | None,
    cwd: str | None,
    env: dict[str, str] | None,
    focus: bool = False,
) -> Json:
    """Run one of a plugin's programs in a pane. For a popup the reply is `ok`."""
    await host.reload()
    world, plugin = api.world, host.usable(plugin_id)
    entry = next((each for each in plugin["panes"] if each["id"] == entrypoint), None)
    if entry is None:
        raise not_found("plugin pane", entrypoint, "plugin_pane_not_found")
    if not runs_here(plugin, entry):
        raise CodedError("platform_unsupported", f"{entrypoint} is not for this system")
    directory = await launching.start_directory(world, cwd, plugin["plugin_root"])
    if workspace_id is not None and target_pane_id is None:
        target_pane_id = find_workspace(world, workspace_id).current.window.active.herdr_id
    beside = find_pane(world, target_pane_id, "" if target_pane_id else "no_active_pane")
    launch = plan_launch(home_of_window(beside.window), directory, as_program(entry["command"]))
    environment = {
        **launching.checked_environment(env),
        **plugin_variables(plugin, context_at(world, beside, invocation_source="api")),
        "HERDR_PLUGIN_ENTRYPOINT_ID": entrypoint,
    }
    placement = placement or entry["placement"] or "overlay"
    if placement == "popup":
        del environment["HERDR_PANE_ID"]
        _open_popup(api, entry, launch, environment, width, height)
        return {"type": "ok"}
    pane = _place(world, beside, placement, direction or "right", entry["title"], focus)
    pane.launch, pane.label, pane.extension.plugin = launch, entry["title"], (plugin_id, entrypoint)
    await launching.start(api, pane, environment)
    return {"plugin_pane": _info(world, pane)}


def _place(
    world: World,
    beside: Pane,
    placement: Placement,
    direction: SplitDirection,
    title: str,
    focus: bool,
) -> Pane:
    session, window = home_of_window(beside.window), beside.window
    was_zoomed, covers = window.zoomed, placement in ("overlay", "zoomed")
    if placement == "tab":
        index, size = max(session.links) + 1, launching.window_size(world, session)
        pane = create_window(world, session, index, size, name=title).window.active
    else:
        how = launching.split_of(beside, direction, None)
        pane = split_pane(world, beside, how, session.options.number("history-limit"))
    if focus or covers:
        focus_pane(world, pane)
    if covers:
        set_zoom(world, window, True)

    def zoom_again(event: Event) -> None:
        if event.pane is pane:
            world.events.unsubscribe(zoom_again)
            if not window.closed:
                asyncio.get_running_loop().call_soon(set_zoom, world, window, True)

    if was_zoomed and placement == "overlay":
        world.events.subscribe(zoom_again, EventName.PANE_CLOSED)
    return pane


def _open_popup(
    api: Api,
    entry: PluginPane,
    launch: Launch,
    environment: dict[str, str],
    width: int | str | None,
    height: int | str | None,
) -> None:
    clients = [client for client in api.world.attached() if client.control is None]
    if (client := max(clients, key=lambda each: each.activity, default=None)) is None:
        raise UserError("a popup needs an attached client")
    if client.overlay or any(each.overlay in _popups for each in clients):
        raise CodedError("ui_busy", "a popup or a menu is open already")
    columns = popup_cells(width or entry["width"], client.terminal.width)
    rows = popup_cells(height or entry["height"], client.terminal.height)
    popup = centred_popup(api.runner.formats, client, launch, columns, rows)
    popup.box = popup.box._replace(title=entry["title"].replace("#", "##"))
    _popups.add(popup)

    async def show() -> None:
        with suppress(UserError):
            await run_popup(api.world, api.services.popups, client, popup, environment)

    in_background(show())


def _info(world: World, pane: Pane) -> PluginPaneInfo:
    if pane.extension.plugin is None:
        raise not_found("plugin pane", pane.herdr_id, "plugin_pane_not_found")
    return {
        "plugin_id": pane.extension.plugin[0],
        "entrypoint": pane.extension.plugin[1],
        "pane": describe.pane_info(world, pane),
    }


def _find(world: World, pane_id: str) -> Pane:
    _info(world, pane := find_pane(world, pane_id, "plugin_pane_not_found"))
    return pane


@method("plugin.pane.focus", "plugin_pane_focused", "plugin_pane")
def focus_plugin_pane(api: Api, *, pane_id: str) -> PluginPaneInfo:
    """Move the focus to a pane that a plugin opened."""
    focus_pane(api.world, pane := _find(api.world, pane_id))
    return _info(api.world, pane)


@method("plugin.pane.close", "plugin_pane_closed", "pane_id")
def close_plugin_pane(api: Api, *, pane_id: str) -> str:
    """Close a pane that a plugin opened."""
    kill_pane(api.world, pane := _find(api.world, pane_id))
    return pane.herdr_id


@method("popup.close")
def close_popup(api: Api) -> None:
    """Close a plugin's popup."""
    client = next((each for each in api.world.attached() if each.overlay in _popups), None)
    if client is None:
        raise CodedError("popup_not_open", "no plugin has a popup open")
    set_overlay(api.world, client, None)
