import json
import socket

import pytest

from compat.harness import PATIENCE, stand_in_agent
from herdrmux.errors import CodedError


class Line:
    """A connection that the test holds open."""

    def __init__(self, mux, method=None, **params):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(f"{mux.socket}.api")
        self.file = self.socket.makefile("rb")
        if method:
            request = {"id": "r", "method": method, "params": params}
            self.socket.sendall(json.dumps(request).encode() + b"\n")

    def read(self):
        line = self.file.readline()
        return json.loads(line) if line else None

    def close(self):
        self.file.close()
        self.socket.close()


@pytest.fixture
def herd(mux):
    """A server with the workspace w1, and a stand-in for Claude Code on its PATH."""
    stand_in_agent.install(mux, log=mux.home / "typed")
    mux.env["STAND_IN_PASTE_SECONDS"] = "0.12"
    mux.env["STAND_IN_DEAF_SECONDS"] = "0.25"
    mux("start-server", ";", "set", "-g", "exit-empty", "off")
    mux.api("workspace.create", label="one")
    return mux


@pytest.fixture
def line(herd):
    lines = []
    yield lambda *method, **params: lines.append(Line(herd, *method, **params)) or lines[-1]
    for each in lines:
        each.close()


@pytest.fixture
def agent(herd):
    """The stand-in, named `a`, in a tab that has no focus. Gives what has been typed at it."""
    herd("new-window", "-d", *stand_in_agent.command(log=herd.home / "typed"))
    herd.wait_for_format("#{agent_state} #{agent_guessed}", "idle 0", "w1:p2")
    herd.api("agent.rename", target="w1:p2", name="a")
    (herd.home / "typed").touch()
    return lambda: (herd.home / "typed").read_bytes().decode()


@pytest.fixture
def refusal(herd):
    def code_of(method, **params):
        with pytest.raises(CodedError) as raised:
            herd.api(method, **params)
        return raised.value.code

    return code_of
