"""`python -m herdrmux.client SOCKET TOKEN`: what the server has an attaching caller become."""

import os
import sys

from herdrmux.system.own_process.process_names import name_client


def run(socket_path: str, token: str) -> int:
    name_client()  # before the slow imports: a plugin may be counting clients
    from herdrmux.client.main import main

    return main(socket_path, token)


os._exit(run(sys.argv[1], sys.argv[2]))  # nothing is buffered, and a thread may still be importing
