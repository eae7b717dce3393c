"""The environment of the programs that the server starts."""

import os
from collections.abc import Mapping

from herdrmux import TMUX_VERSION
from herdrmux.agents.resuming.in_band import TOKEN_VARIABLE
from herdrmux.model.environment import IMPLIED, Environment
from herdrmux.model.herdr.ids import workspace_of
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.world import World
from herdrmux.server.attached.forwarded_agent import through_link
from herdrmux.system.connections.sockets import DEFAULT_NAME, api_socket_path, is_session_name

# Set by an agent for its own children. A server started from one must not pass them on: an agent
# in a pane would take itself for such a child, and stop saving its conversation.
_AGENT_MARKERS = (
    *("CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT"),
    *("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "HERDR_AGENT"),
)
_OF_ONE_PANE = ("TMUX_PANE", TOKEN_VARIABLE, "HERDR_WORKSPACE_ID", "HERDR_TAB_ID", "HERDR_PANE_ID")


def pane_variables(pane: Pane) -> dict[str, str]:
    ids = workspace_of(pane.herdr_id), pane.window.herdr_id, pane.herdr_id
    return dict(zip(_OF_ONE_PANE, (f"%{pane.id}", pane.agent_slot.token, *ids), strict=True))


def _herdr_variables(world: World, shim_folder: str | None) -> dict[str, str]:
    path = world.facts.socket_path
    folder, name = os.path.split(path)
    is_named = os.path.basename(folder) == f"tmux-{world.facts.uid}" and name != DEFAULT_NAME
    variables = {
        "HERDR_ENV": "1",
        "HERDR_SOCKET_PATH": api_socket_path(path),
        "HERDR_BIN_PATH": shim_folder and f"{shim_folder}/herdr",
        "HERDR_SESSION": name if is_named and is_session_name(name) else None,
    }
    return {key: value for key, value in variables.items() if value}


class ProcessEnvironment:
    def __init__(self, world: World, shim_folder: str | None) -> None:
        self._world, self._shim_folder = world, shim_folder
        self._herdr = _herdr_variables(world, shim_folder)
        for name in (*_AGENT_MARKERS, *_OF_ONE_PANE, *self._herdr, "HERDR_SESSION"):
            world.environment.pop(name, None)

    def build(
        self, session: Session | None, extra: Mapping[str, str] | None = None
    ) -> dict[str, str]:
        world = self._world
        variables = Environment(
            world.environment | (session.environment if session else {})
        ).exported()
        variables |= {
            "TERM": world.server_options.text("default-terminal"),
            "TERM_PROGRAM": "tmux",
            "TERM_PROGRAM_VERSION": TMUX_VERSION,
            "COLORTERM": "truecolor",
            "TMUX": f"{world.facts.socket_path},{world.facts.pid},{session.id if session else -1}",
            **(session.workspace.variables if session else {}),
            **(extra or {}),
            **self._herdr,
        }
        variables |= through_link(world, variables)
        folders = variables.get("PATH", os.defpath).split(":")
        if self._shim_folder:
            folders = [self._shim_folder, *(each for each in folders if each != self._shim_folder)]
        return IMPLIED | variables | {"PATH": ":".join(folders)}
