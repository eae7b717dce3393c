"""What a caller who waited for a turn is told if it went wrong."""

import time

from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.errors import CodedError

_FAILURES = {
    Outcome.FAILED: ("agent_failed", "failed"),
    Outcome.LIMITED: ("agent_limited", "has reached its usage limit"),
    Outcome.EXITED: ("agent_not_running", "exited before its turn ended"),
    Outcome.UNCONFIRMED: (
        "agent_unconfirmed",
        "looks idle, but has recorded no end of its turn; read its screen",
    ),
}


def turn_error(name: str, ending: Ending | None) -> CodedError | None:
    if ending is None or ending.outcome not in _FAILURES:
        return None
    code, what = _FAILURES[ending.outcome]
    if ending.resets_at is not None:
        what += time.strftime(" until %Y-%m-%d %H:%M", time.localtime(ending.resets_at))
    return CodedError(code, f"agent {name} {what}{ending.message and ': '}{ending.message}")
