import pytest

from compat.harness import HERDRMUX
from compat.recorded import commands

CASES = [
    pytest.param(name, steps, id=f"{path.stem}: {name}")
    for path in sorted(commands.CASES.glob("*.txt"))
    for name, steps in commands.read_cases(path).items()
]


@pytest.mark.parametrize(("name", "steps"), CASES)
def test_answers_as_tmux_did(name, steps):
    ours = commands.play(steps, HERDRMUX)
    assert commands.render(name, ours) == commands.render(name, steps)
