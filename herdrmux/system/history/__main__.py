"""One request from a server, as JSON on standard input. Each line of the reply is JSON too."""

import json
import os
import sys

from herdrmux.errors import CodedError
from herdrmux.system.history import index
from herdrmux.system.history.reading import Shelf


def _say(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def main() -> None:
    request = json.load(sys.stdin)
    try:
        if "shelves" in request:
            os.nice(10)
            shelves = [Shelf(*each) for each in request["shelves"]]
            index.update(shelves, lambda percent: _say(percent=percent))
        elif "query" in request:
            _say(found=index.search(request["query"], request["limit"]))
        else:
            index.clear()
    except CodedError as error:
        _say(problem=error.message)


main()
