"""The log of every command that `-v` asks for. SIGUSR2 turns it on and off."""

import asyncio
import logging
import os
import signal

log = logging.getLogger(__name__)


class VerboseLog:
    """As in tmux, it is tmux-server-PID.log in the directory where the server was started."""

    def __init__(self, directory: str, wanted: bool) -> None:
        self._path = os.path.join(directory, f"tmux-server-{os.getpid()}.log")
        self._handler: logging.Handler | None = None
        asyncio.get_running_loop().add_signal_handler(signal.SIGUSR2, self._toggle)
        if wanted:
            self._toggle()

    def _toggle(self) -> None:
        ours = logging.getLogger("herdrmux")
        if self._handler is not None:
            ours.setLevel(logging.NOTSET)
            ours.removeHandler(self._handler)
            self._handler.close()
            self._handler = None
            return
        try:
            self._handler = logging.FileHandler(self._path, "a", "utf-8", errors="backslashreplace")
        except OSError as error:
            log.error("cannot open %s: %s", self._path, error.strerror)
            return
        self._handler.setFormatter(logging.Formatter("%(created).6f %(name)s: %(message)s"))
        ours.addHandler(self._handler)
        ours.setLevel(logging.DEBUG)
