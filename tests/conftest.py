import gc

import pytest

from compat.harness import Server


def pytest_configure(config):
    config.addinivalue_line("markers", "real_start: each command and server is a new Python")


def pytest_collection_modifyitems(items):
    """The files that start servers go first, so that quick tests fill the workers at the end."""
    slow = {item.path for item in items if {"mux", "bare_mux"} & set(item.fixturenames)}
    items.sort(key=lambda item: item.path not in slow)


def pytest_collection_finish():
    gc.freeze()  # or every full collection would go through all the modules and tests


def pytest_runtest_setup(item):
    Server.takes_shortcuts = item.get_closest_marker("real_start") is None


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
