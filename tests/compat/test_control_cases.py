import pytest

from compat.harness import HERDRMUX
from compat.recorded import commands, control

CASES = [
    pytest.param(name, steps, id=f"{path.stem}: {name}")
    for path in sorted(control.CASES.glob("*.txt"))
    for name, steps in commands.read_cases(path).items()
]


@pytest.mark.parametrize(("name", "steps"), CASES)
def test_prints_what_tmux_did(name, steps):
    ours = control.play(steps, HERDRMUX)
    assert commands.render(name, ours) == commands.render(name, steps)


@pytest.mark.real_start
@pytest.mark.parametrize("file", ["blocks"])
def test_the_first_case_holds_through_the_real_launcher(file):
    cases = commands.read_cases(control.CASES / f"{file}.txt")
    test_prints_what_tmux_did(*next(iter(cases.items())))
