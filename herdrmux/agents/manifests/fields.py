"""What the readers of a manifest's sections share.

A section's keys are a TypedDict. A section inside it is a `Table` there, and is checked when it is
read: so an error names its rule, and YAML's aliases cannot multiply the work unseen.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from herdrmux.agents.state import AgentState
from herdrmux.errors import UserError

Fields = Mapping[str, Any]
Table = dict[Any, Any]


@contextmanager
def inside(place: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None


def read_state_name(name: str) -> AgentState:
    if name not in ("idle", "working", "blocked", "unknown"):
        raise UserError(f"the state is idle, working, blocked or unknown, not {name}")
    return AgentState(name)
