"""What the inbox's keys send, and when they send nothing."""

import pytest

from herdrmux.wire.history import PastConversation
from herdrmux.wire.roster import ABILITIES, Roster

PAST = PastConversation("claude", "id", "/t.jsonl", "/src/shop", 0, "Add coupons", "a coupon here")


@pytest.fixture
def team(scene):
    scene.agent("migrate", "blocked", summary="make migrate", branch="invoices")
    scene.agent("docs", "done", prompt="Describe the Invoices")
    scene.agent("notes", "done")
    scene.agent("flaky", "working")
    scene.show(["Go on?", "❯ 1. Yes", "  2. No"], ["Yes", "No"])
    return scene


def names(scene):
    return [each.name for each in scene.inbox.listed]


def test_typing_filters_and_answers_nothing(team):
    team.press(*"/invoice", "Space", "y", "BSpace")
    assert names(team) == ["migrate", "docs"]
    team.press(*"done", "Enter")
    assert names(team) == ["docs"] and "/invoice done" in team.lines[0]
    team.press("Escape")
    assert len(names(team)) == 4 and not team.left and not team.asked("answer")
    team.press("Escape")
    assert team.left == ["closed"]


def test_f_goes_round_the_states_and_a_tap_picks_one(team):
    for expected in (["migrate"], ["docs", "notes"], ["flaky"]):
        team.press("f")
        assert names(team) == expected and "only" in team.lines[0]
    team.press("f")
    team.tap("2 done")
    assert names(team) == ["docs", "notes"]


def test_marking_as_seen_goes_on_to_the_next(team):
    team.press("m", "j", "m")
    assert team.asked("act") == [(2, "", "seen")] and team.inbox.selected.name == "notes"
    team.press("M")
    assert [pane for pane, *_ in team.asked("act")[1:]] == [2, 3]


@pytest.mark.parametrize(("key", "verb"), [("i", "interrupt"), ("s", "sleep"), ("R", "restart")])
def test_what_ends_a_process_asks_first(team, key, verb):
    for refusal in ("n", "Enter", "Escape", key):
        team.press(key, refusal)
    assert not (team.asked("act") or team.asked("answer") or team.left)
    team.press(key, "y", "y")  # a key that bounces must not approve its question
    assert team.asked("act") == [(1, "ticket", verb)] and not team.asked("answer")
    team.inbox.handle(team.feed, "acted", [1, verb, "It is busy."])
    assert "It is busy." in team.text


def test_a_confirmation_stays_with_the_agent_that_it_names(team):
    team.press("R")
    team.set(team.feed.roster._replace(agents=team.feed.roster.agents[1:]))
    team.press("y")
    assert team.asked("act") == [(1, "ticket", "restart")]


def test_an_older_server_is_sent_nothing_that_it_would_drop_the_client_for(team):
    team.set(team.feed.roster._replace(abilities=()))
    team.sent.clear()
    team.press("j", "m", "M", "F", "s", "R", "h", "x", "Enter")
    assert team.sent == [("look", None), ("look", 2)] and "too old" in team.text


def test_a_search_asks_each_machine_one_thing_at_a_time_and_resumes_there(scene):
    far = scene.machine("far")
    for feed in scene.feeds:
        scene.set(Roster(abilities=ABILITIES), feed)
    scene.press(*"hcoupon")
    assert scene.asked("far") == [("index",), ("search", "")]
    scene.inbox.handle(far, "indexing", [40])
    scene.inbox.handle(far, "found", ["", "", [PAST]])
    scene.press("Enter")
    assert "indexing: 40%" in scene.text and "nothing was resumed" in scene.text
    assert scene.asked("far")[2:] == [("search", "coupon")]
    scene.inbox.handle(far, "found", ["coupon", "", [PAST]])
    assert "far: Add coupons" in scene.text and "/src/shop on far" in scene.text
    scene.press("Enter", "Enter")
    assert scene.asked("far")[3:] == [("reopen", PAST)]


@pytest.mark.usefixtures("no_reading_time")
def test_an_answer_to_an_agent_that_asks_nothing_is_not_sent(team):
    team.press("G")
    team.show(["Reading the tests"])
    for key in "yn1":
        team.press(key)
        assert "flaky is not asking anything." in team.text
    assert not team.asked("answer")
