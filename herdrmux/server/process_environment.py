"""The environment of the programs that the server starts."""

import os
from collections.abc import Mapping

from herdrmux import TMUX_VERSION
from herdrmux.agents.in_band import TOKEN_VARIABLE
from herdrmux.model.environment import IMPLIED, Environment
from herdrmux.model.session import Session
from herdrmux.model.world import World

# Set by an agent for its own children. A server started from one must not pass them on: an agent
# in a pane would take itself for such a child, and stop saving its conversation.
_AGENT_MARKERS = (
    *("CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT"),
    *("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "HERDR_AGENT"),
)


class ProcessEnvironment:
    def __init__(self, world: World, shim_folder: str | None) -> None:
        self._world, self._shim_folder = world, shim_folder
        for name in (*_AGENT_MARKERS, "TMUX_PANE", TOKEN_VARIABLE):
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
            **(extra or {}),
        }
        folders = variables.get("PATH", os.defpath).split(":")
        if self._shim_folder:
            folders = [self._shim_folder, *(each for each in folders if each != self._shim_folder)]
        return IMPLIED | variables | {"PATH": ":".join(folders)}
