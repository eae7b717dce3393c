"""One pane's frames, and input for it, across handoffs."""

import base64
import json
import select
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from herdrmux.cli.herdr.connection import ApiClient, Dropped
from herdrmux.cli.herdr.declarations import Json
from herdrmux.errors import CodedError

_RETRY_SECONDS = 0.1


class PaneStream:
    def __init__(self, api: ApiClient, **params: Any) -> None:
        self._api, self._params = api, params
        self._connection, self._unread = api.stream("terminal.stream", **params), b""

    def call(self, method: str, **params: Any) -> None:
        self._api.exchange(f"terminal.{method}", {"target": self._params["target"], **params})

    def type(self, data: bytes) -> None:
        if data:
            self.call("input", bytes=base64.b64encode(data).decode())

    def resize(self, cols: int, rows: int) -> None:
        self.call("resize", cols=cols, rows=rows)
        self._params |= {"cols": cols, "rows": rows}

    def run(self, show: Callable[[Json], None], readers: dict[int, Callable[[], bool]]) -> str:
        """Until the pane ends or a reader returns False. Returns the reason."""
        while True:
            ready, _, _ = select.select([self._connection.fileno(), *readers], [], [])
            if not all(readers[each]() for each in readers if each in ready):
                self._connection.close()
                return "released"
            for message in self._receive() if self._connection.fileno() in ready else ():
                if message.get("type") == "terminal.closed":
                    return str(message["reason"])
                if "error" not in message:
                    show(message)

    def _receive(self) -> list[Json]:
        data = b""
        with suppress(ConnectionError):
            data = self._connection.recv(1 << 16)
        if data:
            *lines, self._unread = (self._unread + data).split(b"\n")
            return list(map(json.loads, lines))
        self._connection.close()
        while True:
            try:
                self._connection = self._api.stream("terminal.stream", **self._params)
            except Dropped:
                time.sleep(_RETRY_SECONDS)
            except CodedError as error:
                return [{"type": "terminal.closed", "reason": error.message}]
            else:
                self._unread = b""
                return []
