"""Agents' hooks, as `herdrmux integration` installs them."""

import asyncio
import os
from typing import Literal, TypedDict

from herdrmux.api.context import Api
from herdrmux.api.protocol.registry import method
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.errors import UserError
from herdrmux.system.files import integrations
from herdrmux.system.paths import server_folder

# herdr's clients reject a reply that names any other.
_HERDR_TARGETS = (
    *("pi", "omp", "claude", "codex", "copilot", "devin", "droid", "kimi", "opencode", "kilo"),
    *("hermes", "qodercli", "qwen", "cursor", "mastracode", "antigravity_cli", "grok"),
)

State = Literal["not_installed", "current", "outdated"]
_STATES: dict[str, State] = {"not installed": "not_installed", "current": "current"}


class IntegrationInfo(TypedDict):
    target: str
    label: str
    command: str
    available: bool
    state: State


class IntegrationMessages(TypedDict):
    messages: list[str]


class IntegrationChanged(TypedDict):
    target: str
    details: IntegrationMessages


@method("integration.list", "integration_list", "integrations")
async def list_integrations(api: Api) -> list[IntegrationInfo]:
    """Which agents have a hook to install, and whether it is."""
    await reload_manifests(api.world)

    def look() -> list[IntegrationInfo]:
        found: list[IntegrationInfo] = []
        for target in _HERDR_TARGETS:
            try:
                manifest = integrations.hookable(api.world.manifests, target)
                status = integrations.status(manifest)
            except UserError:
                continue
            found.append(
                {
                    "target": target,
                    "label": manifest.id,
                    "command": manifest.command,
                    "available": status.available,
                    "state": _STATES.get(status.state, "outdated"),
                }
            )
        return found

    return await asyncio.to_thread(look)


@method("integration.install", "integration_install", fails="integration_install_failed")
async def install(api: Api, *, target: str) -> IntegrationChanged:
    """Add our hook to an agent's settings."""
    await reload_manifests(api.world)
    manifest = integrations.hookable(api.world.manifests, target)

    def work() -> list[str]:
        launcher = os.path.realpath(server_folder(api.world.facts.socket_path) / "bin/herdr")
        return integrations.install(manifest, launcher)

    return {"target": target, "details": {"messages": await asyncio.to_thread(work)}}


@method("integration.uninstall", "integration_uninstall", fails="integration_uninstall_failed")
async def uninstall(api: Api, *, target: str) -> IntegrationChanged:
    """Take our hook out of an agent's settings."""
    await reload_manifests(api.world)
    manifest = integrations.hookable(api.world.manifests, target)
    messages = await asyncio.to_thread(integrations.uninstall, manifest)
    return {"target": target, "details": {"messages": messages}}
