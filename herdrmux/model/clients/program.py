"""What herdrmux's own client program does that a terminal alone cannot."""

from typing import Protocol, runtime_checkable

from herdrmux.model.client import Client


@runtime_checkable
class ClientProgram(Protocol):
    def tell(self, *message: object) -> None:
        """A message of the screen protocol."""


def program_of(client: Client) -> ClientProgram | None:
    return client.connection if isinstance(client.connection, ClientProgram) else None
