import os
import shutil

import pytest

from compat.harness import Server


@pytest.fixture
def tmux_program():
    program = os.environ.get("TMUX_UNDER_TEST") or shutil.which(
        "tmux", path="/usr/bin:/usr/local/bin"
    )
    return program or pytest.skip("importing needs a real tmux, and none is installed")


@pytest.fixture
def tmux(tmux_program):
    with Server(tmux_program, ["-f/dev/null"]) as server:
        yield server
