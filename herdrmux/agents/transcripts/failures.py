"""From an agent's error to an ending: a failure, or a usage limit and when it lifts."""

import json
import re
from contextlib import suppress
from datetime import datetime, timedelta

from herdrmux.agents.outcomes import Ending, Outcome

_MOST_CHARACTERS = 4000
_LONGEST_MESSAGE = 400
_LIMIT = re.compile(
    r"(?i)usage.limit|(hit|reached|exceeded) your [\w -]{0,24}(limit|quota)"
    r"|quota.(exhausted|exceeded)|exhausted your|insufficient.quota"
)
_INNER_MESSAGE = re.compile(r'"message":\s*("(?:[^"\\]|\\.)*")')
_EPOCH = re.compile(r'"resets_?[aA]t":\s*([0-9]{10})\b')
_DELAY = re.compile(r"(?i)(?:again|resets?) (?:in|after) ~?((?:[0-9]{1,5} ?[dhms][a-z]*[ ,]*)+)")
_CLOCK = re.compile(
    r"(?i)(?:again|resets?)(?: at| on)? "
    r"(?:([a-z]{3})[a-z]* ([0-9]{1,2})[a-z]*,? (?:[0-9]{4} |at )?)?"
    r"([0-9]{1,2})(?::([0-9]{2}))?\s?([ap])m"
)
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def failure(time: float, error: str, is_limit: bool = False, resets_at: float = 0) -> Ending:
    """`error` is what the agent recorded as one, never what its model said."""
    error = error[:_MOST_CHARACTERS]
    if is_limit or resets_at or _LIMIT.search(error):
        return Ending(Outcome.LIMITED, time, _gist(error), resets_at or _reset_time(error, time))
    return Ending(Outcome.FAILED, time, _gist(error))


def _gist(error: str) -> str:
    """Some agents record the provider's whole reply."""
    for _ in range(2):  # which may quote another
        if found := _INNER_MESSAGE.search(error):
            with suppress(ValueError):
                error = json.loads(found[1])
    return "".join(filter(str.isprintable, " ".join(error.split())))[:_LONGEST_MESSAGE]


def _reset_time(error: str, time: float) -> float | None:
    if found := _EPOCH.search(error):
        return float(found[1])
    if found := _DELAY.search(error):
        parts = re.findall("([0-9]+) ?([dhms])", found[1].lower())
        return time + sum(int(number) * _SECONDS[unit] for number, unit in parts)
    if found := _CLOCK.search(error):
        with suppress(ValueError, OverflowError):
            return _next_moment(datetime.fromtimestamp(time), *found.groups("")).timestamp()
    return None


def _next_moment(
    now: datetime, month: str, day: str, hour: str, minute: str, half: str
) -> datetime:
    """The end of that minute, since the seconds were cut off."""
    hours = int(hour) % 12 + 12 * (half.lower() == "p")
    moment = now.replace(hour=hours, minute=int(minute or 0), second=59, microsecond=0)
    if not month:
        return moment + timedelta(days=moment.time() < now.replace(microsecond=0).time())
    moment = moment.replace(month=_MONTHS.index(month.lower()) + 1, day=int(day))
    return moment.replace(year=now.year + (moment.date() < now.date()))
