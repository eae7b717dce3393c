"""Letting connections in from a listening socket."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from contextlib import suppress

_RETRY_SECONDS = 0.2

log = logging.getLogger(__name__)


class Acceptor:
    """While it is paused, callers wait in the socket's queue: for this server, or for the next."""

    def __init__(self, serve: Callable[[socket.socket], object]) -> None:
        self._serve, self._loop = serve, asyncio.get_running_loop()
        self._listener: socket.socket | None = None
        self._is_paused = False

    def listen_on(self, descriptor: int) -> None:
        self._let_go()
        self._listener = socket.socket(fileno=os.dup(descriptor))
        self._listener.setblocking(False)
        self._watch()

    def pause(self, is_paused: bool) -> None:
        self._is_paused = is_paused
        self._watch()

    def refuse(self) -> None:
        """For good. On Linux at once; on macOS when the keeper has closed its copy too."""
        if self._listener is not None:
            with suppress(OSError):
                self._listener.shutdown(socket.SHUT_RDWR)
        self._let_go()

    def accept(self) -> None:
        """One that is waiting, if any is."""
        if self._listener is None:
            return
        try:
            connection, _ = self._listener.accept()
        except (BlockingIOError, ConnectionAbortedError):
            return
        except OSError as error:  # out of descriptors, which may pass
            log.error("cannot accept a caller: %s", error)
            self._loop.remove_reader(self._listener)
            self._loop.call_later(_RETRY_SECONDS, self._watch)
            return
        self._serve(connection)

    def _watch(self) -> None:
        if self._listener is not None and self._is_paused:
            self._loop.remove_reader(self._listener)
        elif self._listener is not None:
            self._loop.add_reader(self._listener, self.accept)

    def _let_go(self) -> None:
        if self._listener is not None:
            self._loop.remove_reader(self._listener)
            self._listener.close()
            self._listener = None
