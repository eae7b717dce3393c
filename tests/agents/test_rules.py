import base64

import pytest

from compat.agents.detection import bundled_library
from herdrmux.agents.detection.reading import SlowRule, program_status, read_state
from herdrmux.agents.detection.regions import Evidence, Region
from herdrmux.agents.manifests.reader import read_manifest
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.errors import UserError

BOX = "old\n───\nabove\n\n─── label ──\n❯ draft\n──\nfooter"
BLOCKS = "• one\n› sent\n■ two\n  more\n› draft\nfooter"
NO_PROMPT = "› sent\n• reply"


def reading(rules, text="", **declared):
    manifest = read_manifest({"id": "x", "rules": [{"id": "r", **rule} for rule in rules]})
    return read_state(manifest, Evidence(Evidence.of_text(text).lines, **declared)).observation


@pytest.mark.parametrize(
    ("region", "screen", "expected"),
    [
        ("whole_recent", "a  \n\nb\n\n", "a\n\nb\n"),
        ("whole", "a\u2028b", "a\u2028b\n"),
        ("bottom_lines(2)", "a\n\nb", "\nb\n"),
        ("bottom_lines(0)", "a", ""),
        ("bottom_non_empty_lines(2)", "z\na\n\nb", "a\n\nb\n"),
        ("bottom_non_empty_lines(9)", "\na\nb", "a\nb\n"),
        ("top_non_empty_lines(2)", "\na\n\nb\nc", "\na\n\nb\n"),
        ("after_last_horizontal_rule", BOX, "footer\n"),
        ("after_last_horizontal_rule", "a\n── b", "a\n── b\n"),
        ("prompt_box_body", BOX, "❯ draft\n"),
        ("prompt_box_body", "───\n❯", ""),
        ("above_prompt_box", BOX, "old\n───\nabove\n\n"),
        ("last_non_empty_above_prompt_box", BOX, "above"),
        ("last_non_empty_above_prompt_box", "a\nb", "b"),
        ("after_last_prompt_marker", BLOCKS, "footer\n"),
        ("before_current_prompt_marker", BLOCKS, "• one\n› sent\n■ two\n  more\n"),
        ("before_current_prompt_marker", NO_PROMPT, NO_PROMPT + "\n"),
        ("whole_recent_without_current_prompt_marker", BLOCKS, ""),
        ("whole_recent_without_current_prompt_marker", NO_PROMPT, NO_PROMPT + "\n"),
        ("current_prompt_block_marker", BLOCKS, "■ two"),
        ("current_prompt_block_marker", NO_PROMPT, ""),
        ("after_current_prompt_block_marker", BLOCKS, "■ two\n  more\n› draft\nfooter\n"),
        ("from_last(^b)", "b\na\nb\nc", "b\nc\n"),
        ("from_last(^z)", "a", ""),
        ("after_last(^╭) & before_last(^╰) & unframed", "a\n╭\n│ b │\n╰", "  b\n"),
    ],
)
def test_regions(region, screen, expected):
    region = Region(region.split(" & "))
    assert region.text(region.lines(Evidence.of_text(screen))) == expected


@pytest.mark.parametrize(
    ("gate", "holds"),
    [
        ({"contains": ["ALLOW", "deny"]}, True),
        ({"contains": ["allow", "later"]}, False),
        ({"regex": ["allow"]}, False),
        ({"regex": [r"it\?\nDeny"]}, True),
        ({"line_regex": [r"it\?\sDeny"]}, False),
        ({"line_regex": ["^Allow", "^Deny$"]}, True),
        ({"any": [{"contains": ["later"]}, {"contains": ["deny"]}]}, True),
        ({"all": [{"contains": ["later"]}, {"contains": ["deny"]}]}, False),
        ({"contains": ["allow"], "any": []}, True),
        ({"contains": ["allow"], "not": [{"contains": ["deny"]}]}, False),
        ({"contains": ["allow"], "not": [{"not": [{"contains": ["deny"]}]}]}, True),
    ],
)
def test_gates(gate, holds):
    assert (reading([{"state": "blocked", **gate}], "Allow it?\nDeny").state == "blocked") == holds


def test_the_highest_priority_wins_and_then_the_earlier_rule():
    ranked = [("idle", -1), ("working", 5), ("blocked", 5)]
    rules = [{"state": state, "priority": rank, "contains": ["a"]} for state, rank in ranked]
    assert reading(rules, "a").state == "working"


def test_title_and_progress_are_evidence():
    rules = [
        {"state": "blocked", "region": "osc_title", "regex": ["^asks$"]},
        {"state": "working", "region": "osc_progress", "regex": ["^4;3$"]},
    ]
    assert reading(rules, title="asks").state == "blocked"
    assert reading(rules, "asks", progress="4;3").state == "working"


def test_a_rule_may_keep_the_state():
    assert reading([{"skip_state_update": True, "contains": ["pager"]}], "pager").state is None


def test_a_programs_word_comes_first_but_a_dialog_still_blocks():
    rules = [
        {"state": "blocked", "visible_blocker": True, "contains": ["allow?"]},
        {"state": "working", "background": True, "contains": ["1 task"]},
        {"state": "working", "contains": ["spinner"]},
    ]
    assert reading(rules, "spinner", status="state=done").state == "idle"
    assert reading(rules, "allow?", status="state=working").state == "blocked"
    assert reading(rules, "1 task", status="state=done").state == "working"


def test_a_programs_message_is_inert():
    message = base64.b64encode(b"may I\x1b[2J\nrun\x07 it").decode()
    said = program_status(f"state=working:app=job\nstate=blocked:id=a:msg={message}")
    assert said == ("blocked", "job", "may I[2J run it")


def test_a_rule_that_backtracks_for_ever_is_left_out():
    rules = [
        {"id": "slow", "state": "blocked", "regex": ["(a+)+b"]},
        {"id": "quick", "state": "working", "contains": ["a"]},
    ]
    manifest, evidence = read_manifest({"id": "x", "rules": rules}), Evidence(["a" * 80])
    for message in ("rule slow: takes too long$", "so it is left out"):
        with pytest.raises(SlowRule, match=message):
            read_state(manifest, evidence)
    assert read_state(manifest, evidence).rule.id == "quick"


@pytest.mark.parametrize(
    ("pattern", "found", "not_found"),
    [
        (r"^[\x{2800}-\x{28FF}] ", "⠋ a", "a ⠋ "),
        (r"⚠\u{fe0f}?\U{1F511}", "⚠\ufe0f🔑", "⚠ 🔑"),
        (r"^\p{Alphabetic}+\z", "é终", "a1"),
        (r"^\pL\P{L}$", "a1", "ab"),
        (r"\p{Lu}\p{Greek}", "Aβ", "aβ"),
        (r"a$", "a", "a\n"),
        (r"(?m)a$", "a\nb", "ab"),
        (r"a(?i)b|c", "C", "Ab"),
        (r"(?i)a(?-i)b", "Ab", "AB"),
        (r"(?<word>a)(?s:.)b", "a\nb", "ab"),
        (r"^[[:alpha:][:digit:]]+$", "a1", "a:"),
        (r"^[a-z&&[^aeiou]]$", "b", "a"),
        (r"^[\w--\d]$", "a", "1"),
        (r"^[a-c~~b-d]$", "d", "b"),
        (r"\<a\>", "b a", "ba"),
        (r"\b{start}a", " a", "ba"),
        ("(?x) a \\  b # comment", "a b", "ab"),
        (r"[]a-]", "]", "b"),
    ],
)
def test_rusts_dialect(pattern, found, not_found):
    assert rust_regex(pattern).search(found)
    assert not rust_regex(pattern).search(not_found)


def test_ungreedy_flag():
    assert rust_regex("(?U)a+").match("aaa")[0] == "a"


@pytest.mark.parametrize(
    "pattern", ["(a", "a)", "[a", "a\\", r"\q", r"\p{Nope}", "[z-a]", "*", r"\x{110000}", "(" * 500]
)
def test_bad_patterns_are_named(pattern):
    with pytest.raises(UserError, match="bad pattern"):
        rust_regex(pattern)


@pytest.mark.parametrize(
    ("status", "foot", "state"),
    [
        ("state=blocked:kind=auth", "? for shortcuts", "idle"),
        ("state=blocked:kind=auth", "esc to interrupt", "working"),
        ("state=blocked:kind=permission", "? for shortcuts", "blocked"),
        ("state=working:id=shell\nstate=done", "? for shortcuts", "idle"),
        ("state=working:id=shell\nstate=working", "? for shortcuts", "working"),
    ],
)
def test_claudes_reports_of_a_bad_key_and_of_a_shell_end_its_turn(status, foot, state):
    evidence = Evidence(["─" * 9, "❯", "─" * 9, f"  {foot}"], status=status)
    assert read_state(bundled_library().find("claude"), evidence).observation.state == state
