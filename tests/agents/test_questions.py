"""Dialogs by their shape, and their options."""

import pytest

from herdrmux.agents.answers import read_question
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.typing.answering import write_in_of
from herdrmux.terminal.emulator import Emulator
from tests.agents.test_bundled_manifests import LIBRARY, RULE, question_at, state_of

MENU = "Where to?\n{0} 1. Staging\n  2. Live\n\nEnter to select"


def framed(text, side):
    return "\n".join(side + line for line in text.split("\n"))


@pytest.mark.parametrize(
    ("kind", "screen"),
    [
        ("claude", f"{RULE}\n{MENU.format('❯')}"),
        ("claude", f"{RULE}\n ❯ 1. Staging\n   2. Live"),
        ("codex", MENU.format("›")),
        ("gemini", f"╭{RULE}╮\n{framed(MENU.format('●'), '│ ')}\n╰{RULE}╯"),
        ("qwen", framed(MENU.format("›"), "  ")),
        ("pi", f"{RULE}\n{framed(MENU.format('→'), ' ')}\n{RULE}\n/tmp/demo"),
        ("copilot", f"╭{RULE}╮\n{framed(MENU.format('❯'), '│ ')}\n╰{RULE}╯"),
        ("opencode", framed(MENU.format(" ").replace("Enter to", "enter") + "\n", "  ┃  ")),
    ],
)
def test_a_menu_with_no_word_of_escape_is_a_dialog(kind, screen):
    question = read_question(LIBRARY.find(kind), Evidence.of_text(screen))
    assert [option.label for option in question.options] == ["Staging", "Live"]


@pytest.mark.parametrize(
    ("kind", "screen"),
    [
        ("claude", f"{RULE}\n❯ 1. Staging\n  2. Live\n  Enter to select\n{RULE}\n  ? for help"),
        ("codex", "› 1. Staging\n  2. Live\n  Enter to select\n\n  mock default · /tmp/demo"),
    ],
)
def test_a_draft_in_the_shape_of_a_menu_is_none(kind, screen):
    assert state_of(kind, screen).state == "idle"


@pytest.mark.parametrize(
    ("kind", "moment", "index", "label"),
    [
        (
            "claude",
            "command approval",
            1,
            "Yes, and always allow access to /tmp/demo from this project",
        ),
        ("claude", "question", 2, "Both, behind a flag"),
        ("codex", "command approval", 2, "No, and tell Codex what to do differently (esc)"),
        ("codex", "question", 2, "Both, behind a flag"),
        (
            "copilot",
            "command approval",
            2,
            "No, and tell Copilot what to do differently (Esc to stop)",
        ),
    ],
)
def test_an_option_that_wraps_is_read_whole_without_its_description(kind, moment, index, label):
    assert question_at(kind, moment).options[index].label == label


@pytest.mark.parametrize("kind", ["copilot", "pi", "opencode", "gemini", "qwen"])
def test_the_option_for_ones_own_words_is_found(kind):
    question = question_at(kind, "own words")
    assert (write_in_of(question), question.is_field_shut) == (2, False)


@pytest.mark.parametrize("kind", ["pi", "opencode"])
def test_a_field_may_have_to_be_opened(kind):
    assert question_at(kind, "question").is_field_shut


def test_a_list_that_has_scrolled_keeps_its_numbers():
    screen = f"╭{RULE}\n│ Which?\n│ ▲\n│   2. Blue\n│ ● 3. Enter a custom value\n╰{RULE}"
    question = read_question(LIBRARY.find("gemini"), Evidence.of_text(screen))
    assert [option.keys for option in question.options] == [(), ("Up", "Enter"), ("Enter",)]


def test_approving_goes_back_from_a_button_that_allows_more():
    emulator = Emulator(60, 5)
    buttons = "Allow once  \x1b[7mAllow always\x1b[m  Reject"
    emulator.feed(f"┃  △ Permission required\r\n┃  {buttons}\r\n┃".encode())
    screen = emulator.screen
    question = read_question(LIBRARY.find("opencode"), Evidence.of(screen), screen)
    assert (question.approving, question.approve) == (0, ("Left", "Enter"))


@pytest.mark.parametrize("kind", ["opencode", "kilo"])
@pytest.mark.parametrize(
    "dialog",
    [
        "△ Permission required\r\n┃  Allow once  Allow always  Reject",
        "△ Permission required\r\n┃  Allow once\r\n┃  \x1b[7mAllow always\x1b[m  Reject",
        "△ Always allow\r\n┃  \x1b[7mConfirm\x1b[m  Cancel",
    ],
    ids=["no colours", "wrapped", "other buttons"],
)
def test_a_button_that_is_not_seen_to_be_selected_is_not_pressed(kind, dialog):
    emulator = Emulator(60, 5)
    emulator.feed(f"┃  {dialog}\r\n┃".encode())
    screen = emulator.screen
    question = read_question(LIBRARY.find(kind), Evidence.of(screen), screen)
    assert (question.approve, question.deny) == ((), ("Escape",))


@pytest.mark.parametrize(
    "more",
    [
        "Yes, and auto-accept edits",
        "Yes, automatically accept edits",
        "Yes, and use auto mode",
        "Yes, clear context and bypass permissions",
        "Yes, and remember this folder",
        "Accept plan and build on autopilot",
    ],
)
def test_approving_passes_over_a_yes_that_also_ends_later_questions(more):
    def approving(*labels):
        rows = [f" {'❯' if n == 1 else ' '} {n}. {each}" for n, each in enumerate(labels, 1)]
        screen = "\n".join(("─" * 80, " Would you like to proceed?", *rows))
        question = read_question(LIBRARY.find("claude"), Evidence.of_text(screen))
        return question.approving, question.approve

    assert approving(more, "Yes, manually approve edits", "No") == (1, ("Down", "Enter"))
    assert approving(more, "No") == (None, ())
