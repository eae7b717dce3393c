import pytest

from compat.harness import HERDRMUX
from compat.recorded import commands, screens

CASES = [
    pytest.param(name, steps, id=f"{path.stem}: {name}")
    for path in sorted(screens.CASES.glob("*.txt"))
    for name, steps in commands.read_cases(path).items()
]


@pytest.mark.parametrize(("name", "steps"), CASES)
def test_shows_what_tmux_showed(name, steps):
    ours = screens.play(steps, HERDRMUX)
    assert commands.render(name, ours) == commands.render(name, steps)
