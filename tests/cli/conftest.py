"""The commands that drive the API are tested on the same server as the API."""

from tests.api.conftest import agent, herd

__all__ = ["agent", "herd"]
