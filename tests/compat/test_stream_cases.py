import pytest

from compat.harness import Server
from compat.recorded import commands, streams

CASES = [
    pytest.param(name, steps, id=f"{path.stem}: {name}")
    for path in sorted(streams.CASES.glob("*.txt"))
    for name, steps in commands.read_cases(path).items()
]


@pytest.fixture(scope="module")
def server():
    with Server() as shared:
        yield shared


@pytest.mark.parametrize(("name", "steps"), CASES)
def test_emulates_as_tmux_did(name, steps, server):
    assert commands.render(name, streams.play(steps, server)) == commands.render(name, steps)
