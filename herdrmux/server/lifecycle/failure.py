"""The end of a server that cannot go on."""

import logging
import os
import socket
from contextlib import suppress
from typing import NoReturn

from herdrmux.wire.frames import frame


def fail(error: BaseException, starter: socket.socket) -> NoReturn:
    """Tells the log, the caller that waits for the start, and the keeper or the old server."""
    logging.exception("the server cannot go on")
    with suppress(OSError):
        os.write(2, os.fsencode(f"{type(error).__name__}: {' '.join(str(error).split())}\n"))
    with suppress(OSError):
        starter.send(frame({"kind": "failed", "reason": repr(error)}))
    os._exit(1)
