"""`python -m herdrmux.keeper LISTENER SETTINGS`, started by the launcher."""

import json
import sys

from herdrmux.keeper.keeper import Keeper

Keeper(int(sys.argv[1]), json.loads(sys.argv[2])).run()
