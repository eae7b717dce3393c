"""For a control client of the first release, which imports this only once its server has gone."""

from herdrmux.cli.failure import Failure


def start_server(path: str, invocation: object) -> None:
    """That client's other modules are old ones, so it is in no state to start a new server."""
    raise Failure("server exited unexpectedly")
