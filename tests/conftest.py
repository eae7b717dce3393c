import pytest

from compat.harness import Server


@pytest.fixture
def mux():
    """A private herdrmux. The test fails if the server logged a fault."""
    with Server() as server:
        yield server
        assert "Traceback" not in server.log, server.log


@pytest.fixture
def bare_mux():
    """For a test that makes the server fail."""
    with Server() as server:
        yield server
