"""`python -m herdrmux.server`, started for a keeper or by the server that it replaces.

It imports little at the top, because imports are quicker once `quick_imports` is in force.
"""

import gc
import os
import sys
from types import ModuleType
from typing import Any

from herdrmux.late import LateModule
from herdrmux.system.own_process.limits import raise_file_limit
from herdrmux.system.own_process.process_names import name_process
from herdrmux.system.own_process.quick_imports import quick_imports
from herdrmux.system.own_process.start_cache import CODE
from herdrmux.system.server_process import SERVER_DESCRIPTOR, TAKE_OVER


def main() -> None:
    gc.disable()
    os.environ.pop("PYTHONEXECUTABLE", None)
    os.set_inheritable(SERVER_DESCRIPTOR, False)
    raise_file_limit()
    with quick_imports(CODE):
        import socket

        from herdrmux.server.lifecycle.failure import fail

        name_process("server")
        starter = socket.socket(fileno=SERVER_DESCRIPTOR)
        try:
            _import_pyte()
            from herdrmux.server.main import run
        except BaseException as error:
            fail(error, starter)
    gc.freeze()  # what the imports made stays for good, so no collection need look at it
    gc.enable()
    run(starter, TAKE_OVER in sys.argv)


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


main()
