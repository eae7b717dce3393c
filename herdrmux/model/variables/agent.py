"""Variables that tmux does not have: agents, and herdr's ids."""

from collections.abc import Iterable

from herdrmux.agents.state import AgentState, most_urgent
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.variables.table import Variables
from herdrmux.model.window import Window


def agent_state_of(windows: Iterable[Window]) -> AgentState | None:
    """The most urgent state among the windows' agents; None if they have none."""
    return most_urgent(
        pane.agent.state for window in windows for pane in window.panes if pane.agent
    )


PANE_VARIABLES: Variables[Pane] = {
    "agent_kind": lambda _, pane: pane.agent and pane.agent.kind,
    "agent_state": lambda _, pane: pane.agent and pane.agent.state,
    "agent_state_since": lambda _, pane: pane.agent and pane.agent.since,
    "herdr_pane_id": lambda _, pane: pane.herdr_id,
}
WINDOW_VARIABLES: Variables[Window] = {
    "herdr_tab_id": lambda _, window: window.herdr_id,
    "window_agent_state": lambda _, window: agent_state_of([window]),
}
SESSION_VARIABLES: Variables[Session] = {
    "herdr_workspace_id": lambda _, session: session.workspace.id,
    "session_agent_state": lambda _, session: agent_state_of(
        link.window for link in session.links.values()
    ),
}
