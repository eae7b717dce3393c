import json
import os
import re
import signal
import time

import psutil
import pytest

from compat.harness import wait_until
from compat.harness.lifecycle import is_alive


def pasted(typed):
    """The prompts, if nothing but whole prompts has been typed."""
    prompts = re.findall(r"(?s)\x1b\[200~(.*?)\x1b\[201~\r", typed)
    assert typed == "".join(f"\x1b[200~{text}\x1b[201~\r" for text in prompts)
    return prompts


def prompt(herd, text, *flags):
    return herd.json("agent", "prompt", "a", text, *flags)["agent"]["agent_status"]


def test_a_prompt_arrives_byte_for_byte_as_one_turn_however_short(herd, agent, refusal):
    text = "brief one\n\ttwo 'é' $(x) \x02d #{pid}"
    assert prompt(herd, text, "--wait") == "done"
    assert pasted(agent()) == [text]
    assert "● one\n● two" in herd("agent", "read", "a")
    assert refusal("agent.prompt", target="a", text="x\x1b[201~y") == "invalid_agent_prompt"
    assert refusal("agent.prompt", target="a", text="") == "empty_agent_prompt"
    assert pasted(agent()) == [text]


def test_callers_together_give_whole_prompts_and_a_persons_keys_wait(herd, agent, line):
    callers = [line("agent.prompt", target="a", text=f"brief {n}" * 50, wait={}) for n in range(4)]
    assert all(caller.read()["result"]["agent"]["agent_status"] == "done" for caller in callers)
    assert sorted(pasted(agent())) == [f"brief {n}" * 50 for n in range(4)]
    caller = line("agent.prompt", target="a", text="last")
    wait_until(lambda: "last" in agent())
    herd.api("pane.send_text", pane_id="w1:p2", text="mine")
    caller.read()
    wait_until(lambda: agent().endswith("last\x1b[201~\rmine"))


def test_a_draft_is_never_joined(herd, agent, refusal):
    herd("send-keys", "-t", "w1:p2", "my draft")
    herd.wait_for_text("my draft", "w1:p2")
    assert refusal("agent.prompt", target="a", text="x") == "agent_draft_pending"
    assert herd.json("agent", "prompt", "a", "--queue", "--", "later")["queued"]
    assert agent() == "my draft"
    herd("send-keys", "-t", "w1:p2", "C-u")
    herd.wait_for_text("● later", "w1:p2")


def test_a_dialog_gets_no_prompt_and_a_queued_one_outlives_an_upgrade(herd, agent, refusal):
    assert prompt(herd, "run make", "--wait") == "blocked"
    assert refusal("agent.prompt", target="a", text="x") == "agent_blocked"
    herd("agent", "prompt", "a", "next", "--queue")
    herd("upgrade")
    assert pasted(agent()) == ["run make"]
    assert herd.json("agent", "question", "a")["options"][-1] == "No"
    status = json.loads(herd("agent", "status", "claude"))
    assert status == {"agent": "claude", "state": "blocked", "visible_blocker": True}
    herd("agent", "answer", "a", "--approve")
    herd.wait_for_text("● Ran make\n● next", "w1:p2")
    assert refusal("agent.answer", target="a", text="y") == "agent_not_blocked"


def test_a_shell_gets_no_prompt_and_a_wait_ends_with_its_agent(herd, line, refusal):
    herd("agent", "start", "a", "--kind", "claude", "--pane", "w1:p1")
    assert prompt(herd, "work hard", "--wait", "--until", "working") == "working"
    herd("send-keys", "C-n")  # which gets through once the typist has let go of the pane
    wait_until(lambda: (herd.home / "typed").read_bytes().endswith(b"\x0e"))
    waiting = line("agent.wait", target="a", until=["blocked"])
    process = herd.api("pane.process_info")["process_info"]["foreground_process_group_id"]
    os.kill(process, signal.SIGTERM)
    wait_until(lambda: not is_alive(process))
    assert refusal("agent.prompt", target="a", text="touch ran") in (
        "agent_not_ready",
        "agent_not_found",
    )
    assert waiting.read()["error"]["code"] == "agent_not_running"
    assert "touch" not in herd("capture-pane", "-p")


def test_an_agent_that_has_ended_gets_no_prompt_though_nothing_has_reaped_it(herd, refusal):
    herd("respawn-pane", "-k", "exec sh -c 'exec 3<&0; claude <&3 & exec sleep 600'")
    herd.wait_for_format("#{agent_state} #{agent_guessed}", "idle 0")
    (agent,) = psutil.Process(int(herd.format("#{pane_pid}"))).children()
    agent.kill()
    wait_until(lambda: not is_alive(agent.pid))
    code = refusal("agent.prompt", target="w1:p1", text="touch ran")
    assert code in ("agent_not_ready", "agent_not_found")


def test_a_callers_timeout_replaces_the_stall_limit_and_enter_is_not_repeated(herd, agent):
    assert prompt(herd, "late 6", "--wait", "--timeout=30s") == "done"
    assert "agent_prompt_stalled" in herd.run("agent", "prompt", "a", "mute", "--wait").stderr
    assert pasted(agent()) == ["late 6", "mute"]


def test_a_turn_that_was_never_shown_is_known_by_its_reply(herd, agent):
    assert prompt(herd, "instant one", "--wait") == "done"
    assert pasted(agent()) == ["instant one"]


def test_a_prompt_waits_while_a_rule_says_that_the_agent_is_loading(herd):
    script = r"""stty -echo; printf '  . Initializing...'; cat ready; read -t 1 lost
        stty echo; printf '\033[2J\033[H────\n> \n────\033[2;3H'; read kept
        echo "[$lost|$kept]"; cat"""
    os.mkfifo(herd.home / "ready")
    herd("neww", "-d", "-c", str(herd.home), "env", "HERDR_AGENT=qwen", "bash", "-c", script)
    herd.wait_for_text("Initializing", "w1:p2")
    herd.wait_for_format("#{agent_kind} #{agent_state}", "qwen unknown", "w1:p2")
    herd("agent", "prompt", "w1:p2", "hello", "--queue")
    wait_until(lambda: time.time() - int(herd.format("#{window_activity}", "w1:p2")) > 5)
    (herd.home / "ready").write_text("")
    herd.wait_for_text("[|hello]", "w1:p2")


def test_waits_for_a_state_that_holds_return_at_once(herd, agent, line):
    prompt(herd, "brief x", "--wait")
    for flags in ([], ["--until=idle"], ["--until", "done"]):
        assert herd.json("agent", "wait", "a", *flags)["agent"]["agent_status"] == "done"
    assert "timeout" in herd.run("agent", "wait", "a", "--until", "idle", "--timeout", "50").stderr
    assert herd.json("agent", "focus", "a")["agent"]["agent_status"] == "idle"
    waiting = line("agent.wait", target="a", until=["working"])
    herd.api("ping")  # the wait has been read by now
    herd("kill-pane", "-t", "w1:p2")
    assert waiting.read()["error"]["code"] == "agent_not_running"


def test_a_read_that_is_cut_short_says_so(herd, agent):
    read = herd.api("agent.read", target="a", source="recent", lines=500)["read"]
    assert read["truncated"] and "Only the screen" in read["note"]
    herd("pane", "exec", "w1:p1", "--", "seq", "200")
    read = herd.api("pane.read", pane_id="w1:p1", source="recent", lines=3)["read"]
    assert read["truncated"] and "200\n" in read["text"]


@pytest.mark.parametrize("shell", ["sh", "bash --norc"])
def test_exec_gives_output_and_status_without_the_echo(herd, shell):
    herd("respawn-pane", "-k", f"exec {shell}")
    done = herd.run(
        "pane", "exec", "w1:p1", "--", "printf '\\033[31ma\tb\\n' # it's\nseq 300; (exit 3)"
    )
    assert (done.stdout, done.returncode) == (
        "a\tb\n" + "".join(f"{n}\n" for n in range(1, 301)),
        3,
    )
    assert herd("pane", "exec", "w1:p1", "--", "echo", "$x;", "!é" * 3000) == "$x; " + "!é" * 3000
    assert herd.run("pane", "exec", "w1:p1", "--", "if (").returncode not in (0, 130)
    herd("send-keys", "half a line")
    herd.wait_for_text("half a line")
    assert "pane_busy" in herd.run("pane", "exec", "w1:p1", "--", "true").stderr
