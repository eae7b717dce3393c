"""`python -m herdrmux.keeper LISTENER SETTINGS`, started by the launcher.

`python -m herdrmux.keeper --replace CONNECTION`, started by a server that has lost its keeper.
"""

import json
import sys

from herdrmux.keeper.keeper import Keeper

if sys.argv[1] == "--replace":
    Keeper.for_running_server(int(sys.argv[2])).run()
else:
    Keeper.with_new_server(int(sys.argv[1]), json.loads(sys.argv[2])).run()
