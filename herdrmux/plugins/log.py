"""What plugins have run, and how it went."""

import time
from collections import defaultdict, deque
from itertools import count
from typing import Literal, TypedDict

from herdrmux.api.protocol.shapes import UInt64

# For each plugin, so that a noisy one does not push out the others'.
KEPT_RECORDS = 200


class PluginLog(TypedDict):
    log_id: str
    plugin_id: str
    action_id: str | None
    event: str | None
    command: list[str]
    status: Literal["running", "succeeded", "failed"]
    started_unix_ms: UInt64
    finished_unix_ms: UInt64 | None
    exit_code: UInt64 | None
    stdout: str | None
    stderr: str | None
    error: str | None


class Log:
    def __init__(self) -> None:
        self._records: defaultdict[str, deque[PluginLog]] = defaultdict(
            lambda: deque(maxlen=KEPT_RECORDS)
        )
        self._numbers = count(1)

    def begin(
        self,
        plugin_id: str,
        command: list[str],
        action: str | None = None,
        event: str | None = None,
    ) -> PluginLog:
        record: PluginLog = {
            "log_id": f"plugin-log-{next(self._numbers)}",
            "plugin_id": plugin_id,
            "action_id": action,
            "event": event,
            "command": command,
            "status": "running",
            "started_unix_ms": int(time.time() * 1000),
            "finished_unix_ms": None,
            "exit_code": None,
            "stdout": None,
            "stderr": None,
            "error": None,
        }
        self._records[plugin_id].append(record)
        return record

    def records(self, plugin_id: str | None) -> list[PluginLog]:
        """The oldest first."""
        kept = (
            each for name, own in self._records.items() if plugin_id in (None, name) for each in own
        )
        return sorted(kept, key=lambda record: int(record["log_id"].rpartition("-")[2]))


def finish(record: PluginLog, error: str | None = None) -> None:
    record["status"] = "failed" if error else "succeeded"
    record["finished_unix_ms"] = int(time.time() * 1000)
    record["error"] = "; ".join(filter(None, (error, record["error"]))) or None
