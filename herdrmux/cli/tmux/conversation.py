"""The client's side of tmux's protocol: one command, its input and output, and its status."""

import _socket
import os
import sys

from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.system.connections.sockets import dial, is_marked, leads_to_ours
from herdrmux.system.own_process.environment import original_environment
from herdrmux.wire import tmux_protocol as protocol
from herdrmux.wire.tmux_protocol import message, pack_ints, unpack_int

SIGPIPE_STATUS = 141
# macOS fails a message with descriptors that does not fit its buffer of 8 KiB.
_MOST_WITH_DESCRIPTORS = 7 << 10


def connect(path: str) -> _socket.socket:
    """Raises FileNotFoundError or ConnectionRefusedError if no server is there."""
    try:
        connection = dial(path)
    except (FileNotFoundError, ConnectionRefusedError):
        raise
    except OSError as error:
        raise Failure(
            f"error connecting to {path} ({error.strerror or 'File name too long'})"
        ) from None
    if not leads_to_ours(connection, path) and not _is_marked_again(path):
        connection.close()
        raise Failure(f"{path} belongs to another program, not to a herdrmux server")
    return connection


def _is_marked_again(path: str) -> bool:
    """A socket with no signature may be ours all the same, if its marker has been removed."""
    from herdrmux.system.connections.presence import recall_server

    try:
        recall_server(path)
    except TimeoutError:
        return False
    return is_marked(path)


class CommandExchange:
    def __init__(self, connection: _socket.socket, streams: tuple[int, int, int]) -> None:
        self._connection, self._streams = connection, streams
        self._outputs: dict[int, int] = {}  # descriptors by stream

    def run(self, invocation: Invocation) -> int | None:
        """The exit status; None if the server hung up without a word."""
        reader, heard = protocol.MessageReader(), False
        try:
            request = _identification(invocation) + _request(invocation)
            passed = pack_ints(*map(_open_or_null, self._streams[:2]))
            streams = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, passed)]
            sent = self._connection.sendmsg([request[:_MOST_WITH_DESCRIPTORS]], streams)
            if rest := request[sent:]:
                self._connection.sendall(rest)
            while data := self._connection.recv(1 << 16):
                heard = True
                reader.feed(data)
                while received := reader.next():
                    status = self._handle(received[0], received[2], invocation)
                    if status is not None:
                        return status
        except ConnectionError:
            pass
        if heard:
            raise Failure("server exited unexpectedly")
        return None

    def _handle(self, kind: int, body: bytes, invocation: Invocation) -> int | None:
        if kind == protocol.WRITE_DATA:
            return self._write(self._outputs.get(unpack_int(body)), body[4:])
        if kind == protocol.WRITE_OPEN:
            self._open_output(body)
        elif kind == protocol.WRITE_CLOSE and unpack_int(body) > 2:
            if (descriptor := self._outputs.pop(unpack_int(body), None)) is not None:
                os.close(descriptor)
        elif kind == protocol.READ_OPEN:
            self._send_file(body)
        elif kind in (protocol.EXIT, protocol.SHUTDOWN):
            self._say_farewell(os.fsdecode(body[4:].rstrip(b"\0")))
            return unpack_int(body)
        elif kind == protocol.EXEC:
            command, shell, _ = body.split(b"\0")
            _become(shell, command)
        elif kind == protocol.SHELL:
            is_login = "l" in invocation.flags
            _become(body.rstrip(b"\0"), os.fsencode(invocation.flags["c"][-1]), is_login)
        elif kind == protocol.MSG_VERSION:
            raise Failure("protocol version mismatch")
        return None

    def _say_farewell(self, reason: str) -> None:
        if reason:
            os.write(self._streams[2], os.fsencode(f"{reason}\n"))

    def _write(self, descriptor: int | None, data: bytes) -> int | None:
        try:
            while descriptor is not None and data:
                try:
                    data = data[os.write(descriptor, data) :]
                except BlockingIOError:
                    os.set_blocking(descriptor, True)
        except BrokenPipeError:
            return SIGPIPE_STATUS
        except OSError as error:
            raise Failure(f"write error: {error.strerror}") from None
        return None

    def _open_output(self, body: bytes) -> None:
        stream, descriptor, flags = (unpack_int(body, position) for position in range(3))
        error = 0
        try:
            if descriptor < 0:
                descriptor = os.open(
                    body[12:].rstrip(b"\0"), flags | os.O_WRONLY | os.O_CREAT, 0o644
                )
            else:
                descriptor = self._streams[descriptor]
            self._outputs[stream] = descriptor
        except OSError as failure:
            error = failure.errno or 1
        self._connection.sendall(message(protocol.WRITE_READY, pack_ints(stream, error)))

    def _send_file(self, body: bytes) -> None:
        stream, error = unpack_int(body), 0
        try:
            is_input = unpack_int(body, 1) == 0
            with open(
                self._streams[0] if is_input else body[8:].rstrip(b"\0"),
                "rb",
                0,
                closefd=not is_input,
            ) as file:
                while not self._is_cancelled() and (data := file.read(1 << 16)):
                    self._connection.sendall(
                        protocol.stream_messages(protocol.READ_DATA, stream, data)
                    )
        except OSError as failure:
            error = failure.errno or 1
        self._connection.sendall(message(protocol.READ_DONE, pack_ints(stream, error)))

    def _is_cancelled(self) -> bool:
        try:
            waiting = self._connection.recv(4, _socket.MSG_PEEK | _socket.MSG_DONTWAIT)
        except BlockingIOError:
            return False
        return waiting == pack_ints(protocol.READ_CANCEL)


def _open_or_null(descriptor: int) -> int:
    try:
        os.fstat(descriptor)
    except OSError:
        return os.open(os.devnull, os.O_RDWR)
    return descriptor


def _become(shell: bytes, command: bytes, is_login: bool = False) -> None:
    import signal

    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec keeps that
        signal.signal(number, signal.SIG_DFL)
    environment = original_environment()
    os.execve(shell, [b"-" * is_login + os.path.basename(shell), b"-c", command], environment)


def _identification(invocation: Invocation) -> bytes:
    environment, flags = original_environment(), invocation.flags
    locale = next(
        filter(None, map(environment.get, (b"LC_ALL", b"LC_CTYPE", b"LANG"))), b""
    ).upper()
    utf8 = "u" in flags or b"TMUX" in environment or b"UTF-8" in locale or b"UTF8" in locale
    control = len(flags.get("C", ()))
    bits = protocol.FLAG_UTF8 * utf8 | protocol.FLAG_LOGIN * ("l" in flags)
    bits |= protocol.FLAG_CONTROL * (control > 0) | protocol.FLAG_CONTROL_CONTROL * (control > 1)
    wanted = ",".join(flags.get("T", ()) or ()).lower().replace(":", ",").split(",") + ["256"] * (
        "2" in flags
    )
    features = sum(1 << bit for bit, name in enumerate(protocol.FEATURES) if name.lower() in wanted)
    tty = os.fsencode(os.ttyname(0)) if os.isatty(0) else b""
    entries = (name + b"=" + value + b"\0" for name, value in environment.items())
    return b"".join(
        [
            message(protocol.IDENTIFY_LONG_FLAGS, bits.to_bytes(8, sys.byteorder)),
            message(protocol.IDENTIFY_TERM, environment.get(b"TERM", b"")[:256] + b"\0"),
            message(protocol.IDENTIFY_FEATURES, pack_ints(features)),
            message(protocol.IDENTIFY_TTY, tty + b"\0"),
            message(protocol.IDENTIFY_CWD, os.fsencode(working_directory()) + b"\0"),
            message(protocol.IDENTIFY_STDIN, has_descriptor=True),
            message(protocol.IDENTIFY_STDOUT, has_descriptor=True),
            message(protocol.IDENTIFY_PID, pack_ints(os.getpid())),
            *[
                message(protocol.IDENTIFY_ENVIRON, e)
                for e in entries
                if len(e) <= protocol.MAX_BODY
            ],
            message(protocol.IDENTIFY_DONE),
        ]
    )


def working_directory() -> str:
    """As the shell spells it, symbolic links included."""
    try:
        real, spelled = os.getcwd(), os.environ.get("PWD", "")
    except OSError:
        return os.path.expanduser("~")
    same = spelled.startswith("/") and (spelled == real or os.path.realpath(spelled) == real)
    return spelled if same else real


def _request(invocation: Invocation) -> bytes:
    if "c" in invocation.flags:
        return message(protocol.SHELL)
    words = invocation.command
    if not words and invocation.name != "tmux":
        words = [protocol.ATTACH_OR_CREATE]
    body = pack_ints(len(words)) + b"".join([os.fsencode(word) + b"\0" for word in words])
    if len(body) > protocol.MAX_BODY:
        fits_alone = len(body) <= protocol.MAX_MESSAGE  # tmux has two words for it
        raise Failure("failed to send command" if fits_alone else "command too long")
    return message(protocol.COMMAND, body)
