"""What a plugin's command is told about where it was called from."""

import json
from typing import TypedDict, cast

from herdrmux.api import describe
from herdrmux.api.protocol.shapes import Json, without_nulls
from herdrmux.api.records import Status, WorkspaceWorktreeInfo
from herdrmux.checking import fields_of
from herdrmux.model.herdr.workspaces import home_of_window, tab_label
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.plugins.manifest import Plugin
from herdrmux.plugins.registry import own_folders


class InvocationContext(TypedDict):
    workspace_id: str | None
    workspace_label: str | None
    workspace_cwd: str | None
    worktree: WorkspaceWorktreeInfo | None
    tab_id: str | None
    tab_label: str | None
    focused_pane_id: str | None
    focused_pane_cwd: str | None
    focused_pane_agent: str | None
    focused_pane_status: Status | None
    selected_text: str | None
    invocation_source: str | None
    correlation_id: str | None
    clicked_url: str | None
    link_handler_id: str | None


_VARIABLES = {
    "workspace_id": "HERDR_WORKSPACE_ID",
    "tab_id": "HERDR_TAB_ID",
    "focused_pane_id": "HERDR_PANE_ID",
    "clicked_url": "HERDR_PLUGIN_CLICKED_URL",
    "link_handler_id": "HERDR_PLUGIN_LINK_HANDLER_ID",
}


def context_at(world: World, pane: Pane | None, **given: object) -> InvocationContext:
    context: Json = dict.fromkeys(fields_of(InvocationContext))
    if pane is not None and pane.window.links:
        session = home_of_window(pane.window)
        workspace = describe.workspace_info(world, session)
        context |= {
            "workspace_id": workspace["workspace_id"],
            "workspace_label": workspace["label"],
            "workspace_cwd": session.directory,
            "worktree": workspace["worktree"],
            "tab_id": pane.window.herdr_id,
            "tab_label": tab_label(pane.window),
            "focused_pane_id": pane.herdr_id,
            "focused_pane_cwd": describe.directory_of(pane),
            "focused_pane_agent": pane.agent and pane.agent.kind,
            "focused_pane_status": describe.status_of([pane]),
        }
    return cast(InvocationContext, context | without_nulls(given))


def plugin_variables(plugin: Plugin, context: InvocationContext) -> dict[str, str]:
    (config, state), known = own_folders(plugin["plugin_id"]), without_nulls(context)
    return {
        "HERDR_PLUGIN_ID": plugin["plugin_id"],
        "HERDR_PLUGIN_ROOT": plugin["plugin_root"],
        "HERDR_PLUGIN_CONFIG_DIR": str(config),
        "HERDR_PLUGIN_STATE_DIR": str(state),
        "HERDR_PLUGIN_CONTEXT_JSON": json.dumps(known),
        **{name: known[field] for field, name in _VARIABLES.items() if field in known},
    }
