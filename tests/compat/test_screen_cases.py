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


@pytest.mark.real_start
@pytest.mark.parametrize("file", ["prefix_keys"])
def test_the_first_case_holds_through_the_real_launcher(file):
    cases = commands.read_cases(screens.CASES / f"{file}.txt")
    test_shows_what_tmux_showed(*next(iter(cases.items())))


@pytest.mark.parametrize(
    ("binding", "is_unchanged"),
    [("set -g @unseen 1", True), ("rename-window two", False), ("clock-mode", False)],
)
def test_a_step_that_expects_no_change_fails_if_its_key_changes_the_screen(
    binding, is_unchanged, monkeypatch
):
    before = [">", "> {fg=black,bg=green}[0] 0:one*     right", "? cursor (0, 0)"]
    lines = ["t 20x2", f"c bind -n F1 {binding}", "s", "K F1", "s"]
    steps = [commands.Step(line, before if line == "s" else []) for line in lines]
    type_keys = screens._type_keys

    def type_and_lose_patience(*arguments, **options):
        monkeypatch.setattr(screens, "_CHANGE_SECONDS", 0)
        type_keys(*arguments, **options)

    monkeypatch.setattr(screens, "_type_keys", type_and_lose_patience)
    *_, first, _, second = screens.play(steps, HERDRMUX)
    assert first.answer == before
    assert (second.answer == before) is is_unchanged
