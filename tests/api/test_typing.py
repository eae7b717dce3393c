"""Answers, starts, held prompts, interrupts and stops, with stand-in agents."""

import asyncio
import json
import re
import shlex
from functools import partial
from types import SimpleNamespace

import pytest

from compat.harness import stand_in_agent, wait_until
from compat.harness.worlds import two_sessions
from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.agents.state import AgentState, AgentStatus
from herdrmux.agents.typing.sight import Sight
from herdrmux.api import readiness
from herdrmux.api.pane_io.shells import quote
from herdrmux.api.typist import keyboard
from herdrmux.api.typist.obstacles import obstacle_to
from herdrmux.model.operations.inbox import summary_of
from herdrmux.model.panes.pending_input import AgentPrompt
from herdrmux.system.paths import data_path

START, END = "\x1b[200~", "\x1b[201~\r"


def error_of(done):
    assert done.returncode == 1, done
    return json.loads(done.stderr)["error"]


def held(herd, *target):
    return [
        (each["status"], each["text"]) for each in herd.json("agent", "queue", *target)["prompts"]
    ]


def script(herd, name, text):
    (path := herd.home / "agents" / name).write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_text_at_an_approval_denies_and_is_the_very_next_prompt(herd, agent, line):
    herd("agent", "prompt", "a", "run make", "--wait")
    herd("agent", "prompt", "a", "brief queued", "--queue")
    answering = line("agent.answer", target="a", text="brief no, do not run that")
    wait_until(lambda: "\r\x1b" in agent())
    herd("send-keys", "-t", "w1:p2", "mine")
    assert "result" in answering.read()
    wait_until(lambda: agent().endswith("mine"))
    assert agent() == f"{START}run make{END}\x1b{START}brief no, do not run that{END}mine"
    herd("send-keys", "-t", "w1:p2", "C-u")
    herd.wait_for_text("● Skipped make\n● no, do not run that\n● queued", "w1:p2")


def test_a_slow_start_is_not_taken_for_a_prompt_and_its_dialog_is_not_answered(herd):
    log = herd.home / "typed"
    command = shlex.join(stand_in_agent.command("run trust", log=log))
    slowly = f"sh -c 'echo Loading; sleep 4; exec \"$@\"' - {command}"
    script(herd, "gated", f"HERDR_AGENT=claude exec {slowly}")
    log.touch()
    error = error_of(herd.run("agent", "start", "a", "--prompt", "brief first", "--", "gated"))
    assert error["code"] == "agent_not_ready" and "will be sent" in error["message"]
    assert error_of(herd.run("agent", "prompt", "a", "hello"))["code"] == "agent_blocked"
    assert (log.read_text(), held(herd, "a")) == ("", [("held", "brief first")])
    herd("agent", "answer", "a", "--approve")
    herd.wait_for_text("● Ran trust\n● first", "w1:p2")
    assert herd.json("agent", "get", "a")["agent"]["agent"] == "claude"


@pytest.mark.parametrize("shell", ["sh", "bash --norc"])
def test_a_start_fails_with_the_shells_words_and_takes_a_function(herd, shell):
    herd("respawn-pane", "-k", f"exec {shell}")
    error = error_of(herd.run("agent", "start", "a", "--pane=w1:p1", "--kind=muse", "--timeout=5m"))
    assert error["code"] == "agent_start_failed"
    assert re.search("did not start: [^·]*muse: (command )?not found$", error["message"])
    herd("pane", "run", "w1:p1", 'mine() { sleep 1; env X=1 claude "$@"; }; echo $((6 * 7))')
    herd.wait_for_text("42")
    (herd.home / "task").write_bytes("\ufeffbrief one\r\ntwo\r\n".encode())
    started = herd.json("agent", "start", "a", "--pane=w1:p1", "--file=task", "--", "mine")
    assert (started["agent"]["agent"], started.get("queued")) == ("claude", None)
    assert (herd.home / "typed").read_bytes().decode() == f"{START}brief one\ntwo{END}"


def test_a_prompt_that_was_reported_as_held_stays_held_through_a_dialog(herd, agent):
    herd("agent", "prompt", "a", "think", "--wait", "--until=working")
    for text in ("run make", "brief second", "brief third"):
        late = error_of(herd.run("agent", "prompt", "a", text, "--wait", "--timeout=100"))
        assert "still held" in late["message"]
    herd("agent", "interrupt", "a")
    herd.wait_for_format("#{agent_state}", "blocked", "w1:p2")
    queue = partial(herd.json, "agent", "queue", "a")
    wait_until(lambda: queue()["prompts"][0]["reason"] == "the agent is waiting for an answer")
    _, third = queue()["prompts"]
    herd("agent", "queue", "--cancel", third["prompt_id"])
    herd("agent", "answer", "a", "--deny")
    herd.wait_for_text("● second", "w1:p2")
    assert held(herd) == [] and "third" not in agent()
    herd("agent", "stop", "a")
    assert agent().endswith(f"{START}/exit{END}")


def test_a_held_prompt_that_cannot_be_sent_is_told_and_kept(herd):
    herd("set", "-g", "@agent-notify-command", f"sh -c 'echo \"$1\" >> {herd.home}/told' -")
    herd("agent", "start", "a", "--pane=w1:p1", "--prompt=work on it", "--", "claude")
    herd.run("agent", "prompt", "a", "--file", "-", "--queue", stdin="later\n")
    group = herd.api("pane.process_info")["process_info"]["foreground_process_group_id"]
    herd("run-shell", f"kill -9 {group}")
    wait_until(lambda: held(herd) == [("undelivered", "later")], lambda: held(herd))
    told = herd.home / "told"
    wait_until(lambda: told.exists() and "was not sent" in told.read_text())
    herd("agent", "queue", "w1:p1", "--clear")
    assert held(herd) == []


def test_an_agent_with_no_known_box_gets_enter_only_for_text_that_shows(herd):
    (folder := herd.home / ".config/herdrmux/manifests").mkdir(parents=True)
    (folder / "robot.yaml").write_text("id: robot")
    script(
        herd,
        "robot",
        'echo ready; read a; echo "[$a]"; stty -echo; echo quiet; read b; echo "[$b]"',
    )
    herd("agent", "start", "a", "--pane=w1:p1", "--", "robot")
    herd("agent", "prompt", "a", "hello")
    herd.wait_for_text("[hello]\nquiet")
    assert error_of(herd.run("agent", "prompt", "a", "unseen"))["code"] == "agent_prompt_failed"
    assert error_of(herd.run("agent", "prompt", "a", "more"))["code"] == "agent_draft_pending"
    assert "unseen" not in herd("capture-pane", "-p")
    herd("agent", "stop", "a")
    assert herd.format("#{agent_kind}|#{pane_dead}") == "|0"


def test_the_last_agents_prompt_box_does_not_make_the_next_one_ready(herd):
    (folder := herd.home / ".config/herdrmux/manifests").mkdir(parents=True)
    rule = "{id: box, state: idle, line_regex: ['^ready>']}"
    (folder / "robot.yaml").write_text(f"id: robot\nrules: [{rule}]")
    script(herd, "robot", 'sleep "$1"; touch "drawn$1"; echo "ready>"; read line')
    for seconds in "06":
        herd("agent", "start", "a", "--pane=w1:p1", "--", "robot", seconds)
        assert (herd.home / f"drawn{seconds}").exists()
        herd("agent", "stop", "a")


def test_waiting_for_several_and_output_for_a_person(herd, agent):
    herd("neww", "-d", *stand_in_agent.command("work on it"))
    herd.wait_for_format("#{agent_state}", "working", "w1:p3")
    assert herd.json("agent", "wait", "w1:p3", "a", "--any")["agent"]["name"] == "a"
    late = error_of(herd.run("agent", "wait", "w1:p3", "a", "--all", "--timeout=100"))
    assert (late["code"], late["message"][:6]) == ("timeout", "w1:p3:")
    assert herd.run("agent", "wait", "w1:p3", "a").returncode == 2
    herd("agent", "interrupt", "a")
    assert agent() == ""
    words = "agent interrupt w1:p3", "agent wait a w1:p3 --all", "pane get w1:p2", "agent queue"
    herd("resize-window", "-x100", "-y60")
    herd("pane", "run", "w1:p1", "; ".join(f"herdrmux {each}" for each in words))
    herd.wait_for_text("No prompt is waiting.")
    shown = herd("capture-pane", "-p")
    assert re.search(
        r"a \(claude\) in w1:p2 is idle.\nclaude in w1:p3 is (idle|done; nothing tells)", shown
    ), shown
    assert "  agent status: idle\n" in shown and "{" not in shown


@pytest.mark.parametrize(
    ("how", "now", "is_held"),
    [
        ({"queued": True, "created": 20}, 30, True),
        ({"own_turn": True, "created": 5}, 30, True),
        ({"own_turn": True, "created": 20}, 30, False),
        ({"queued": True, "created": 5}, 130, False),
    ],
)
def test_a_limited_agent_gets_only_a_prompt_that_is_meant_to_try_again(
    monkeypatch, how, now, is_held
):
    monkeypatch.setattr(readiness, "is_in_front", lambda pane: True)
    pane = (world := two_sessions()).panes[0]
    limit = Ending(Outcome.LIMITED, time=10, resets_at=120)
    pane.agent_slot.status = AgentStatus("claude", AgentState.DONE, 10, ending=limit)
    sight = Sight(now, state=AgentState.IDLE, is_guess=False, draft="")
    obstacle = obstacle_to(world, pane, AgentPrompt("id", "text", **how), sight)
    assert (obstacle and obstacle.refusal.code) == ("agent_limited" if is_held else None)


def test_the_inbox_names_an_undelivered_prompt_until_another_is_sent():
    pane = (world := two_sessions()).panes[0]
    pane.agent_slot.status = AgentStatus("claude", AgentState.IDLE, 10)
    pane.input.prompts = [AgentPrompt("lost", "fix\nit", stage="failed")]
    assert summary_of(world, pane) == "Not sent: fix it"
    pane.input.prompts.append(AgentPrompt("next", "", stage="ended"))
    assert summary_of(world, pane) == ""


def test_the_skills_commands_need_no_path(herd):
    skill = (data_path("skills") / "herdrmux/SKILL.md").read_text()
    lines = "".join(re.findall(r"(?s)```sh\n(.*?)```", skill)).splitlines()
    (program,) = {each.split()[0] for each in lines}
    done = herd("pane", "exec", "w1:p1", "--", f"PATH=/usr/bin:/bin; {program} agent list")
    assert json.loads(done)["result"]["agents"] == []


@pytest.mark.parametrize(
    "pieces", [[b"Run it?"], [b"\x1b[?2026hRun", b" it?\x1b[?2026l"]], ids=["unread", "half drawn"]
)
def test_a_script_sees_all_that_the_agent_has_printed(pieces):
    pane, unread, seen = (world := two_sessions()).panes[0], list(pieces), []
    pane.process = SimpleNamespace(
        catch_up=lambda: unread and pane.emulator.feed(unread.pop(0)), backlog=0, tty=""
    )

    def script(machine):
        seen.extend(machine.sight.rows)
        yield from ()

    asyncio.run(keyboard.run(world, pane, script))
    assert seen == ["Run it?"]


@pytest.mark.parametrize(("row", "has_drawn"), [("$ droid --fast", False), ("~/android", True)])
def test_the_agents_name_inside_a_word_is_not_its_command(row, has_drawn):
    pane = two_sessions().panes[0]
    pane.agent_slot.status = AgentStatus("droid", AgentState.IDLE, 10)
    assert readiness.has_drawn(pane, Sight(0, [row])) == has_drawn


def test_a_word_that_zsh_would_expand_is_quoted():
    assert [quote("zsh", word) for word in ("=ls", "a=b", "= x")] == ["\\=ls", "a=b", "'= x'"]


def test_an_interrupt_that_cannot_be_sent_says_so(herd):
    (folder := herd.home / ".config/herdrmux/manifests").mkdir(parents=True)
    turn = "{id: turn, state: working, contains: [busy]}"
    pager = "{id: pager, priority: 1, skip_state_update: true, contains: [paging]}"
    (folder / "robot.yaml").write_text(f"id: robot\nrules: [{turn}, {pager}]")
    script(herd, "robot", "echo busy; read line; echo paging; read line")
    herd("reload-agent-manifests")
    herd("pane", "run", "w1:p1", "robot")
    herd.wait_for_format("#{agent_state}", "working")
    herd("send-keys", "Enter")
    herd.wait_for_text("paging")
    assert error_of(herd.run("agent", "interrupt", "w1:p1"))["code"] == "agent_interrupt_failed"


def test_a_strict_wait_fails_where_only_the_screen_says_that_the_turn_is_over(herd, agent):
    strictly = "agent", "prompt", "a", "--wait", "--strict"
    assert error_of(herd.run(*strictly, "brief one"))["code"] == "agent_unconfirmed"
    assert "outcome" not in herd.json("agent", "wait", "a")["agent"]
    assert error_of(herd.run("agent", "wait", "a", "--strict"))["code"] == "agent_unconfirmed"
    assert error_of(herd.run(*strictly, "run make"))["code"] == "agent_blocked"
