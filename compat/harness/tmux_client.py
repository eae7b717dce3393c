"""One tmux command for a running server, sent from this process in tmux's protocol."""

import os
import socket
import subprocess
import sys

from compat.harness.forks import as_text
from herdrmux.cli.verbs import VERBS
from herdrmux.system.connections.sockets import is_ours
from herdrmux.wire import tmux_protocol as protocol
from herdrmux.wire.tmux_protocol import message, pack_ints, unpack_int

# If a server ends as it accepts one of these, the launcher starts another.
_STARTING = {"attach", "attach-session", "new", "new-session", "start", "start-server"}


def run(path, words, environment, directory, timeout):
    """As `subprocess.run` of the launcher, with no input; None if it takes the launcher."""
    words = [os.fspath(word) for word in words]
    body = pack_ints(len(words)) + b"".join(os.fsencode(word) + b"\0" for word in words)
    is_plain = words and not words[0].startswith("-") and words[0] not in VERBS
    if not is_plain or _STARTING & set(words) or len(body) > protocol.MAX_BODY:
        return None
    with socket.socket(socket.AF_UNIX) as connection, open(os.devnull, "r+b") as null:
        if not is_ours(path) or connection.connect_ex(path):
            return None
        connection.settimeout(timeout)
        request = _identification(environment, directory) + message(protocol.COMMAND, body)
        exchange = _Exchange(connection)
        try:
            status = exchange.run(request, null.fileno())
        except TimeoutError:
            raise subprocess.TimeoutExpired(words, timeout) from None
    return subprocess.CompletedProcess(words, status, *map(as_text, exchange.printed.values()))


def _identification(environment, directory):
    def text(kind, value):
        return message(kind, os.fsencode(value) + b"\0")

    return b"".join(
        [
            message(protocol.IDENTIFY_LONG_FLAGS, protocol.FLAG_UTF8.to_bytes(8, sys.byteorder)),
            text(protocol.IDENTIFY_TERM, environment.get("TERM", "")),
            message(protocol.IDENTIFY_FEATURES, pack_ints(0)),
            text(protocol.IDENTIFY_TTY, ""),
            text(protocol.IDENTIFY_CWD, os.path.realpath(directory)),
            message(protocol.IDENTIFY_STDIN, has_descriptor=True),
            message(protocol.IDENTIFY_STDOUT, has_descriptor=True),
            message(protocol.IDENTIFY_PID, pack_ints(os.getpid())),
            *(text(protocol.IDENTIFY_ENVIRON, f"{k}={v}") for k, v in environment.items()),
            message(protocol.IDENTIFY_DONE),
        ]
    )


class _Exchange:
    def __init__(self, connection):
        self._connection, self._outputs = connection, {}
        self.printed = {1: bytearray(), 2: bytearray()}

    def run(self, request, null):
        reader = protocol.MessageReader()
        try:
            sent = socket.send_fds(self._connection, [request], [null, null])
            self._connection.sendall(request[sent:])
            while data := self._connection.recv(1 << 16):
                reader.feed(data)
                while received := reader.next():
                    kind, _, body = received
                    if kind in (protocol.EXIT, protocol.SHUTDOWN):
                        reason = body[4:].rstrip(b"\0")
                        self.printed[2] += reason and reason + b"\n"
                        return unpack_int(body)
                    self._handle(kind, body)
        except ConnectionError:
            pass
        self.printed[2] += b"server exited unexpectedly\n"
        return 1

    def _handle(self, kind, body):
        if kind == protocol.WRITE_OPEN:
            self._open_output(*(unpack_int(body, at) for at in range(3)), body[12:].rstrip(b"\0"))
        elif kind == protocol.WRITE_DATA and unpack_int(body) in self._outputs:
            output = self._outputs[unpack_int(body)]
            if output in self.printed:
                self.printed[output] += body[4:]
            else:
                with open(output, "ab") as file:
                    file.write(body[4:])
        elif kind == protocol.READ_OPEN:
            is_input = unpack_int(body, 1) == 0
            self._send_file(unpack_int(body), os.devnull if is_input else body[8:].rstrip(b"\0"))

    def _open_output(self, stream, descriptor, flags, path):
        error = 0
        try:
            if descriptor < 0:
                os.close(os.open(path, flags | os.O_WRONLY | os.O_CREAT, 0o644))
            self._outputs[stream] = path if descriptor < 0 else descriptor
        except OSError as failure:
            error = failure.errno
        self._connection.sendall(message(protocol.WRITE_READY, pack_ints(stream, error)))

    def _send_file(self, stream, path):
        data, error = b"", 0
        try:
            with open(path, "rb") as file:
                data = file.read()
        except OSError as failure:
            error = failure.errno
        pieces = protocol.stream_messages(protocol.READ_DATA, stream, data) if data else b""
        self._connection.sendall(pieces + message(protocol.READ_DONE, pack_ints(stream, error)))
