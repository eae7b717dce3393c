"""Agents come back after a power cut, each with its conversation."""

import base64
import hashlib
import time

import psutil
import pytest

from compat.harness.lifecycle import cut_power, wait_for_snapshot
from herdrmux.agents.resuming.in_band import read_announcement

SIZE = [80, 24]


def conversations(panes):
    agents = [pane.get("agent") or {} for pane in panes]
    return [(agent.get("conversation") or {}).get("value") for agent in agents]


def reboot(claudes, *saved):
    wait_for_snapshot(claudes.mux, lambda panes: conversations(panes) == list(saved))
    cut_power(claudes.mux)
    claudes.forget_starts()


def test_with_no_client_each_resumes_with_its_flags_and_without_its_prompt(mux, claudes):
    first = claudes.start("one", "--model opus 'delete everything' --verbose")
    second = claudes.start("two")
    claudes.run(first, "sleep 500 &")  # a child, such as an MCP server
    claudes.report(first, "a b")
    claudes.report(second, "old")
    claudes.report(second, "new", "clear")
    claudes.report(second, "nested one-shot")
    reboot(claudes, "a b", "new")
    mux("restore")
    assert claudes.starts(2) == [
        ["one", SIZE, "--resume", "a b", "--model", "opus", "--verbose"],
        ["two", SIZE, "--resume", "new"],
    ]
    mux.wait_for_format("#{agent_kind}", "claude", first)


def test_a_conversation_resumes_once_and_the_latest_only_for_a_lone_agent(mux, claudes):
    panes = [claudes.start(name) for name in ("twice", "twice", "shared", "shared", "lone")]
    for pane in panes[:2]:
        claudes.report(pane, "same")
    wait_for_snapshot(mux, lambda saved: len(saved) == 5 and all(p.get("agent") for p in saved))
    reboot(claudes, "same", "same", None, None, None)
    mux("restore")
    assert claudes.starts(2) == [["lone", SIZE, "--continue"], ["twice", SIZE, "--resume", "same"]]


def test_an_agent_that_was_quit_stays_quit(mux, claudes):
    pane = claudes.start()
    claudes.report(pane, "over")
    wait_for_snapshot(mux, lambda panes: conversations(panes) == ["over"])
    mux("send", "-t", pane, "C-d")
    wait_for_snapshot(mux, lambda panes: not panes[0].get("agent"))


@pytest.mark.parametrize("cause", ["fails", "is gone"])
def test_a_resume_that_fails_leaves_a_shell_the_reason_and_the_id(mux, claudes, cause):
    claudes.report(claudes.start(), "kept")
    reboot(claudes, "kept")
    if cause == "fails":
        (mux.home / "broken").touch()
    else:
        (mux.home / "work").rmdir()
    mux("restore")
    mux.wait_for_text("no such conversation" if cause == "fails" else "work is gone")
    mux.wait_for_text("claude --resume kept")
    mux("send", "echo $((6*7))=answer", "Enter", ";", "neww", "-d")
    mux.wait_for_text("42=answer")
    wait_for_snapshot(mux, lambda panes: conversations(panes) == ["kept", None])


def test_the_markers_of_an_agent_that_starts_the_server_stay_out_of_panes(mux):
    mux.env |= {"CLAUDE_CODE_CHILD_SESSION": "1", "CODEX_THREAD_ID": "1", "OSC7577_TOKEN": "outer"}
    mux("new", "-d", "env > variables; echo finished; cat")
    mux.wait_for_text("finished")
    variables = (mux.home / "variables").read_text()
    assert "OSC7577_TOKEN=" in variables
    assert not any(word in variables for word in ("CHILD_SESSION", "CODEX_THREAD", "=outer"))


def signed(token, *argv, stamp=None):
    words = ",".join(base64.b64encode(word.encode()).decode() for word in argv)
    body = f"pid=7:time={stamp or int(time.time())}:{f'argv={words}' if argv else 'clear=1'}"
    return f"{body}:mac={hashlib.sha256(f'{body}:{token}'.encode()).hexdigest()}"


def test_only_a_fresh_signed_and_plain_announcement_is_read():
    now = time.time()
    assert read_announcement(signed("t", "pi", "-s", "é"), "t", now).argv == ("pi", "-s", "é")
    assert read_announcement(signed("t"), "t", now).argv == ()
    for text, token in [
        (signed("other", "pi"), "t"),
        (signed("", "pi"), ""),
        (signed("t", "pi", stamp=int(now) - 600), "t"),
        (signed("t", "/bin/rm"), "t"),
        (signed("t", "pi", "a\nb"), "t"),
        (signed("t", "pi", "x" * 3000), "t"),
    ]:
        assert read_announcement(text, token, now) is None


def test_a_program_announces_its_resume_command_and_a_printed_file_does_not(mux, claudes):
    pane = claudes.start()
    token = psutil.Process(int(mux.format("#{pane_pid}"))).environ()["OSC7577_TOKEN"]
    genuine, planted = signed(token, "claude", "--resume", "mine"), signed("guess", "evil")
    (mux.home / "output").write_text(f"\x1b]7577;{genuine}\x1b\\\x1b]7577;{planted}\x1b\\")
    claudes.run(pane, "cat ~/output")
    wait_for_snapshot(mux, lambda panes: (panes[0].get("agent") or {}).get("command"))
    reboot(claudes, None)
    mux("restore")
    assert claudes.starts(1) == [["work", SIZE, "--resume", "mine"]]
