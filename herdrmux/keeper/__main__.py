"""`python -m herdrmux.keeper LISTENER SETTINGS PID CONNECTION`, which the launcher becomes once it
has started the server. A launcher of the first release starts none, and leaves out the last two.

`python -m herdrmux.keeper --replace CONNECTION`, started by a server that has lost its keeper.
"""

import _socket
import os
import sys
from ast import literal_eval

from herdrmux.keeper.keeper import Keeper
from herdrmux.system.own_process.process_names import name_process
from herdrmux.system.server_process import start_kept_server


def _first_keeper(listener: str, settings: str, pid: str = "", connection: str = "") -> Keeper:
    os.set_inheritable(int(listener), False)
    if connection:
        os.set_inheritable(int(connection), False)
        server = int(pid), _socket.socket(fileno=int(connection))
    else:
        server = start_kept_server(sys.executable)
    return Keeper.with_new_server(int(listener), literal_eval(settings), server)


name_process("keeper", "herdrmux.keeper")
if sys.argv[1] == "--replace":
    Keeper.for_running_server(int(sys.argv[2])).run()
else:
    _first_keeper(*sys.argv[1:]).run()
