"""Whether to tell a new user that their tmux can be imported."""

from herdrmux.system.connections.listener import is_answered
from herdrmux.system.connections.sockets import is_ours, named_socket
from herdrmux.system.paths import state_folder


def finds_tmux_at_first_start() -> bool:
    try:
        (state_folder() / "started").touch(exist_ok=False)
        path = named_socket("default")
    except OSError:
        return False
    return is_answered(path) and not is_ours(path)
