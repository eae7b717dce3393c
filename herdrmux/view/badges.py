"""The mark that shows an agent's state beside its window, under any theme."""

from dataclasses import dataclass

from herdrmux.agents.state import AgentState
from herdrmux.model.variables.agent import agent_state_of
from herdrmux.model.variables.context import FormatContext

# Each has its own colours and its own text, so that it reads on any background and in none.
BADGES = {
    AgentState.BLOCKED: ("fg=colour231,bg=colour160,bold", "! blocked"),
    AgentState.DONE: ("fg=colour231,bg=colour26,bold", "✓ done"),
    AgentState.WORKING: ("fg=colour16,bg=colour220", "● working"),
    AgentState.IDLE: ("fg=colour252,bg=colour238", "○ idle"),
    AgentState.UNKNOWN: ("fg=colour252,bg=colour238", "? agent"),
}
_WINDOW_ENTRIES = ("window-status-format", "window-status-current-format")


def badge(state: AgentState) -> str:
    style, text = BADGES[state]
    return f"#[none,{style}] {text} #[default]"


@dataclass(frozen=True)
class BadgedContext(FormatContext):
    """Reads each window's entry in the status line as if it ended with the window's badge."""

    def option(self, name: str) -> str | None:
        value = super().option(name)
        if name not in _WINDOW_ENTRIES or self.window is None or value is None:
            return value
        state = agent_state_of([self.window])
        # A format that shows the state itself needs no second badge.
        if state is None or "agent_state" in value or super().option("@agent-badges") == "off":
            return value
        return value + badge(state)
