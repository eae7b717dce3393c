"""The API's replies, for a person at a terminal."""

import json
from collections.abc import Callable, Iterator

from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.herdr.tables import cell_text, table_lines, terminal_columns

_OPENING_LENGTH = 40
# Documents, which a person asks for in order to keep them or to pass them on.
_DOCUMENTS = ("layout_export", "session_snapshot")


def readable_lines(result: Json) -> list[str]:
    if result.get("type") in _DOCUMENTS:
        return json.dumps(result, indent=2).split("\n")
    if describe := _DESCRIPTIONS.get(result.get("type", "")):
        return describe(result)
    return list(_fields({key: value for key, value in result.items() if key != "type"}, ""))


def agent_line(agent: Json) -> str:
    name, outcome = agent.get("name"), agent.get("outcome")
    who = f"{name} ({agent.get('agent')})" if name else agent.get("agent", "The agent")
    ending = f"; its last turn: {outcome}" if isinstance(outcome, str) and outcome != "ok" else ""
    if outcome is None and agent["agent_status"] == "done":
        ending = "; nothing tells how its turn ended"
    state = next(filter(agent.get, ("asleep", "suspended")), agent["agent_status"])
    return cell_text(f"{who} in {agent['pane_id']} is {state}{ending}.")


def _prompted(result: Json) -> list[str]:
    held = f"Prompt {result['prompt_id']} is held until the agent is free."
    return [f"{held if result.get('queued') else 'Sent.'} {agent_line(result['agent'])}"]


def _started(result: Json) -> list[str]:
    return _prompted(result) if "prompt_id" in result else _agent(result)


def _queue(result: Json) -> list[str]:
    def opening(text: str) -> str:
        return " ".join(text.split())[:_OPENING_LENGTH] + "…" * (len(text) > _OPENING_LENGTH)

    fields = ("prompt_id", "pane_id", "name", "status", "reason")
    rows = [[*map(each.get, fields), opening(each["text"])] for each in result["prompts"]]
    headings = ("ID", "PANE", "NAME", "STATUS", "REASON", "PROMPT")
    return table_lines(headings, rows, terminal_columns()) if rows else ["No prompt is waiting."]


def _question(result: Json) -> list[str]:
    """The numbers are those of `answer --option`, which a dialog may not show."""
    options = [f"--option {n}: {label}" for n, label in enumerate(result["options"], 1) if label]
    lines = [*result["lines"], *[""] * bool(options), *options]
    return [line and cell_text(line) for line in lines]


def _fields(record: Json, indent: str) -> Iterator[str]:
    for key, value in record.items():
        name = f"{indent}{cell_text(key).replace('_', ' ')}:"
        records = value if isinstance(value, list) else [value]
        if records and all(isinstance(each, dict) for each in records):
            for each in filter(None, records):
                yield name
                yield from _fields(each, f"{indent}  ")
        else:
            yield f"{name} {', '.join(map(_word, records)) or '-'}"


def _word(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else cell_text(value)


def _agent(result: Json) -> list[str]:
    return [agent_line(result["agent"])]


_DESCRIPTIONS: dict[str, Callable[[Json], list[str]]] = {
    "agent_info": _agent,
    "agent_started": _started,
    "agent_list": lambda result: list(map(agent_line, result["agents"])),
    "agent_prompted": _prompted,
    "agent_queue": _queue,
    "agent_question": _question,
    "agent_stopped": lambda result: [f"The agent in {result['pane_id']} has ended."],
}
