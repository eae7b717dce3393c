"""How the inbox and the sidebar read, at each size."""

import re

import pytest

from herdrmux.client.panels.drawing import PanelCanvas
from herdrmux.client.panels.lines import line_width, wrapped
from herdrmux.client.panels.sidebar import sidebar_items
from herdrmux.client.panels.views.keys import KEYS
from herdrmux.client.panels.wording import MARKS, badge
from herdrmux.terminal.colours import DEFAULT, to_16
from herdrmux.terminal.width import text_width
from herdrmux.wire.roster import CONDITIONS, TaskEntry

PHONE, USUAL, WIDE = (45, 29), (80, 23), (200, 49)
COMMAND = "rm -rf build && make release TARGET=a-rather-long-name-of-a-target JOBS=8"
OPTIONS = ["Yes", "Yes, and don't ask again for make commands in this project", "No"]
DIALOG = ["Bash command", "", f"  {COMMAND}", "", "Do you want to proceed?", "❯ 1. Yes"]
DIALOG += [f"  2. {OPTIONS[1]}", "  3. No", "", "Esc to cancel · Tab to amend"]


def squeezed(text):
    return "".join(text.split())


@pytest.fixture
def team(scene):
    scene.agent("migrate", "blocked", summary="make release", prompt="Add invoices")
    scene.agent("docs", "done", condition="failed", summary="API Error: 529", prompt="Write docs")
    scene.agent("flaky", "working", prompt="Fix test_retries", added=12, removed=3, context=38_200)
    scene.agent("cart", "working", prompt="日本語のカート" * 20, context=50_000, window=200_000)
    scene.agent("", "idle", directory="~/src/a/very/deep/folder/that/goes/on/and/on/shop")
    scene.show(DIALOG, OPTIONS)
    return scene


@pytest.mark.parametrize("size", [PHONE, USUAL, WIDE])
def test_a_row_has_the_question_the_error_or_the_task_and_then_figures(team, size):
    team.size = size
    assert all(words in team.text for words in ("make release", "API Error: 529", "Fix test_retr"))
    assert "Write docs" not in team.text
    assert re.search(r"\+12 -3 +38k +7m", team.line_with("flaky"))
    assert re.search(r"25% +6m", team.line_with("cart"))


def test_places_that_repeat_the_name_give_way(scene):
    scene.agent("login", place="login:0", directory="~/src/login", branch="fix/login")
    scene.agent("api", place="shop:1", directory="~/src/shop", branch="main")
    scene.size = WIDE
    listed = "\n".join(line[:90] for line in scene.lines)
    assert listed.count("login") == 1 and "shop:1 · main" in listed


def test_what_every_row_would_say_is_left_to_the_preview(scene):
    for name in ("red", "blue"):
        scene.agent(name, "done", branch=name)
    scene.agent("green", kind="task")
    tasks = [TaskEntry(n, name, "paint") for n, name in enumerate(("red", "blue", "green"), 1)]
    scene.set(scene.feed.roster._replace(tasks=tasks))
    assert not re.search(r"\(claude|\(task|paint|· red", scene.text)
    assert "claude in work:1" in scene.text
    scene.agent("notes", kind="codex")
    assert re.search(r"red \(claude\).*\n.* paint", scene.text)


def test_a_frame_that_is_too_wide_goes_before_its_words_are_wrapped(scene):
    scene.agent("red")
    scene.size = PHONE
    scene.show([f"┌{'─' * 70}┐", f"│ {'Qwen Code':<68} │", f"│{'':70}│", f"└{'─' * 70}┘"])
    at = [line.strip() for line in scene.lines].index("Qwen Code")
    assert [line[:2] for line in scene.lines[at - 1 : at + 4]] == ["┌─", "Qw", "  ", "└─", "  "]


def test_a_conflict_comes_before_the_task_but_not_before_a_question(scene):
    scene.agent("red", "blocked", summary="rm a.txt")
    scene.agent("blue", "done", prompt="Paint it")
    tasks = [
        TaskEntry(n, name, "shop", 5, 1, f"conflicts {n}") for n, name in ((1, "red"), (2, "blue"))
    ]
    scene.set(scene.feed.roster._replace(tasks=tasks))
    listed = "\n".join(scene.lines[:5])
    assert "rm a.txt" in listed and "conflicts 2" in listed and "conflicts 1" not in listed
    assert "conflicts 1" in scene.text and "+5 -1" in scene.line_with("blue")


def test_a_wide_screen_has_the_preview_beside_the_list_with_whole_paths(team):
    team.size, team.feed.lead_up = WIDE, ["I will build the release now."]
    assert re.search("Inbox .*┬─ migrate asks", team.lines[0]) and "┴" in team.lines[-3]
    assert team.line_with(COMMAND).index(COMMAND) > 90
    assert team.text.index("I will build") < team.text.index("Bash command")
    team.press("G")
    assert "~/src/a/very/deep/folder/that/goes/on/and/on/shop" in team.text


@pytest.mark.usefixtures("no_reading_time")
def test_on_a_phone_the_list_the_question_and_its_answers_are_whole_and_take_taps(team):
    team.size = PHONE
    for words in ("migrate", "docs", "flaky", "cart", "claude", COMMAND, *OPTIONS):
        assert squeezed(words) in squeezed(team.text)
    assert "Tab to amend" not in team.text
    for text, answer in (("in this project", ("choose", 1)), ("deny", ("deny", None))):
        team.tap(text)
        assert team.asked("answer")[-1] == (1, "ticket", *answer)
        team.inbox.handle(team.feed, "answered", [1, "It was refused."])
    team.tap("Fix test_retries")
    assert team.inbox.selected.name == "flaky" and not team.left
    team.tap("flaky")
    assert [each.name for each in team.left] == ["flaky"]


def test_a_long_question_takes_room_from_the_list_and_scrolls_above_its_answers(team):
    team.size = PHONE
    team.show([f"line {n};" for n in range(60)] + DIALOG[4:], OPTIONS, "another")
    assert "1/5" in team.lines[0] and "line 59;" in team.text and "line 0;" not in team.text
    while "more: PgUp" in team.text:
        team.tap("more: PgUp")
    assert "line 0;" in team.text and " 3  No" in team.text


@pytest.mark.parametrize("size", [PHONE, USUAL, WIDE])
def test_the_question_mark_shows_every_key(team, size):
    team.size = size
    team.tap("? keys")
    assert all(words in team.text for keys in KEYS.values() for _, words in keys)
    team.tap("restart it")
    assert "Restart migrate?" in team.text


@pytest.mark.parametrize("keys", ["", "?", "R", "r", "/", "h", "ff", "/zzz", "d"])
def test_every_screen_fills_every_size_exactly(team, keys):
    team.machine("far").stale = "ssh: no route\x1b[2J to host " * 9
    team.press(*keys)
    for width in (12, 20, 45, 63, 64, 80, 139, 140, 300):
        for height in (7, 8, 11, 16, 29, 60):
            team.size = width, height
            assert list(map(line_width, team.page.lines)) == [width] * height, team.text
            assert "\x1b" not in team.text


@pytest.mark.parametrize("text", [COMMAND, "  " + "x" * 70, "日本語 " * 20, "a  b" * 30])
def test_wrapping_loses_nothing(text):
    for width in (2, 9, 41):
        lines = wrapped(text, width)
        assert squeezed("".join(lines)) == squeezed(text)
        assert max(map(text_width, lines)) <= width


def test_wrapped_lines_hang_from_a_bullet():
    assert wrapped(" ● one two three four", 14) == [" ● one two", "   three four"]


def test_nothing_is_told_by_colour_alone_or_lost_on_a_light_or_dark_background(team):
    assert len({MARKS[state] for state in (*CONDITIONS, "stale")}) == len(CONDITIONS) + 1
    assert "▸" in team.line_with("migrate") and "✗ failed" in team.line_with("docs")
    for state in CONDITIONS:
        team.agent(state, "done", condition=state, added=1)
    team.size = WIDE
    working, blocked = (
        PanelCanvas().draw([[badge(s)]])[0].row[0].style for s in ("working", "blocked")
    )
    assert to_16(working.bg) != to_16(blocked.bg)
    styles = {run.style for strip in PanelCanvas().draw(team.page.lines) for run in strip.row}
    for style in styles:
        ink, paper = to_16(style.fg), to_16(style.bg)
        if paper == DEFAULT:
            assert ink not in (0, 4, 7, 90, 97)  # black, dark blue, white and the greys
        else:
            assert ink != DEFAULT and ink % 90 != paper % 90


def test_another_machines_agent_is_named_with_its_machine(scene):
    far = scene.machine("far")
    scene.agent("build", "working", feed=far)
    assert "far: build" in scene.text and "on far" in scene.text
    far.stale = "timed out"
    assert "~ stale" in scene.line_with("far: build") and "far is stale: timed out" in scene.text


def test_the_sidebar_groups_tasks_under_their_repository_and_draws_tokens(scene):
    for name in ("notes", "red", "guide", "blue"):
        scene.agent(name, tokens="port=5173\nci=ok" * (name == "red"))
    tasks = [TaskEntry(2, "red", "shop", 5, 1, "conflicts with blue: a.txt")]
    tasks += [
        TaskEntry(3, "guide", "docs"),
        TaskEntry(4, "blue", "shop"),
        TaskEntry(5, "old", "shop"),
    ]
    sessions = list(enumerate(("home", "red", "guide", "blue", "old"), 1))
    facts = {"sessions": sessions, "tasks": tasks, "session_tokens": [(1, "jira=SHOP-7")]}
    scene.set(scene.feed.roster._replace(listed=[1, 2, 3, 4], **facts))
    items = sidebar_items(scene.feeds, scene.feed, 27, 10_000)
    shown = [
        (" ".join("".join(p.text for p in line).split()), spot) for line, spot in items if line
    ]
    assert [(text, spot and spot[1:]) for text, spot in shown] == [
        ("home", (1, None)),
        ("jira: SHOP-7", (1, None)),
        ("○ notes idle 9m", (1, 1)),
        ("docs tasks", None),
        ("○ guide idle 7m", (3, 3)),
        ("shop tasks", None),
        ("○ red idle 8m", (2, 2)),
        ("+5 -1 conflict", (2, 2)),
        ("port: 5173 · ci: ok", (2, 2)),
        ("○ blue idle 6m", (4, 4)),
        ("old", (5, None)),
    ]
