"""What herdrmux's own client program does that a terminal alone cannot."""

from typing import Protocol, runtime_checkable

from herdrmux.model.client import Client

# Client flags that `#{client_flags}` does not show.
MERGES = "merges-machines"  # it watches other machines too, so it knows who has waited longest
REMOTE = "visitor"  # its own machine's server tells it of notifications, this one's included


@runtime_checkable
class ClientProgram(Protocol):
    def tell(self, *message: object) -> None:
        """A message of the screen protocol."""


def program_of(client: Client) -> ClientProgram | None:
    return client.connection if isinstance(client.connection, ClientProgram) else None
