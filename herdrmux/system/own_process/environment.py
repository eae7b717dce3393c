"""This process's environment. The launcher imports this, so it imports nothing but `os`."""

import os

# For every Python that we start: neither a PYTHON* variable nor the directory has a say in it.
ISOLATION = "-EP"
# Given to a new pane that will be a bridge: the id, process and tty of its pane in tmux.
BRIDGE_VARIABLE = "HERDRMUX_BRIDGE"


def original_environment() -> dict[bytes, bytes]:
    """The environment as this process received it. In the C locale, Python adds LC_CTYPE."""
    environment = dict(os.environb)
    if environment.get(b"LC_CTYPE") in (b"C.UTF-8", b"C.utf8") and os.path.exists("/proc/self"):
        with open("/proc/self/environ", "rb") as received:
            entries = (entry.partition(b"=") for entry in received.read().split(b"\0"))
        return {name: value for name, equals, value in entries if equals and name}
    return environment
