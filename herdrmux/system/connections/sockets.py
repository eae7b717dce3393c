"""Where a server's socket is, and whether a socket is one of ours.

The launcher imports this on every call, so it imports nothing but `_socket` and `os`.
"""

import _socket
import os

DEFAULT_NAME = "herdrmux"
# Our sockets are bound as `/./tmp/...`. The kernel tells each caller that spelling.
SIGNATURE = "/./"
_BUSY_TRIES, _BUSY_SECONDS = 1000, 0.01


def is_session_name(name: str) -> bool:
    """herdr's rule for the name of a server."""
    is_plain = name.isascii() and all(char.isalnum() or char in "._-" for char in name)
    return is_plain and 0 < len(name) <= 64 and name not in (".", "..")


def marker_path(socket_path: str) -> str:
    return socket_path + ".herdrmux"


def api_socket_path(socket_path: str) -> str:
    return socket_path + ".api"


def socket_identity(socket_path: str) -> bytes:
    """What the marker holds. Another program's socket at the same path has another identity."""
    status = os.stat(socket_path)
    return f"{status.st_ino} {status.st_mtime_ns}\n".encode()


def dial(socket_path: str) -> _socket.socket:
    """Raises FileNotFoundError or ConnectionRefusedError only if no server is there."""
    for _ in range(_BUSY_TRIES):
        connection = _socket.socket(_socket.AF_UNIX)
        try:
            connection.connect(socket_path)
            return connection
        except OSError as error:
            connection.close()
            # macOS refuses a caller when the queue is full, where Linux has it wait.
            if not (isinstance(error, ConnectionRefusedError) and is_bound(socket_path)):
                raise
        import time

        time.sleep(_BUSY_SECONDS)
    raise TimeoutError(0, "the server takes no callers")


def is_bound(socket_path: str) -> bool:
    """Whether any process holds the socket. It does not notice the question."""
    import errno

    probe = _socket.socket(_socket.AF_UNIX, _socket.SOCK_DGRAM)
    try:
        probe.connect(socket_path)
    except OSError as error:
        return error.errno == errno.EPROTOTYPE
    finally:
        probe.close()
    return True


def leads_to_ours(connection: _socket.socket, socket_path: str) -> bool:
    """Only the marker tells of a path with no room for the signature, or of an old keeper."""
    try:
        if os.fsdecode(connection.getpeername()).startswith(SIGNATURE):
            return True
    except OSError:  # macOS, when the other side has hung up
        pass
    return is_marked(socket_path)


def is_ours(socket_path: str) -> bool:
    if is_marked(socket_path):
        return True
    probe = _socket.socket(_socket.AF_UNIX)
    try:
        probe.setblocking(False)
        probe.connect(socket_path)
        return leads_to_ours(probe, socket_path)
    except OSError:
        return False
    finally:
        probe.close()


def is_marked(socket_path: str) -> bool:
    try:
        with open(marker_path(socket_path), "rb", buffering=0) as marker:
            return marker.read(64).startswith(socket_identity(socket_path))
    except OSError:
        return False


def server_version(socket_path: str) -> str:
    """The marker's second line. Empty if that is not known."""
    try:
        with open(marker_path(socket_path), "rb") as marker:
            return os.fsdecode(marker.read().partition(b"\n")[2].strip())
    except OSError:
        return ""


def named_socket(name: str, base: str = "") -> str:
    """Where tmux would put it. Raises OSError, with the message to show, if that is unsafe."""
    base = base or os.environ.get("TMUX_TMPDIR", "")
    folder = os.path.join(
        os.path.realpath(base if os.path.isdir(base) else "/tmp"), f"tmux-{os.getuid()}"
    )
    try:
        os.mkdir(folder, 0o700)
    except FileExistsError:
        status = os.lstat(folder)
        if status.st_uid != os.getuid() or status.st_mode & 0o007:
            raise OSError(f"directory {folder} has unsafe permissions") from None
    except OSError as error:
        raise OSError(f"couldn't create directory {folder} ({error.strerror})") from None
    return f"{folder}/{name}"
