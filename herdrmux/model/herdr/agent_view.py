"""A tool's choice and order of the agents in the sidebar, as herdr's `agent.view.set` gives it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from herdrmux.agents.state import AgentState
from herdrmux.model.herdr.ids import workspace_of
from herdrmux.model.pane import Pane
from herdrmux.stored import stored


@stored("source label filter sort")
@dataclass
class AgentView:
    source: str
    label: str | None = None
    filter: dict[str, Any] | None = None
    sort: list[dict[str, Any]] = field(default_factory=list)

    def apply(self, panes: list[Pane], current_tab_id: str) -> list[Pane]:
        """`panes` come in workspace, tab and layout order."""
        context = {
            "current_tab_id": current_tab_id,
            "current_workspace_id": workspace_of(current_tab_id),
        }
        facts = {pane: _facts(pane, panes) for pane in panes if pane.agent}
        shown = [p for p in facts if not self.filter or _holds(self.filter, facts[p], context)]
        for order in reversed(self.sort):
            values = {pane: _value(order["field"], facts[pane]) for pane in shown}
            having = [pane for pane in shown if values[pane] is not None]
            having.sort(key=values.__getitem__, reverse=order["order"] == "desc")
            shown = having + [pane for pane in shown if values[pane] is None]
        return shown


def _facts(pane: Pane, panes: list[Pane]) -> dict[str, Any]:
    agent, workspace = pane.agent, workspace_of(pane.herdr_id)
    state = agent.state if agent else AgentState.UNKNOWN
    siblings = [each for each in panes if workspace_of(each.herdr_id) == workspace]
    return {
        "status": state.value,
        "attention": state.urgency,
        "seen": state is not AgentState.DONE,
        "agent": agent and agent.kind,
        "state_change_seq": agent and agent.change_number,
        "workspace_id": workspace,
        "tab_id": pane.window.herdr_id,
        "pane_id": pane.herdr_id,
        "workspace_order": panes.index(siblings[0]),
        "tab_order": list(dict.fromkeys(each.window for each in siblings)).index(pane.window),
        "pane_order": pane.index,
        "tokens": pane.metadata.token_values,
    }


def _value(name: str | Mapping[str, str], facts: Mapping[str, Any]) -> Any:
    return facts[name] if isinstance(name, str) else facts["tokens"].get(name["token"])


def _holds(test: Mapping[str, Any], facts: Mapping[str, Any], context: Mapping[str, str]) -> bool:
    if test["op"] in ("all", "any"):
        results = (_holds(each, facts, context) for each in test["filters"])
        return all(results) if test["op"] == "all" else any(results)
    if test["op"] == "not":
        return not _holds(test["filter"], facts, context)
    value = _value(test["field"], facts)
    if test["op"] == "exists":
        return value is not None
    wanted = test["values"] if test["op"] == "in" else [test["value"]]
    return value in (context[w["context"]] if isinstance(w, dict) else w for w in wanted)
