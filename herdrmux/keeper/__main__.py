"""`python -m herdrmux.keeper LISTENER SETTINGS`, started by the launcher.

`python -m herdrmux.keeper --replace CONNECTION`, started by a server that has lost its keeper.
"""

import os
import sys

from herdrmux.system.server_process import start_kept_server


def main(first: str, second: str) -> None:
    server = None
    if first != "--replace":
        os.set_inheritable(int(first), False)
        server = start_kept_server(sys.executable)
    # Imported only now, while the server loads.
    from ast import literal_eval

    from herdrmux.keeper.keeper import Keeper
    from herdrmux.system.own_process.process_names import name_process

    name_process("keeper", "herdrmux.keeper")
    if server is None:
        Keeper.for_running_server(int(second)).run()
    else:
        Keeper.with_new_server(int(first), literal_eval(second), server).run()


main(*sys.argv[1:])
