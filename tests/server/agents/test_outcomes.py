import json
import os
import shlex
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from compat.harness import recording_agent, stand_in_agent, wait_until
from compat.harness.lifecycle import wait_for_snapshot
from compat.harness.recording_agent import BIG, ERROR
from herdrmux.cli.herdr.connection import ApiClient, connect_to
from herdrmux.cli.mcp.actions import Actions
from herdrmux.errors import CodedError
from tests.api.conftest import Line


def start(mux, name, *arguments, program=recording_agent, in_shell=False):
    """In a session of its own."""
    words = program.command(*arguments)
    pane = mux("new", "-dPF#D", "-s", name, *(["sh"] if in_shell else words))
    if in_shell:
        mux("send-keys", "-t", pane, shlex.join(words), "Enter")
    mux.wait_for_format("#{agent_state} #{agent_guessed}", "idle 0", pane)
    mux.api("agent.rename", target=pane, name=name)
    return pane


def ask(mux, name, text):
    return mux("agent", "prompt", name, text, "--wait", "--print")


def error_of(done):
    assert (done.returncode, done.stdout) == (1, "")
    return json.loads(done.stderr)["error"]


def watch_from_elsewhere(mux):
    terminal = mux.terminal("new", "-s", "mine", columns=120)
    terminal.wait_for("[mine]")
    mux("set", "-g", "@agent-notify", "command")
    mux("set", "-g", "@agent-notify-command", "sh -c 'echo \"$1: $2\" >> ~/told' -")
    (mux.home / "told").touch()
    return terminal, (mux.home / "told").read_text


def test_answers_are_whole_and_this_turns_and_are_counted(mux):
    pane = start(mux, "a")
    assert error_of(mux.run("agent", "read", "a", "--last"))["code"] == "agent_no_answer"
    assert ask(mux, "a", "big") == mux("agent", "read", "a", "--last") == BIG
    read = mux.api("agent.read", target="a", source="recent")["read"]
    assert read["truncated"] and "--last" in read["note"]
    quote = "API Error: 429 You've hit your usage limit"
    assert ask(mux, "a", f"say {quote}") == quote
    assert mux.format("#{agent_outcome} #{agent_model} #{agent_tokens}", pane) == "ok mock 240"
    assert mux.json("agent", "usage")["total"]["output_tokens"] == 40
    assert "transcript_bound_by: its record of its process" in mux("agent", "explain", "a")

    terminal = mux.terminal("new", "-s", "mine")
    terminal.wait_for("✓ 1  elsewhere")
    terminal.type("\x02G")
    terminal.wait_for(f"│ {quote}")

    first = mux.format("#{agent_conversation}", pane)
    mux("agent", "prompt", "a", "/clear")
    assert ask(mux, "a", "say afresh") == "afresh"
    second, path = mux.format("#{agent_conversation} #{agent_transcript}", pane).split()
    assert second != first and path.endswith(f"{second}.jsonl")

    mux("agent", "prompt", "a", "work on it")
    mux.wait_for_format("#{agent_state}", "working", pane)
    assert error_of(mux.run("agent", "read", "a", "--last"))["code"] == "agent_working"
    mux("send-keys", "-t", pane, "Escape")
    mux.wait_for_format("#{agent_outcome}", "interrupted", pane)
    assert mux.run("agent", "read", "a", "--last").stdout == ""
    terminal.wait_for("■ stopped")
    terminal.wait_for("Its turn was interrupted")


def test_a_failure_that_is_recorded_late_is_no_success(mux):
    pane = start(mux, "a")
    terminal, told = watch_from_elsewhere(mux)
    mux("set", "-g", "@agent-notify", "message")
    for hook in ("done", "failed"):
        mux("set", "-g", f"@agent-{hook}", "set -gaF @ran '#{hook_agent_outcome};'")
    wanted = {"type": "pane.agent_status_changed", "pane_id": pane, "agent_status": "done"}
    events = Line(mux, "events.subscribe", subscriptions=[wanted])
    events.read()
    error = error_of(mux.run("agent", "prompt", "a", "fail", "--wait"))
    assert error == {"code": "agent_failed", "message": f"agent a failed: {ERROR}"}
    agent = mux.api("agent.wait", target="a")["agent"]
    assert (agent["agent_status"], agent["outcome"]) == ("done", "failed")
    assert events.read()["data"]["outcome"] == "failed"
    events.close()
    path = f"{mux.socket}.api"
    with pytest.raises(CodedError, match="failed") as raised:
        Actions(ApiClient(path, lambda: connect_to(path)), pane).wait_for_agent("a", None, 5000)
    assert raised.value.code == "agent_failed"
    wait_until(lambda: told() == f"a failed: {ERROR}\n", told)
    assert mux("show", "-gv", "@ran") == "failed;"

    terminal.wait_for(ERROR)
    assert "private-words" not in mux("show-messages") + mux.log
    wait_for_snapshot(mux, lambda panes: any(each.get("agent") for each in panes))
    ours = (each for each in mux.home.rglob("*") if each.is_file() and ".claude" not in each.parts)
    assert [each.name for each in ours if b"private-words" in each.read_bytes()] == ["told"]

    mux("upgrade")
    mux.wait_for_format(
        "#{agent_state} #{agent_outcome} #{agent_message}", f"done failed {ERROR}", pane
    )
    terminal.type("\x02G")
    terminal.wait_for("✗ failed")
    terminal.wait_for(f"│ {ERROR}")
    terminal.type("\r")
    mux.wait_for_format("#{agent_state} #{agent_outcome}", "idle failed", pane)


def test_a_queued_prompt_waits_for_a_limit_to_lift(mux):
    pane = start(mux, "a")
    assert error_of(mux.run("agent", "prompt", "a", "quota 4", "--wait"))["code"] == "agent_limited"
    resets_at = float(mux.format("#{agent_resets_at}", pane))
    assert mux("agent", "prompt", "a", "say again", "--queue", "--wait", "--print") == "again"
    with open(mux.format("#{agent_transcript}", pane)) as file:
        assert json.loads(file.readlines()[-2])["timestamp"] >= resets_at


@pytest.mark.parametrize("in_shell", [True, False], ids=["its pane stays", "its pane closes"])
def test_an_agent_that_is_killed_stays_in_the_inbox_until_it_is_seen(mux, in_shell):
    pane = start(mux, "a", program=stand_in_agent, in_shell=in_shell)
    terminal, told = watch_from_elsewhere(mux)
    mux("set", "-g", "@agent-exited", "set -gF @ran '#{hook_agent_name}'")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(mux.run, "agent", "prompt", "a", "work on it", "--wait")
        mux.wait_for_format("#{agent_state}", "working", pane)
        job = mux.api("pane.process_info", pane_id=pane)["process_info"]
        os.killpg(job["foreground_process_group_id"], signal.SIGKILL)
        assert error_of(waiting.result())["code"] == "agent_not_running"
    assert error_of(mux.run("agent", "wait", "a"))["code"] == "agent_not_running"
    wait_until(lambda: told() == "a exited in mid-turn: \n", told)
    mux.wait_for_format("#{@ran}", "a")
    terminal.wait_for("† 1  elsewhere")
    terminal.type("\x02G")
    terminal.wait_for("† exited")
    terminal.type("\r\x02G")
    terminal.wait_for("No agent is running")


def test_a_subagent_is_work_and_a_shell_is_not(mux):
    pane = start(mux, "a")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ask, mux, "a", "dispatch")
        wait_until(lambda: "decided_by: transcript" in mux("agent", "explain", "a"))
        wait_until(lambda: "background: subagent sub" in mux("agent", "explain", "a"))
        mux("upgrade")
        assert mux.format("#{agent_state}", pane) == "working"
        (mux.home / "go").touch()
        assert waiting.result() == "It has reported."
    assert ask(mux, "a", "serve") == "It runs."
    assert "background: shell server" in mux("agent", "explain", "a")


def test_a_wait_is_for_the_last_prompt_and_never_tells_an_earlier_ones_success(mux):
    pane = start(mux, "a")
    mux("agent", "prompt", "a", "dispatch", "--wait", "--until=working")
    mux("agent", "prompt", "a", "fail", "--queue")
    waiting = Line(mux, "agent.wait", target="a")
    mux.api("agent.get", target=pane)
    (mux.home / "go").touch()
    assert waiting.read()["result"]["agent"]["outcome"] == "failed"
    waiting.close()

    assert ask(mux, "a", "say fine") == "fine"
    mux("agent", "prompt", "a", "mute")
    assert error_of(mux.run("agent", "wait", "a"))["code"] == "agent_unconfirmed"


def test_a_guessed_reply_is_no_success_for_an_agent_that_keeps_transcripts(mux):
    (mux.home / ".claude").mkdir()
    start(mux, "a", program=stand_in_agent)
    done = mux.run("agent", "prompt", "a", "instant one", "--wait")
    assert error_of(done)["code"] == "agent_unconfirmed"


def test_two_in_one_folder_are_told_apart_by_their_prompts(mux):
    panes = {name: start(mux, name, "--anonymous") for name in "ab"}
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda name: ask(mux, name, f"say {name}"), "ab")) == ["a", "b"]
    paths = {mux.format("#{agent_transcript}", pane) for pane in panes.values()}
    assert len(paths) == 2 and all(map(os.path.exists, paths))
    mux("agent", "prompt", "a", "/clear")
    assert ask(mux, "a", "say b") == "b"
    assert mux.format("#{agent_transcript}", panes["a"]) not in paths


def test_two_whose_prompts_cannot_be_told_apart_are_not_said_to_succeed(mux):
    panes = [start(mux, name, "--anonymous") for name in "ab"]
    for pane in panes:
        mux("send-keys", "-t", pane, "work later", "Enter")
    (mux.home / "go").touch()  # a record from before the second Enter could only be the first's
    wait_until(lambda: "the same prompt" in mux("agent", "explain", "a"))
    mux.wait_for_format("#{agent_state}", "working", panes[0])
    mux("send-keys", "-t", panes[0], "Escape", "Enter")  # with the Enter, it is no interruption
    assert error_of(mux.run("agent", "wait", "a"))["code"] == "agent_unconfirmed"


def test_a_suspended_agent_stays_listed(mux):
    pane = start(mux, "a", in_shell=True)
    job = mux.api("pane.process_info", pane_id=pane)["process_info"]
    os.killpg(job["foreground_process_group_id"], signal.SIGTSTP)
    mux.wait_for_format("#{agent_name} #{agent_suspended} #{agent_outcome}", "a 1 ", pane)
    assert mux.run("agent", "prompt", "a", "say to the shell").returncode == 1
    mux("send-keys", "-t", pane, "fg", "C-j")
    mux.wait_for_format("#{agent_name} #{agent_suspended} #{agent_state}", "a 0 idle", pane)


def test_with_no_transcript_the_screen_is_read_and_that_is_said(mux):
    start(mux, "a", program=stand_in_agent)
    done = mux.run("agent", "prompt", "a", "instant one", "--wait", "--print")
    assert done.stdout == "● Here it is.\n" and "not a transcript" in done.stderr
    unechoed = mux.run("agent", "prompt", "a", "brief two", "--wait", "--print")
    assert error_of(unechoed)["code"] == "agent_no_answer"
    assert "only the screen is read" in mux("agent", "explain", "a")


def test_the_status_line_counts_the_agents_of_other_sessions(mux):
    terminal = mux.terminal("new", "-s", "mine", columns=120)
    terminal.wait_for("[mine]")
    mux(
        "set", "-g", "status-right", "#[bg=blue]theme", ";", "set", "-g", "status-right-length", "5"
    )
    mux("set", "-g", "@agent-notify", "off")
    for name, prompt in zip("abc", ("run ls", "run ls", "work"), strict=True):
        mux("new", "-d", "-s", name, *stand_in_agent.command(prompt))
    mux("neww", "-d", "-t", "mine", *stand_in_agent.command("run ls"))
    terminal.wait_for("! blocked")
    terminal.wait_until(lambda: terminal.lines[-1].endswith(" ! 2  elsewhere theme"))
    for option, value, ending in (
        ("status-right-length", "0", " ! 2  elsewhere theme"),
        ("status-right", "", " ! 2  elsewhere"),
        ("status-format[0]", "mine#[align=right]clock", " ! 2  elsewhere clock"),
        ("status-format[0]", "#{R:x,200}", "xxx ! 2  elsewhere"),
    ):
        mux("set", "-g", option, value, ";", "refresh-client", "-S")
        terminal.wait_until(lambda ending=ending: terminal.lines[-1].rstrip().endswith(ending))
        assert terminal.text.count("elsewhere") == 1
    mux("set", "-g", "@agent-count", "off")
    terminal.wait_until(lambda: "elsewhere" not in terminal.text)
