"""OSC 7501, by which a program says what it is doing: `state=blocked:app=codex:id=startup`.

A program holds one record for each id, and ids nest with `/`. They are kept as text, one a line.
"""

import base64

MAX_RECORDS = 64
MAX_RECORD_LENGTH = 4096

_STATES = ("idle", "working", "blocked", "done", "error", "clear")


def fields(record: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in record.split(":"))
    return {key.strip(): value.strip() for key, _, value in pairs}


def message_of(record: dict[str, str]) -> str:
    try:
        return base64.b64decode(record.get("msg", "") + "==").decode(errors="replace")
    except ValueError:
        return ""


def root_record(records: str) -> dict[str, str]:
    """The program's own, which has no id; empty if there is none."""
    return next((each for each in map(fields, records.split("\n")) if not each.get("id")), {})


def with_report(records: str, report: str) -> str:
    """The records after one more report. A malformed one changes nothing."""
    new = fields(report)
    if new.get("state") not in _STATES or len(report) > MAX_RECORD_LENGTH:
        return records
    own, clears = new.get("id", ""), new["state"] == "clear"

    def stays(record: str) -> bool:
        other = fields(record).get("id", "")
        return other != own and not (clears and (not own or other.startswith(f"{own}/")))

    kept = list(filter(stays, filter(None, records.split("\n"))))
    return "\n".join(kept if clears else [*kept, report][-MAX_RECORDS:])
