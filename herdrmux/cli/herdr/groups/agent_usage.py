"""`agent usage`: the tokens and the cost that each agent has recorded."""

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Json, Subcommand

_HEADINGS = ("PANE", "NAME", "AGENT", "MODEL", "INPUT", "CACHED", "OUTPUT", "CONTEXT", "COST")
_TOKENS = ("input_tokens", "cached_tokens", "output_tokens")
_NAMES = ("pane_id", "name", "agent")


def _usage(call: VerbCall) -> None:
    agents = [
        {key: each[key] for key in _NAMES if key in each} | each.get("usage", {})
        for each in call.api.call("agent.list")["agents"]
    ]
    total = {
        key: sum(each.get(key, 0) for each in agents)
        for key in (*_TOKENS, "cost_usd")
        if any(key in each for each in agents)
    }
    rows = map(_row, [*agents, {"pane_id": "total", **total}])
    call.show_list({"type": "agent_usage", "agents": agents, "total": total}, _HEADINGS, rows)


def _row(agent: Json) -> list[object]:
    def spelled(key: str, template: str) -> str | None:
        return template.format(agent[key]) if key in agent else None

    return [
        *map(agent.get, (*_NAMES, "model")),
        *(spelled(key, "{:,}") for key in _TOKENS),
        spelled("context_percent", "{}%"),
        spelled("cost_usd", "${:.2f}"),
    ]


COMMAND = Subcommand(
    "usage",
    "List the tokens and the cost of each agent's conversation, with totals",
    _usage,
    [],
    "It shows only what the agent records. INPUT includes CACHED.",
)
