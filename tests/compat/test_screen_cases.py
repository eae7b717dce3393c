import pytest

from compat import screens, transcripts
from compat.harness import HERDRMUX

CASES = [
    pytest.param(name, steps, id=f"{path.stem}: {name}")
    for path in sorted(screens.CASES.glob("*.txt"))
    for name, steps in transcripts.read_cases(path).items()
]


@pytest.mark.parametrize(("name", "steps"), CASES)
def test_shows_what_tmux_showed(name, steps):
    ours = screens.play(steps, HERDRMUX)
    assert transcripts.render(name, ours) == transcripts.render(name, steps)
