"""The server as a whole."""

import asyncio
from typing import Literal, TypedDict

from herdrmux.agents.manifests.library import Source
from herdrmux.api import describe, records
from herdrmux.api.context import Api
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32, UInt64
from herdrmux.commands.config.files import parse_config, read_config, run_config
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.output import ConfigOutput
from herdrmux.errors import UserError
from herdrmux.model.herdr import workspaces
from herdrmux.system.files.manifest_catalog import last_update


class ServerCapabilities(TypedDict):
    live_handoff: bool
    detached_server_daemon: bool


class Pong(TypedDict):
    version: str
    protocol: UInt32
    capabilities: ServerCapabilities


@method("ping", "pong")
def ping(api: Api) -> Pong:
    """The version of herdr's API that is spoken."""
    return {
        "version": records.VERSION,
        "protocol": records.PROTOCOL,
        "capabilities": {"live_handoff": True, "detached_server_daemon": True},
    }


class SessionSnapshot(TypedDict):
    version: str
    protocol: UInt32
    focused_workspace_id: str | None
    focused_tab_id: str | None
    focused_pane_id: str | None
    workspaces: list[records.WorkspaceInfo]
    tabs: list[records.TabInfo]
    panes: list[records.PaneInfo]
    agents: list[records.AgentInfo]
    layouts: list[records.PaneLayoutSnapshot]


@method("session.snapshot", "session_snapshot", "snapshot")
def snapshot(api: Api) -> SessionSnapshot:
    """Every record and layout at once."""
    world, sessions = api.world, api.world.sessions.values()
    session, focused = workspaces.focused_session(world), workspaces.focused_pane(world)
    panes = workspaces.panes_of(world, sessions)
    windows = dict.fromkeys(pane.window for pane in panes)
    return {
        "version": records.VERSION,
        "protocol": records.PROTOCOL,
        "focused_workspace_id": session and session.workspace.id,
        "focused_tab_id": focused and focused.window.herdr_id,
        "focused_pane_id": focused and focused.herdr_id,
        "workspaces": describe.workspace_list(world),
        "tabs": describe.tab_list(world, sessions),
        "panes": [describe.pane_info(world, pane) for pane in panes],
        "agents": [describe.agent_info(world, pane) for pane in panes if pane.agent],
        "layouts": [describe.layout_snapshot(world, window) for window in windows],
    }


class ConfigReload(TypedDict):
    status: Literal["applied", "partial", "failed"]
    diagnostics: list[str]


@method("server.reload_config", "config_reload")
async def reload_config(api: Api) -> ConfigReload:
    """Run the config files again."""
    runner, output, has_run = api.runner, ConfigOutput(), False
    for path in api.world.facts.config_files:
        try:
            commands = parse_config(runner, await read_config(path), path, runner.formats)
            await run_config(runner, commands, path, Origin(None, output))
            has_run = True
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            output.error(f"{path}: {error.strerror}")
        except UserError as error:
            output.error(str(error))
    if not output.notes:
        return {"status": "applied", "diagnostics": []}
    return {"status": "partial" if has_run else "failed", "diagnostics": output.notes}


class AgentManifestInfo(TypedDict):
    agent: str
    source: str
    source_kind: str
    active_version: str | None
    cached_remote_version: str | None
    local_override_shadowing_remote: bool
    remote_last_checked_unix: UInt64 | None
    remote_update_result: str | None
    remote_update_error: str | None
    warning: str | None


class ManifestStatus(TypedDict):
    manifests: list[AgentManifestInfo]
    last_check_unix: UInt64 | None
    last_result: str | None


@method("server.agent_manifests", "agent_manifest_status")
async def agent_manifests(api: Api) -> ManifestStatus:
    """Which manifest is in force for each agent."""
    entries = (await reload_manifests(api.world)).entries
    checked, outcomes = await asyncio.to_thread(last_update)
    manifests: list[AgentManifestInfo] = []
    for kind, entry in sorted(entries.items()):
        outcome, is_users = outcomes.get(kind), entry.file.source is Source.USER
        manifests.append(
            {
                "agent": kind,
                "source": entry.origin,
                "source_kind": entry.file.source.value,
                "active_version": entry.names.version or None,
                "cached_remote_version": entry.catalog_version or None,
                "local_override_shadowing_remote": is_users and bool(entry.catalog_version),
                "remote_last_checked_unix": checked if outcome else None,
                "remote_update_result": outcome.result if outcome else None,
                "remote_update_error": outcome.error if outcome and outcome.error else None,
                "warning": entry.warning or None,
            }
        )
    result = "failed" if any(each.error for each in outcomes.values()) else "checked"
    return {
        "manifests": manifests,
        "last_check_unix": checked,
        "last_result": result if checked else None,
    }


@method("server.reload_agent_manifests", "agent_manifest_reload", "manifests")
async def reload_agent_manifests(api: Api) -> list[AgentManifestInfo]:
    """Read the agents' manifests again."""
    return (await agent_manifests(api))["manifests"]
