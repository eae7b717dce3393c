"""Where a server's socket is, and whether a socket is one of ours.

The launcher imports this on every call, so it imports nothing but `os`.
"""

import os

DEFAULT_NAME = "herdrmux"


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


def is_ours(socket_path: str) -> bool:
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
