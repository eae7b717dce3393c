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


@pytest.mark.real_start
@pytest.mark.parametrize("file", ["buffers", "scripting"])
def test_the_first_case_holds_through_the_real_launcher(file):
    cases = commands.read_cases(commands.CASES / f"{file}.txt")
    test_answers_as_tmux_did(*next(iter(cases.items())))
