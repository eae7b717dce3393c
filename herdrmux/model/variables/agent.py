"""Variables that tmux does not have: agents, and herdr's ids."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from herdrmux.agents.detection.reading import printable
from herdrmux.agents.outcomes import Ending, Usage
from herdrmux.agents.state import AgentState, most_urgent
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.variables.table import Variables
from herdrmux.model.window import Window
from herdrmux.model.world import World

Subject = TypeVar("Subject")
_Value = str | float | None


def agent_states(windows: Iterable[Window]) -> list[AgentState]:
    return [pane.agent.state for window in set(windows) for pane in window.panes if pane.agent]


def agent_state_of(windows: Iterable[Window]) -> AgentState | None:
    """The most urgent state among the windows' agents; None if they have none."""
    return most_urgent(agent_states(windows))


def windows_of(session: Session) -> list[Window]:
    return [link.window for link in session.links.values()]


def _roll_up(scope: str, windows: Callable[[Subject], Iterable[Window]]) -> Variables[Subject]:
    """All are unset where there is no agent, so that `display-message -a` stays tmux's."""

    def count(state: AgentState | None, world: World, subject: Subject) -> int | None:
        states = agent_states(windows(subject))
        return (states.count(state) if state else len(states)) if states else None

    return {
        f"{scope}_agent_state": lambda _, subject: agent_state_of(windows(subject)),
        f"{scope}_agents": partial(count, None),
        **{f"{scope}_agents_{state}": partial(count, state) for state in AgentState},
    }


def _of_ending(read: Callable[[Ending], _Value]) -> Callable[[World, Pane], _Value]:
    return lambda _, pane: (
        read(pane.listed_agent.ending) if pane.listed_agent and pane.listed_agent.ending else None
    )


def _of_usage(read: Callable[[Usage], _Value]) -> Callable[[World, Pane], _Value]:
    return lambda _, pane: read(pane.tracking.usage) if pane.tracking.usage else None


PANE_VARIABLES: Variables[Pane] = {
    "agent_asleep": lambda _, pane: pane.agent and pane.agent.asleep,
    "agent_context": _of_usage(lambda usage: usage.context_percent),
    "agent_cost": _of_usage(lambda usage: None if usage.cost is None else f"{usage.cost:.2f}"),
    "agent_model": _of_usage(lambda usage: printable(usage.model, 80)),
    "agent_outcome": _of_ending(lambda ending: ending.outcome),
    "agent_resets_at": _of_ending(lambda ending: ending.resets_at),
    "agent_suspended": lambda _, pane: pane.agent and pane.agent.suspended,
    "agent_tokens": _of_usage(lambda usage: usage.tokens),
    "agent_transcript": lambda _, pane: pane.tracking.transcript or None,
    "agent_conversation": lambda _, pane: (
        pane.tracking.conversation.value if pane.tracking.conversation else None
    ),
    "agent_guessed": lambda _, pane: pane.agent and pane.agent.guessed,
    "agent_kind": lambda _, pane: pane.agent and pane.agent.kind,
    "agent_message": lambda _, pane: pane.agent and pane.agent.remark,
    "agent_name": lambda _, pane: pane.agent and pane.agent.name,
    "agent_state": lambda _, pane: pane.agent and pane.agent.state,
    "agent_state_since": lambda _, pane: pane.agent and pane.agent.since,
    "pane_bridged": lambda _, pane: pane.bridge and pane.bridge.pane,
    "herdr_pane_id": lambda _, pane: pane.herdr_id,
}
WINDOW_VARIABLES: Variables[Window] = {
    "herdr_tab_id": lambda _, window: window.herdr_id,
    **_roll_up("window", lambda window: [window]),
}
SESSION_VARIABLES: Variables[Session] = {
    "herdr_workspace_id": lambda _, session: session.workspace.id,
    "session_imported_from": lambda _, session: session.origin or None,
    **_roll_up("session", windows_of),
}
SERVER_VARIABLES: Variables[World] = _roll_up("server", lambda world: world.windows.values())
