"""Each expected value is what tmux 3.6a made of `-t` in the same sessions."""

import pytest

from compat.harness.worlds import two_sessions
from herdrmux.model.targets.syntax import TargetError, TargetFinder, TargetKind
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext

FOUND = [
    ("work:", "work:0.2"),
    ("web:", "web:0.0"),
    ("wo:", "work:0.2"),
    ("=work:", "work:0.2"),
    ("$1:", "web:0.0"),
    ("work:1", "work:1.0"),
    ("work:logs", "work:1.0"),
    ("work:log", "work:1.0"),
    ("work:l*s", "work:1.0"),
    ("work:^", "work:0.2"),
    ("work:$", "work:5.0"),
    ("work:+", "work:1.0"),
    ("work:-", "work:5.0"),
    ("work:+2", "work:5.0"),
    ("work:{end}", "work:5.0"),
    ("@2", "work:5.0"),
    ("%1", "work:0.1"),
    ("work:0.0", "work:0.0"),
    ("work:0.+", "work:0.0"),
    ("work:0.-", "work:0.1"),
    ("work:0.!", "work:0.1"),
    ("work:0.{left}", "work:0.0"),
    ("work:0.{top-right}", "work:0.1"),
    ("work:0.{bottom-right}", "work:0.2"),
    ("work:0.{up-of}", "work:0.1"),
    ("work:0.{left-of}", "work:0.0"),
    ("work:edit.1", "work:0.1"),
    ("work:.1", "work:0.1"),
]
NOT_FOUND = [
    ("=wo:", "can't find session: wo"),
    ("w:", "can't find session: w"),
    ("$9:", "can't find session: $9"),
    ("work:2", "can't find window: 2"),
    ("work:lo", "can't find window: lo"),
    ("work:=log", "can't find window: log"),
    ("work:!", "can't find window: !"),
    ("@9", "can't find window: @9"),
    ("%9", "can't find pane: %9"),
    ("work:0.3", "can't find pane: 3"),
    ("work:1.%0", "can't find pane: %0"),
    ("web:@1", "can't find window: @1"),
    ("nowhere:", "can't find session: nowhere"),
    ("{mouse}", "no mouse target"),
    ("{marked}", "no marked target"),
]


def find_pane(text):
    world = two_sessions()
    current = Target.of_session(world.session_named("web"))
    target = TargetFinder(world, current, TargetKind.PANE).find(text)
    return FormatContext(world).at(target).expand("#S:#I.#P")


@pytest.mark.parametrize(("text", "expected"), FOUND)
def test_finds_the_pane_that_tmux_does(text, expected):
    assert find_pane(text) == expected


@pytest.mark.parametrize(("text", "expected"), NOT_FOUND)
def test_names_the_part_that_is_missing(text, expected):
    with pytest.raises(TargetError) as refusal:
        find_pane(text)
    assert str(refusal.value) == expected
