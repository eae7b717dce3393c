"""`python -m herdrmux.server`, started by the keeper or by the server that it replaces."""

import asyncio
import gc
import logging
import os
import socket
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any

from herdrmux.late import LateModule
from herdrmux.system.loop.threads import favour_event_loop
from herdrmux.system.own_process.limits import raise_file_limit
from herdrmux.system.own_process.process_names import name_process
from herdrmux.system.own_process.start_cache import remembering_generated_code
from herdrmux.system.server_process import SERVER_DESCRIPTOR, TAKE_OVER
from herdrmux.wire.frames import frame


def _import_pyte() -> None:
    """It would bring in wcwidth's large tables, for a method that our screen replaces."""
    if "wcwidth" not in sys.modules:
        late: Any = LateModule("wcwidth")
        stand_in = sys.modules["wcwidth"] = ModuleType("wcwidth")
        vars(stand_in)["wcwidth"] = lambda char: late.wcwidth(char)
        try:
            import pyte  # noqa: F401
        finally:
            del sys.modules["wcwidth"]


async def run(starter: socket.socket) -> None:
    """It ends without another turn of the loop: the panes may be another server's."""
    try:
        with remembering_generated_code():
            _import_pyte()
            from herdrmux.server.main import serve

        gc.freeze()  # what the imports made stays for good, so no collection need look at it
        gc.enable()
        await serve(starter, TAKE_OVER in sys.argv)
    except BaseException as error:
        logging.exception("the server cannot go on")
        with suppress(OSError):
            os.write(2, os.fsencode(f"{type(error).__name__}: {' '.join(str(error).split())}\n"))
        with suppress(OSError):
            starter.send(frame({"kind": "failed", "reason": repr(error)}))
        os._exit(1)
    logging.shutdown()
    os._exit(0)  # without waiting for a thread that is stuck on a slow file system


gc.disable()
name_process("server")
os.environ.pop("PYTHONEXECUTABLE", None)
os.set_inheritable(SERVER_DESCRIPTOR, False)
raise_file_limit()
favour_event_loop()
asyncio.run(run(socket.socket(fileno=SERVER_DESCRIPTOR)))
