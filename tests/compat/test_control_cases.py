import pytest

from compat import control, transcripts
from compat.harness import HERDRMUX

CASES = [
    pytest.param(name, steps, id=f"{path.stem}: {name}")
    for path in sorted(control.CASES.glob("*.txt"))
    for name, steps in transcripts.read_cases(path).items()
]


@pytest.mark.parametrize(("name", "steps"), CASES)
def test_prints_what_tmux_did(name, steps):
    ours = control.play(steps, HERDRMUX)
    assert transcripts.render(name, ours) == transcripts.render(name, steps)
