import pytest

from compat import streams, transcripts
from compat.harness import Server

CASES = [
    pytest.param(name, steps, id=f"{path.stem}: {name}")
    for path in sorted(streams.CASES.glob("*.txt"))
    for name, steps in transcripts.read_cases(path).items()
]


@pytest.fixture(scope="module")
def server():
    with Server() as shared:
        yield shared


@pytest.mark.parametrize(("name", "steps"), CASES)
def test_emulates_as_tmux_did(name, steps, server):
    assert transcripts.render(name, streams.play(steps, server)) == transcripts.render(name, steps)
