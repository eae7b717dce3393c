"""Restarting, sleeping, waking and forking agents, and continuing after a usage limit."""

import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from compat.harness import wait_until
from compat.harness.injection import inject
from compat.harness.lifecycle import cut_power, is_alive, server_pid, wait_for_snapshot
from compat.harness.resuming_agent import Agents


@pytest.fixture
def agents(mux):
    return Agents(mux)


def refusal(mux, *words):
    error = json.loads(mux.run("agent", *words).stderr)["error"]
    return f"{error['code']}: {error['message']}"


def wait_until_asleep(mux, name, state="1"):
    mux.wait_for_format("#{agent_asleep}", state, f"{name}:")


def test_a_restart_keeps_the_shell_the_launch_a_draft_and_a_held_prompt(mux, agents):
    pane = agents.start("a", "sleep 500 & MY_API_KEY=only-here claude --restricted")
    shell = mux.format("#{pane_pid}", pane)
    mux("agent", "prompt", "a", "work hard")
    mux.wait_for_format("#{agent_state}", "working", pane)
    assert mux.json("agent", "restart", "a")["agent"]["interactive_ready"]
    old, new = agents.starts(2)
    assert not is_alive(old["pid"]) and mux.format("#{pane_pid}", pane) == shell
    assert (new["argv"][-1], new["env"]["MY_API_KEY"]) == ("--restricted", "only-here")
    mux("send", "-t", pane, "say dra")
    mux.wait_for_text("❯ say dra", pane)
    mux("agent", "prompt", "a", "say held", "--queue")
    mux("agent", "restart", "a")
    mux.wait_for_text("❯ say dra", pane)
    mux("send", "-t", pane, "ft", "Enter")
    mux.wait_for_text("\ndraft\n", pane)
    assert agents.ask("a", "recall") == "say I am a; work hard; say held; say draft"


@pytest.mark.parametrize("verb", ["restart", "sleep"])
def test_a_prompt_that_an_interrupt_is_clearing_away_is_no_draft(mux, agents, verb):
    pane = agents.start("a")
    (mux.home / "sticky").write_text("work " * 7)
    mux("agent", "prompt", "a", "work hard", "--wait", "--until=working")
    with ThreadPoolExecutor() as pool:
        interrupt = pool.submit(mux, "agent", "interrupt", "a")
        wait_until(lambda: mux.format("#{agent_state}", pane) != "working")
        mux("agent", verb, "a")
        interrupt.result()
    assert agents.ask("a", "say back") == "back"


def test_what_an_agent_has_left_on_the_screen_is_not_the_next_ones_prompt_box(mux, agents):
    pane = agents.start("a", r"printf '%s\n' ─────── '❯ old words' ───────; claude")
    (mux.home / "hold").touch()
    mux("agent", "sleep", "a")
    mux("agent", "prompt", "a", "say next", "--queue")
    agents.starts(2)
    assert mux("capture-pane", "-pt", pane).strip() == ""
    assert "❯ old words" in mux("capture-pane", "-pS-", "-t", pane).splitlines()


def test_a_sleeper_keeps_its_place_and_wakes_for_a_prompt_keys_or_a_look(mux, agents):
    mux("new", "-d", "-s", "other")
    pane = agents.adopt("a", mux("new", "-dPF#D", "-s", "a", "claude", "--restricted"))
    shown = mux("capture-pane", "-pt", pane)
    assert mux.json("agent", "sleep", "a")["agent"]["asleep"]
    assert not is_alive(agents.starts()[0]["pid"])
    assert mux("capture-pane", "-pt", pane) == shown
    assert mux.format("#{agent_name} #{pane_current_command}", pane) == "a claude"
    assert mux("agent", "read", "a", "--last") == "I am a"
    assert "sleep" in mux("agent", "explain", "a")
    assert agents.ask("a", "recall") == "say I am a"

    mux("agent", "sleep", "a")
    mux("send", "-t", pane, "say onx", "BSpace", "e", "Enter", "Up", "say tw")
    mux.wait_for_text("❯ say tw", pane)
    mux("send", "-t", pane, "o", "Enter")
    mux.wait_for_text("two", pane)
    assert agents.ask("a", "recall") == "say I am a; recall; say one; say two"

    mux("agent", "sleep", "a")
    terminal = mux.terminal("attach", "-t", "other", columns=160)
    terminal.wait_for("[other]")
    terminal.type("\x02G")
    terminal.wait_for("Asleep")
    assert len(agents.starts()) == 3
    mux("switch-client", "-t", "a")
    assert agents.starts(4)[3]["argv"][-1] == "--restricted"


def test_an_agent_may_sleep_as_soon_as_its_turn_has_ended(mux, agents):
    slowing = "from herdrmux.api.typist import keyboard; keyboard.STEP_SECONDS = 1"
    inject(mux, f"import sys\nif 'herdrmux.server' in sys.orig_argv: {slowing}")
    pane = agents.start("a", talks=False)
    mux.api("agent.prompt", target=pane, text="say quickly", wait={})
    assert mux.api("agent.sleep", target=pane)["agent"]["asleep"]


def test_keys_for_a_sleeper_never_answer_the_dialog_that_it_wakes_with(mux, agents):
    pane = agents.start("a")
    mux("agent", "sleep", "a")
    (mux.home / "ask").touch()
    mux("send", "-t", pane, "say hello", "Enter")
    mux.wait_for_format("#{agent_state}", "blocked", pane)
    mux("agent", "answer", "a", "--deny")
    mux.wait_for_text("Skipped trust", pane)
    mux.wait_for_text("hello", pane)


def test_a_sleeper_sleeps_through_an_upgrade_a_crash_and_a_reboot(mux, agents):
    pane = agents.start("a")
    agents.start("b")
    mux("agent", "sleep", "a")
    mux("agent", "sleep", "b")
    mux("upgrade")
    assert agents.ask("b", "recall") == "say I am b"
    os.kill(old := server_pid(mux), signal.SIGKILL)
    wait_until(lambda: mux.run("display", "-p", "#{pid}").stdout.strip() not in ("", str(old)))
    assert mux.format("#{agent_asleep}", pane) == "1"
    assert agents.ask("a", "recall") == "say I am a"
    mux("agent", "sleep", "a")
    wait_for_snapshot(
        mux, lambda panes: [p["agent"] and p["agent"]["asleep"] for p in panes] == [True, False]
    )
    cut_power(mux)
    agents.forget_starts()
    mux("restore")
    mux.wait_for_text("a is asleep", "a:")
    mux("agent", "wake", "b")
    assert len(agents.starts()) == 1
    assert agents.ask("a", "recall") == "say I am a; recall"


def test_a_sleeper_that_is_stopped_or_cannot_wake_leaves_its_shell(mux, agents):
    for name in "ab":
        agents.start(name)
        mux("agent", "sleep", name)
    mux("agent", "stop", "a")
    (mux.home / "bin/claude").unlink()
    mux("send", "-t", "b:", "precious words", "Enter")
    mux.wait_for_text("not sent: precious words", "b:")
    for name in "ab":
        mux.wait_for_format("#{agent_kind}#{pane_current_command}", "sh", f"{name}:")
    wait_for_snapshot(mux, lambda panes: [bool(p["agent"]) for p in panes] == [False, True])


def test_an_agent_does_not_sleep_before_the_turn_of_its_prompt_shows(mux, agents):
    agents.start("a")
    mux("agent", "prompt", "a", "late 100")
    assert refusal(mux, "sleep", "a") == "agent_not_idle: agent a has just been sent a prompt"


def test_only_an_agent_with_nothing_to_lose_sleeps_by_itself(mux, agents):
    reasons = {
        "serve": "has a job in the background",
        "dispatch": "is working",
        "cron": "has a wake-up scheduled",
        "limit": "is waiting out a usage limit",
    }
    for name in reasons:
        agents.start(name, talks=False)
        mux("agent", "prompt", name, f"{name} 500")
    agents.start("spawn", talks=False)
    agents.ask("spawn", "spawn")
    mux("send", "-t", agents.start("draft"), "half a")
    agents.start("unused", talks=False)
    agents.start("watched")
    agents.start("idle")
    for name, reason in (reasons | {"draft": "holds unsent text in its prompt box"}).items():
        said = f"agent_not_idle: agent {name} {reason}"
        wait_until(lambda name=name, said=said: refusal(mux, "sleep", name) == said)
    terminal = mux.terminal("attach", "-t", "watched", columns=160)
    terminal.wait_for("[watched]")
    mux("set", "-g", "@agent-sleep-after", "1s")
    wait_until_asleep(mux, "idle")
    agents.start("later")
    wait_until_asleep(mux, "later")
    assert mux("lsp", "-aF#S", "-f#{agent_asleep}").split() == ["idle", "later"]


def test_a_fork_has_the_past_and_the_restrictions_but_a_future_of_its_own(mux, agents):
    pane = agents.start("a", "claude --disallowedTools Edit Bash")
    copy = mux.json("agent", "fork", "a", "b")["agent"]["pane_id"]
    assert " ".join(agents.starts(2)[1]["argv"][3:]) == "--fork-session --disallowedTools Edit Bash"
    agents.ask("b", "say only b")
    assert agents.ask("a", "recall") == "say I am a"
    mux("agent", "wait", "a", "b", "--all", "--strict")
    mux("agent", "restart", "b")
    assert agents.ask("b", "recall") == "say I am a; say only b"
    assert refusal(mux, "fork", "a", "b").startswith("agent_name_taken")

    conversation = mux.format("#{agent_conversation}", pane)
    assert refusal(mux, "resume", "claude", conversation).startswith("agent_conversation_open")
    mux("agent", "stop", "a")
    opened = mux.json("agent", "resume", "claude", conversation, "--name", "c")["agent"]
    assert opened["pane_id"] != copy and agents.ask("c", "recall") == "say I am a; recall"


def test_no_prompt_is_sent_until_the_conversation_has_been_opened(mux, agents):
    (folder := mux.home / ".config/herdrmux/manifests").mkdir(parents=True)
    resume = "{conversation: [claude, --resume, '{id}'], loading: '^Opening'}"
    (folder / "claude.yaml").write_text(f"id: claude\nresume: {resume}\n")
    agents.start("a")
    mux("agent", "sleep", "a")
    (mux.home / "slow").touch()
    assert agents.ask("a", "recall") == "say I am a"


@pytest.mark.parametrize("continues_itself", [False, True])
def test_a_limited_agent_is_prompted_when_its_limit_lifts(mux, agents, continues_itself):
    if not continues_itself:
        (folder := mux.home / ".config/herdrmux/manifests").mkdir(parents=True)
        (folder / "claude.yaml").write_text("id: claude\nresume: {latest: [claude]}\n")
    pane = agents.start("a")
    mux("set", "-g", "@agent-continue-after-limit", "1")
    (mux.home / "limited").touch()
    mux("agent", "prompt", "a", "limit 2")
    mux.wait_for_format("#{agent_outcome}", "limited", pane)
    transcript = Path(mux.format("#{agent_transcript}", pane))

    def limits():
        records = map(json.loads, transcript.read_text().split("\n")[:-1])
        return [each for each in records if "quotaLimits" in each]

    lifts = limits()[0]["quotaLimits"]["resetsAt"]
    if continues_itself:
        wait_until(lambda: time.time() > lifts + 1)
        assert "lifted" not in agents.ask("a", "recall")
    else:
        (second,) = wait_until(lambda: limits()[1:])
        assert second["timestamp"] >= lifts
        wait_until(lambda: float(mux.format("#{agent_resets_at}", pane) or 0) >= int(lifts) + 1)
        assert agents.ask("a", "recall").count("Continue where you left off") == 1


def test_a_restart_is_refused_if_it_would_lose_a_folded_paste(mux, agents):
    pane = agents.start("a", talks=False)
    mux("send", "-t", pane, "-l", "see [Pasted text #1 +40 lines]")
    mux.wait_for_text("+40 lines]", pane)
    assert refusal(mux, "restart", "a").startswith("agent_draft_pending")
    assert len(agents.starts()) == 1
