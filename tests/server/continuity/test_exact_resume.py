"""After a power cut an agent is as it was, with no hooks, or else it is only offered."""

import re
import shutil
import sys
import time

import pytest

from compat.harness import wait_until
from compat.harness.lifecycle import cut_power, snapshot_paths, wait_for_snapshot
from compat.harness.resuming_agent import Agents

PROMPT = "two\nlines " + "x" * 6000


@pytest.fixture
def agents(mux):
    return Agents(mux)


def reboot(agents, count=1, holds=lambda agent: agent["conversation"] and agent["name"]):
    def is_saved(panes):
        return sum(bool(pane["agent"] and holds(pane["agent"])) for pane in panes) == count

    wait_for_snapshot(agents.mux, is_saved)
    cut_power(agents.mux)
    agents.forget_starts()
    agents.mux("restore")


def screen(mux, name):
    return mux("capture-pane", "-pJt", f"{name}:")


def test_two_in_one_folder_come_back_each_as_it_was_started(mux, agents):
    off_path = agents.install("elsewhere")
    (mux.home / "prompt").write_text(PROMPT)
    flags = "--disallowedTools Edit Bash --restricted --future=1 --dangerously-skip-permissions"
    agents.start("a", f"ANTHROPIC_MODEL=small claude {flags} 'the first prompt'")
    agents.start("b", f'{off_path} --append-system-prompt "$(cat prompt)"')
    ids = [mux.format("#{agent_conversation}", f"{name}:") for name in "ab"]
    mux.env["CLAUDE_CODE_ALLOW_MORE"] = "1"
    reboot(agents, 2)
    assert [agents.ask(name, "recall") for name in "ab"] == ["say I am a", "say I am b"]
    a, b = sorted(agents.starts(), key=lambda start: start["argv"][0])
    assert a["argv"][1:] == ["--resume", ids[0], *flags.split()]
    assert b["argv"] == [str(off_path), "--resume", ids[1], "--append-system-prompt", PROMPT]
    assert [start["env"].get("ANTHROPIC_MODEL") for start in (a, b)] == ["small", None]
    assert "CLAUDE_CODE_ALLOW_MORE" not in a["env"]
    assert not any("first prompt" in path.read_text() for path in snapshot_paths(mux))


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "sh"])
def test_the_profile_is_read_undisturbed_and_the_agent_is_a_job_of_the_shell(mux, agents, shell):
    if not (path := shutil.which(shell)):
        pytest.skip(f"no {shell}")
    agents.start("a", "ANTHROPIC_API_KEY=from-the-profile claude")
    profile = "head -c1 <&0 >typed; export ANTHROPIC_API_KEY=from-the-profile\n"
    profile = "stty -icanon min 0 time 10; " + profile + "stty sane\n"
    (mux.home / ".config/fish").mkdir(parents=True, exist_ok=True)
    for name in (".profile", ".zprofile"):
        (mux.home / name).write_text(profile)
    (mux.home / ".config/fish/config.fish").write_text(
        re.sub(r"export (\w+)=", r"set -x \1 ", profile)
    )
    (mux.home / ".zshrc").write_text("PS1='%# '\n")
    (mux.home / ".tmux.conf").write_text(f"set -g default-shell {path}\n")
    reboot(agents)
    assert agents.ask("a", "recall") == "say I am a"
    (start,) = agents.starts()
    assert start["env"]["ANTHROPIC_API_KEY"] == "from-the-profile"
    assert not {"ZDOTDIR", "ENV", "HERDRMUX_FIRST_COMMAND"} & start["env"].keys()
    assert (mux.home / "typed").read_text() == ""
    assert not any("from-the-profile" in each.read_text() for each in snapshot_paths(mux))
    mux("run", f"kill -TSTP {start['pid']}")
    mux.wait_for_format("#{agent_suspended}", "1", "a:")
    mux("send", "-t", "a:", "fg", "C-j")
    mux.wait_for_format("#{agent_suspended}", "0", "a:")
    mux("agent", "restart", "a")
    assert agents.starts()[1]["argv"] == start["argv"]
    mux("agent", "stop", "a")
    mux.wait_for_format("#{pane_current_command}", shell, "a:")


def test_what_cannot_be_rebuilt_for_certain_is_offered_with_the_reason(mux, agents):
    wrapper = f"{sys.executable} -c 'import os; os.system(\"claude\")'"
    cases = {
        "variable": ("ANTHROPIC_AUTH_TOKEN=hunter2-a claude", "it had ANTHROPIC_AUTH_TOKEN"),
        "argument": ("""claude --settings '{"apiKey": "hunter2-b"}'""", "held a secret"),
        "unclear": ("claude --future 'fix the bug'", "may be its value, or the first prompt"),
        "wrapped": (wrapper, "which may have restricted it"),
    }
    if shutil.which("setpriv"):
        cases["confined"] = "setpriv --no-new-privs claude", "it ran in a sandbox"
    for name, (line, _) in cases.items():
        agents.start(name, line)
    refused = mux.run("agent", "restart", "wrapped")
    assert "agent_not_resumable" in refused.stderr
    ids = {name: mux.format("#{agent_conversation}", f"{name}:") for name in cases}
    reboot(agents, len(cases))
    for name, (_, reason) in cases.items():
        wait_until(
            lambda n=name: f"--resume {ids[n]}" in screen(mux, n), lambda n=name: screen(mux, n)
        )
        assert reason in screen(mux, name)
        assert mux.format("#{agent_outcome}", f"{name}:") == "exited"
    assert agents.starts() == []
    assert not any("hunter2" in path.read_text() for path in snapshot_paths(mux))
    terminal = mux.terminal("attach", "-t", "variable", columns=160)
    terminal.wait_for("[variable]")
    terminal.type("\x02G")
    terminal.wait_for("Did not come back: an argument held a secret")
    mux("send", "-t", "variable:", "Enter")
    agents.adopt("variable", agents.pane("variable"), talks=False)
    assert agents.ask("variable", "recall") == "say I am variable"


def test_a_wrapper_is_run_again(mux, agents):
    agents.start("a", "timeout --foreground 500 claude --restricted")
    real = agents.install("hidden").rename(mux.home / "hidden/robot")
    wrapper = agents.install("wrapped")
    wrapper.write_text(f'#!/bin/sh\nSET_UP=1 HERDR_AGENT=claude exec {real} "$@"\n')
    agents.start("b", f"PATH={wrapper.parent}:$PATH claude --restricted")
    reboot(agents, 2)
    assert [agents.ask(name, "recall") for name in "ab"] == ["say I am a", "say I am b"]
    assert mux.format("#{pane_current_command}", "a:") == "timeout"
    assert [start["argv"][-1] for start in agents.starts()] == ["--restricted"] * 2
    assert {start["env"].get("SET_UP") for start in agents.starts()} == {"1", None}


def test_the_inbox_tells_who_came_back_and_who_was_cut_off(mux, agents):
    for name, prompt in (("working", "work hard"), ("asking", "run make"), ("paused", "")):
        agents.start(name)
        if prompt:
            mux("agent", "prompt", name, prompt)
    mux("run", f"kill -TSTP {agents.starts()[-1]['pid']}")
    mux.wait_for_format("#{agent_suspended}", "1", "paused:")
    agents.start("fresh", talks=False)
    wait_for_snapshot(
        mux, lambda panes: sum(bool(p["agent"] and p["agent"]["cut_off"]) for p in panes) == 2
    )
    reboot(agents, 4, lambda agent: agent["name"] and (agent["conversation"] or agent["is_new"]))
    for name in ("working", "asking", "paused", "fresh"):
        mux("agent", "wake", name)
    assert sorted(len(start["argv"]) for start in agents.starts(4)) == [1, 3, 3, 3]
    terminal = mux.terminal("attach", "-t", "fresh", columns=160)
    terminal.wait_for("[fresh]")
    terminal.type("\x02G")
    for note in ("Restored, cut off in mid-turn", "Restored, cut off at a question"):
        terminal.wait_for(note)


def test_many_start_a_few_at_a_time_and_one_that_is_wanted_goes_first(mux, agents):
    for name in "abcde":
        agents.start(name)
    (mux.home / "hold").touch()
    reboot(agents, 5)
    first = {start["env"]["TMUX_PANE"] for start in agents.starts(3)}
    time.sleep(0.5)  # for a fourth that must not come
    assert len(agents.starts()) == 3
    late = next(name for name in "abcde" if agents.pane(name) not in first)
    mux("agent", "prompt", late, "say early", "--queue")
    assert agents.starts(4)[3]["env"]["TMUX_PANE"] == agents.pane(late)
    (mux.home / "hold").unlink()
    agents.starts(5)
    assert agents.ask(late, "recall") == f"say I am {late}; say early"


def test_a_prompt_that_was_held_at_a_power_cut_is_listed_as_undelivered(mux, agents):
    agents.start("a", "claude")
    mux.run("agent", "prompt", "a", "limit 600", "--wait")
    held = mux.json("agent", "prompt", "a", "say tomorrow", "--queue")["prompt_id"]
    wait_for_snapshot(mux, lambda panes: any(held in pane["held"] for pane in panes))
    assert not any("tomorrow" in path.read_text() for path in snapshot_paths(mux))
    reboot(agents)
    assert agents.ask("a", "say back") == "back"
    (lost,) = mux.json("agent", "queue")["prompts"]
    assert (lost["prompt_id"], lost["status"]) == (held, "undelivered")


def test_an_agent_whose_launch_was_not_saved_comes_back_with_a_warning(mux, agents):
    agents.start("a")
    with (mux.home / ".tmux.conf").open("a") as config:
        config.write("""set -g @agent-notify-command 'sh -c "echo $* >>~/told" -'\n""")
    wait_for_snapshot(mux, lambda panes: panes[0]["agent"] and panes[0]["agent"]["conversation"])
    cut_power(mux)
    (path,) = snapshot_paths(mux)
    path.write_text(re.sub(r'"program":\[[^]]*\]', '"program":[]', path.read_text()))
    mux("restore")
    told = mux.home / "told"
    wait_until(lambda: told.exists() and "check its rights" in told.read_text())
    assert agents.ask(agents.pane("a"), "recall") == "say I am a"


@pytest.mark.skipif(sys.platform == "darwin" or not shutil.which("bash"), reason="needs GNU's bash")
def test_a_restored_bash_is_a_login_shell_like_any_other(mux, agents):
    agents.start("a")
    settings = 'shopt; set -o; echo "$HISTFILE $MAILCHECK ${ENV-none}"'
    (mux.home / ".bash_profile").write_text(
        f'({settings}) >"new$$"; mv "new$$" "settings$TMUX_PANE"\n'
    )
    (mux.home / ".tmux.conf").write_text(f"set -g default-shell {shutil.which('bash')}\n")
    reboot(agents)
    panes = agents.pane("a"), mux("new", "-dPF#D", "-c", str(mux.home))
    restored, plain = paths = [mux.home / f"settings{pane}" for pane in panes]
    wait_until(lambda: all(path.exists() for path in paths))
    assert restored.read_text() == plain.read_text()
    assert re.search(r"login_shell\s+on", restored.read_text())


def test_a_programs_line_is_not_typed_at_a_start_up_file_that_reads(mux):
    (mux.home / ".tmux.conf").write_text(
        "set -g @restore-programs tail; set -g default-shell /bin/sh"
    )
    mux("new", "-d", "exec tail -f /dev/null")
    wait_for_snapshot(mux, lambda panes: panes[0].get("program"))
    cut_power(mux)
    asking = "stty -icanon min 0 time 10; printf 'Update? '; head -c1 >typed; stty sane; echo\n"
    (mux.home / ".profile").write_text(asking)
    mux("restore")
    mux.wait_for_format("#{pane_current_command}", "tail")
    assert (mux.home / "typed").read_text() == ""
