"""`python -m herdrmux.server`, started by the keeper."""

import asyncio
import os

from herdrmux.server.main import serve

os.environ.pop("PYTHONEXECUTABLE", None)
asyncio.run(serve())
