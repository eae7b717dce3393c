"""screens/ holds what real agents showed with a scripted model. The states are model-labelled."""

import re
from itertools import islice
from pathlib import Path

import pytest

from compat.agents.detection import bundled_library
from herdrmux.agents.answers import read_draft, read_question
from herdrmux.agents.conversation_screen import above_dialog, above_prompt_box, unwrapped
from herdrmux.agents.detection.reading import read_state
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.manifests.reader import check_patterns
from herdrmux.agents.typing.answering import Answer, give
from herdrmux.agents.typing.machine import ENTER, Press, TypingMachine
from herdrmux.agents.typing.sight import Sight
from herdrmux.client.panels.views.dialog import split_dialog
from herdrmux.terminal.emulator import Emulator

LIBRARY = bundled_library()
SCREENS = {
    (path.stem, moment): (state, screen)
    for path in sorted(Path(__file__).with_name("screens").glob("*.txt"))
    for state, moment, screen in re.findall(
        r"(?ms)^=== (\w+): (.*?)\n(.*?)(?=^=== |\Z)", path.read_text()
    )
}
RULE = "─" * 30
PROSE = """Do you want to proceed? Yes or no?
Run this command? It needs your approval, so allow or deny it.
I was working, and thinking."""
# Put together from descriptions of the agents, as their rules were: a dialog, and a turn.
DESCRIBED = {
    "agy": ("Requesting permission for: ls\nDo you want to proceed?\n> 1. Yes", "⣷ Generating"),
    "amp": ("Run this command?\n▸ Approve\n  Deny with feedback", "╰─ Streaming ─╯"),
    "cursor": ("Run this command?\n→ Run (once) (y)\n  Skip (esc or n)", "⬢ Generating"),
    "devin": ("❭ 1 Approve once\n↑↓ select · ↵ confirm · esc cancel", "Guide Devin while it works"),
    "droid": ("> Yes, allow\n↑↓ to navigate, Enter to select, Esc to cancel", "⠋ (ESC to stop)"),
    "kiro": ("shell requires approval\n❯ Yes, single permission\nesc to close", "Kiro is working"),
    "letta": (
        "Run this command?\n❯ 1. Yes\nEnter to select · Esc to cancel",
        f"Ada is thinking… (esc to interrupt)\n{RULE}\n›\n{RULE}",
    ),
    "maki": ("Permission required\ny allow  n deny", "⠋ [BUILD]"),
    "muse": ("❯ Allow once\n  Allow for this session", "◆ Working (3s · esc to interrupt)\n❯"),
    "qodercli": ("Waiting for user confirmation\n● 1. Allow once", "⠋ Busy (esc to cancel, 2s)"),
}

# The keys that approve once and that deny, where they are not Enter and Escape.
DECISIONS = {
    "cline": (("y",), ("n",)),
    "grok": (("2",), ("C-c",)),
    "hermes": (("1",), ("4",)),
    "kimi": (("1",), ("Escape",)),
    "mastracode": (("y",), ("n",)),
}


def state_of(kind, screen, **declared):
    evidence = Evidence(Evidence.of_text(screen).lines, **declared)
    return read_state(LIBRARY.find(kind), evidence).observation


def question_at(kind, moment):
    return read_question(LIBRARY.find(kind), Evidence.of_text(SCREENS[kind, moment][1]))


def test_every_agent_has_a_sound_manifest_and_is_tested():
    assert LIBRARY.selection.problems == []
    for manifest in LIBRARY:
        check_patterns(manifest)
    with_rules = {manifest.id for manifest in LIBRARY if manifest.rules}
    assert with_rules == {*DESCRIBED, *(kind for kind, _ in SCREENS)}
    assert len(list(LIBRARY)) == 24


@pytest.mark.parametrize(("kind", "moment"), SCREENS)
def test_real_screens(kind, moment):
    expected, screen = SCREENS[kind, moment]
    seen = state_of(kind, screen)
    assert (seen.state, seen.guessed) == (expected, False)
    assert (question_at(kind, moment) is not None) == (expected == "blocked")


@pytest.mark.parametrize("kind", sorted({kind for kind, _ in SCREENS}))
def test_real_dialogs_can_be_answered(kind):
    approval = question_at(kind, "command approval")
    assert (approval.approve, approval.deny) == DECISIONS.get(kind, (("Enter",), ("Escape",)))
    assert re.search("touch|rm-rf", approval.wording)
    question = question_at(kind, "question")
    assert [option.label for option in question.options[:2]] in (["Green", "Blue"], ["Red", "Blue"])
    assert question.options[1].keys in (("Down", "Enter"), ("2",))
    assert question.approve == ()


def test_approving_never_picks_a_standing_permission():
    question = question_at("grok", "edit approval")
    assert (question.options[question.approving].label, question.approve) == ("Yes", ("3",))


@pytest.mark.parametrize("width", range(23, 60, 3))
def test_a_standing_permission_is_known_when_cut_short(width):
    lines = [line[:width] for line in SCREENS["grok", "edit approval"][1].split("\n")]
    assert read_question(LIBRARY.find("grok"), Evidence(lines)).approve == ("3",)


def test_an_option_may_have_a_letter_for_its_key():
    assert question_at("grok", "question").options[2].keys == ("z",)


def test_a_reply_that_hides_the_only_sign_of_a_turn_is_not_taken_for_its_end():
    screen = SCREENS["cline", "streaming"][1].partition("hands the record")[2]
    assert state_of("cline", screen).state == "unknown"


def test_a_prompt_that_mastra_code_has_not_begun_is_not_taken_for_a_finished_turn():
    screen = SCREENS["mastracode", "an API error"][1]
    assert state_of("mastracode", re.sub(" Error: .*", "", screen)).state == "unknown"


def test_a_refusal_is_confirmed_only_in_the_dialog_that_is_for_that():
    def sight(moment):
        return Sight(0, question=question_at("kilo", moment))

    for following, moves in (("a refusal's reason", [ENTER, None]), ("question", [])):
        machine = TypingMachine(asking := sight("command approval"))
        script = give(machine, asking.question, Answer("deny"))
        assert next(filter(None, script)) == Press("Escape")
        machine.sight = sight(following)
        assert list(islice(script, 2)) == moves
    assert question_at("kilo", "a refusal's reason").approve == ()


@pytest.mark.parametrize("sign", ["⚠\ufe0f ", "⚠", "?", "✎", "⚕"])
def test_a_message_between_two_rules_is_not_the_input_line_of_hermes(sign):
    half_printed = f"{RULE}\n● fail\n{RULE}\n{sign} API call failed\n{RULE}\n● next"
    assert state_of("hermes", half_printed).state is None


@pytest.mark.parametrize(("kind", "moment"), [key for key in SCREENS if key[1] == "a draft"])
def test_real_drafts(kind, moment):
    emulator = Emulator(80, 24)
    emulator.feed(SCREENS[kind, moment][1].replace("\n", "\r\n").encode())
    assert read_draft(LIBRARY.find(kind), emulator.screen) == "long"


@pytest.mark.parametrize("kind", DESCRIBED)
def test_described_screens(kind):
    dialog, turn = DESCRIBED[kind]
    assert state_of(kind, f"{PROSE}\n{dialog}").state == "blocked"
    assert turn is None or state_of(kind, f"{PROSE}\n{turn}").state == "working"
    assert not state_of(kind, PROSE).state.is_busy
    assert not state_of(kind, dialog + "\nmore of the reply" * 24 + "\n╹▀▀").state.is_busy


@pytest.mark.parametrize(
    ("kind", "declared", "expected"),
    [
        ("claude", {"title": "✳ Claude Code"}, "idle"),
        ("claude", {"title": "◐ Claude Code"}, "working"),
        ("qwen", {"title": "✳\ufe0e Qwen"}, "blocked"),
        ("codex", {}, "unknown"),
        ("codex", {"title": "[ . ] Action Required | demo"}, "blocked"),
        ("copilot", {"progress": "4;3"}, "working"),
        ("letta", {"progress": "4;3"}, "blocked"),
        ("grok", {"title": "demo - grok"}, "idle"),
        ("hermes", {"title": "⚠\ufe0f demo"}, "blocked"),
    ],
)
def test_titles_and_progress(kind, declared, expected):
    assert state_of(kind, "", **declared).state == expected


def test_background_work_is_not_the_end_of_a_turn():
    screen = f"✻ Waiting for 2 background agents to finish\n\n{RULE}\n❯\n{RULE}"
    assert state_of("claude", screen, status="state=done").state == "working"


def test_a_codex_menu_with_no_key_hints_is_a_dialog_and_a_numbered_draft_is_not():
    menu = "  1. Run without daemon this time\n  2. Restart with these settings\n› 3. Cancel"
    assert state_of("codex", f"  Background server has other settings\n{menu}").state == "blocked"
    assert state_of("codex", "› 1. Fix it\n  2. Test it\n\n  mock · ~/demo").state == "idle"


def test_an_answered_dialog_that_is_still_on_show_does_not_block():
    screen = SCREENS["claude", "command approval"][1] + f"\n● Done.\n{RULE}\n❯\n{RULE}"
    assert state_of("claude", screen).state == "idle"


@pytest.mark.parametrize(
    "menu",
    [
        "Select login method:\n\n ❯ 1. Subscription\n   2. Console account",
        f"{RULE}\n Resume session\n ❯ Fix the parser\n\n Type to search · Esc to cancel",
    ],
)
def test_a_menu_at_the_start_blocks(menu):
    assert state_of("claude", menu).state == "blocked"


def test_a_spinner_at_the_start_is_no_turn():
    assert state_of("copilot", "╻▄▄\n┃\n╹▀▀\n ● Loading: 2 skills").state is None


@pytest.mark.parametrize(
    ("typed", "draft"), [("", ""), ("fix it", "fix it"), ("\x1b7\x1b[2mTry this\x1b[m\x1b8", "")]
)
def test_a_suggestion_is_no_draft(typed, draft):
    emulator = Emulator(40, 5)
    emulator.feed(f"{RULE}\r\n\r\n{RULE}\x1b[2H❯ {typed}".encode())
    assert read_draft(LIBRARY.find("claude"), emulator.screen) == draft


@pytest.mark.parametrize(("look", "draft"), [("3;90", ""), ("97", "fix it")])
def test_a_suggestion_in_a_frame_is_no_draft(look, draft):
    emulator = Emulator(40, 5)
    emulator.feed(f"╭{RULE}╮\r\n│ ❯ \x1b7\x1b[{look}mfix it\x1b[m  │\r\n╰{RULE}╯\x1b8".encode())
    assert read_draft(LIBRARY.find("grok"), emulator.screen) == draft


@pytest.mark.parametrize("moment", ["streaming, with a draft", "a reply that quotes dialogs"])
def test_a_wiped_input_line_changes_nothing(moment):
    screen = SCREENS["hermes", moment][1].partition(" ⚕ mock")[0]
    assert state_of("hermes", screen).state is None


@pytest.mark.parametrize("kind", ["codex", "copilot"])
def test_a_draft_between_rules_is_read(kind):
    emulator = Emulator(80, 10)
    emulator.feed(SCREENS[kind, "a draft, with unknown colours"][1].replace("\n", "\r\n").encode())
    assert read_draft(LIBRARY.find(kind), emulator.screen) == "slow"


def squeezed(texts):
    return "".join("".join(texts).split())


@pytest.mark.parametrize("key", [key for key in SCREENS if SCREENS[key][0] in ("idle", "working")])
def test_a_preview_leaves_out_the_prompt_box_and_the_footer(key):
    manifest, evidence = LIBRARY.find(key[0]), Evidence.of_text(SCREENS[key][1])
    shown = above_prompt_box(manifest, evidence)
    assert len([*filter(str.strip, evidence.lines[len(shown) :])]) in range(1, 11)
    last = "".join([*filter(str.strip, shown)][-1:])
    assert not re.search(r"for shortcuts|/effort|focus-events|⎇|▣|└ Tip|esc to cancel[,)]", last)
    assert not re.search(r"Ask Codex|Type your message|ctrl\+p|manual mode", "\n".join(shown))
    assert ("All done." in "".join(shown)) == ("All done." in SCREENS[key][1])


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        ("claude", f"✻ Shimmying…\n{'◐ medium · /effort':>78}"),
        ("claude", "· Shimmying… (0s · ↓ 1 tokens)\n  ⎿ \xa0Tip: Start small"),
        ("qwen", "  . Resolving dependencies... (1s · ↓ 19 tokens · esc to\n    cancel)"),
    ],
)
def test_a_preview_leaves_out_status_lines_but_not_their_like_in_an_answer(kind, status):
    screen = f"{status}\n  The answer.\n\n{status}\n{RULE}\n>\n{RULE}\n  footer"
    shown = above_prompt_box(LIBRARY.find(kind), Evidence.of_text(screen))
    assert "\n".join(shown).rstrip() == f"{status}\n  The answer."


def test_a_preview_leaves_out_a_panel_beside_the_conversation():
    rows = [("     All done.", "Context"), ("", "120 tokens"), ("  ┃", ""), ("  ┃  Build", "/shop")]
    screen = [(left.ljust(64) + right).rstrip() for left, right in rows] + [f"  ╹{'▀' * 57}"]
    shown = above_prompt_box(LIBRARY.find("opencode"), Evidence.of_text("\n".join(screen)))
    assert "".join(shown).strip() == "All done."


def test_only_prose_that_met_the_edge_is_joined():
    full, joined = "● It reads each line, and then", "● It reads each line, and then goes on."
    assert unwrapped([full, "  goes on.", "  Next."], 32) == [joined, "  Next."]
    assert unwrapped([full, "  goes on."], 80) == [full, "  goes on."]
    for other in ("", "  - an item", "  12 + code", "  a    table", "│ a frame │"):
        assert unwrapped([full, other], 32) == [full, other]


@pytest.mark.parametrize(
    "key", [key for key in SCREENS if key[1] in ("question", "command approval")]
)
def test_the_inbox_keeps_all_of_a_dialog_but_its_key_hints(key):
    question = question_at(*key)
    labels = [option.label for option in question.options]
    dialog = split_dialog(question.lines, labels)
    assert [option.label for option in dialog.options] == list(filter(None, labels))
    words = (line for line in question.lines[: question.options_start] if re.search(r"\w", line))
    assert all(line in dialog.question for line in words)
    shown = squeezed([*dialog.question, *(option.note for option in dialog.options)])
    assert shown.count("Gowith") == squeezed(question.lines).count("Gowith")
    assert not labels or not re.search("(?i)esctocancel", shown)


@pytest.mark.parametrize("kind", ["claude", "codex", "gemini", "opencode", "qwen"])
def test_what_led_up_to_a_question_is_told_from_it(kind):
    screen = SCREENS[kind, "command approval"][1]
    evidence = Evidence.of_text(f"I will make the marker.\n\n{screen}")
    above = above_dialog(evidence, question_at(kind, "command approval").lines)
    assert above[0] == "I will make the marker." and not re.search("Yes|Allow once", "".join(above))
