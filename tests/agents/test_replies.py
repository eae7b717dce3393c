import pytest

from herdrmux.agents.detection.replies import shows_reply

BEFORE = ["❯ fix the failing test, please", "● Fixed.", "", "───", "❯", "───"]


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        (["❯ fix the failing test, please", "● It passes."], True),
        (["❯ fix the failing test, please", "● Fixed."], True),
        (["❯ fix the failing test, please", "● please"], True),
        (["│ > fix the failing test, │", "│ please │", "● It passes."], True),
        (["│ > fix the failing test, │", "│ please │", "╰──╯"], False),
        (["❯ fix the failing test, please"], False),
        (["A new version is out."], False),
        ([], False),
    ],
)
def test_a_reply_is_something_new_below_a_new_echo(added, expected):
    assert shows_reply(BEFORE, [*BEFORE[:3], *added], "fix the failing test, please") is expected
