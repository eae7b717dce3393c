"""The client's side of the socket API: a connection for each request."""

import json
import socket
import time
from collections.abc import Callable
from typing import Any

from herdrmux.cli.herdr.declarations import Json
from herdrmux.errors import CodedError
from herdrmux.system.connections.sockets import dial

HERDR_VERSION, PROTOCOL = "0.9.3", 22
MAX_REQUEST_BYTES = 1 << 20
# How long past a wait's own timeout a silent server is given.
GRACE_SECONDS = 10
# A server that drops this many requests in a row, each at once, is not coming back.
MOST_QUICK_DROPS = 100
_RETRY_SECONDS = 0.1
_LONGEST_SOCKET_WAIT = 1e9
_HARMLESS = ("ping", "list", "get", "read", "current", "layout", "snapshot", "explain", "question")


class Dropped(CodedError):
    """The server went away with the request, as it does at a handoff or a crash."""

    def __init__(self) -> None:
        text = "the server went away before it answered; the request may have been carried out"
        super().__init__("server_unavailable", text)


class Deadline:
    def __init__(self, milliseconds: int | None) -> None:
        self._end = None if milliseconds is None else time.monotonic() + milliseconds / 1000

    @property
    def left(self) -> int | None:
        """In milliseconds; None for a wait without end."""
        return None if self._end is None else max(round((self._end - time.monotonic()) * 1000), 0)


def connect_to(path: str) -> socket.socket:
    try:
        return socket.socket(fileno=dial(path).detach())
    except OSError as error:
        is_absent = isinstance(error, FileNotFoundError | ConnectionRefusedError)
        reason = "" if is_absent else f" ({error.strerror or error})"
        raise CodedError("server_not_running", f"no server is running on {path}{reason}") from None


def encode(message: Json) -> bytes:
    try:
        line = json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
    except UnicodeEncodeError:
        raise CodedError("invalid_request", "the arguments are not UTF-8 text") from None
    if len(line) > MAX_REQUEST_BYTES:
        raise CodedError("invalid_request", "the request is larger than 1 MiB")
    return line


def result_of(line: bytes) -> Json:
    if not line.endswith(b"\n"):
        raise Dropped
    try:
        reply = json.loads(line)
        if "error" in reply:
            raise CodedError(reply["error"]["code"], reply["error"]["message"])
        return dict(reply["result"])
    except (ValueError, KeyError, TypeError):
        raise CodedError("protocol_mismatch", "the answer is not that of a herdr API") from None


class ApiClient:
    """`connect` gives a new connection to the server each time, or raises CodedError."""

    def __init__(
        self, address: str, connect: Callable[[], socket.socket], is_remote: bool = False
    ) -> None:
        self.address, self.connect, self.is_remote = address, connect, is_remote
        self._is_checked = is_remote  # by the relay's greeting

    def call(self, method: str, /, **params: Any) -> Json:
        """The result. A request that only looks is repeated if the server drops it."""
        if method.rpartition(".")[2] in _HARMLESS:
            return self.wait(method, lambda left, is_again: params)
        self._check_protocol()
        return self.exchange(method, params)

    def wait(
        self,
        method: str,
        params: Callable[[int | None, bool], Json],
        timeout_ms: int | None = None,
    ) -> Json:
        """Carries on across handoffs and crashes.

        `params` is told the milliseconds left, and whether an earlier request was dropped.
        """
        if method != "ping":
            self._check_protocol()
        deadline, is_again, quick_drops = Deadline(timeout_ms), False, 0
        while True:
            left, asked = deadline.left if is_again else timeout_ms, time.monotonic()
            patience = None if left is None else left / 1000 + GRACE_SECONDS
            try:
                return self.exchange(method, params(left, is_again), patience)
            except CodedError as error:
                quick_drops = quick_drops + 1 if time.monotonic() - asked < 1 else 0
                if error.code != "server_unavailable" or quick_drops >= MOST_QUICK_DROPS:
                    raise
            is_again = True
            time.sleep(_RETRY_SECONDS)

    def exchange(self, method: str, params: Json, patience: float | None = None) -> Json:
        """One request, whatever the server's protocol number, and never repeated."""
        given = {name: value for name, value in params.items() if value is not None}
        line = encode({"id": f"cli:{method}", "method": method, "params": given})
        with self.connect() as connection, connection.makefile("rb") as replies:
            connection.settimeout(patience and min(patience, _LONGEST_SOCKET_WAIT))
            try:
                connection.sendall(line)
                return result_of(replies.readline())
            except TimeoutError:
                raise CodedError("timeout", "the server did not answer") from None
            except OSError:
                raise Dropped from None

    def stream(self, method: str, /, **params: Any) -> socket.socket:
        """The connection of a method that streams, with its reply read."""
        given = {name: value for name, value in params.items() if value is not None}
        connection = self.connect()
        try:
            connection.sendall(encode({"id": f"cli:{method}", "method": method, "params": given}))
            with connection.makefile("rb", buffering=0) as replies:
                result_of(replies.readline())
        except (OSError, CodedError) as error:
            connection.close()
            raise error if isinstance(error, CodedError) else Dropped from None
        return connection

    def _check_protocol(self) -> None:
        if not self._is_checked:
            if (spoken := self.call("ping").get("protocol")) != PROTOCOL:
                text = f"the server speaks protocol {spoken}, and this client {PROTOCOL}"
                raise CodedError("protocol_mismatch", text)
            self._is_checked = True
