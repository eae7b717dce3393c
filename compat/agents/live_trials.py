"""Drive real agents: python -m compat.agents.live_trials LIVE [TRIAL...]

LIVE is as in compat.agents.live. The trials:

    example      examples/four_agents.sh, with an approval for each agent
    turns:AGENT  thirty prompts in a row, then a read of more than a screen
    power-cut    Claude Code and Codex come back with their conversations and flags
    bridge       an agent that runs in a real tmux is imported live, and prompted
"""

import re
from pathlib import Path

import psutil

from compat.agents.live import AGENTS, isolated_server, mock_log, run_cases
from compat.fuzz.importing import import_from
from compat.harness import Server, wait_until
from compat.harness.lifecycle import cut_power, wait_for_snapshot

TURNS = 30


def turns_begun():
    return sum(
        each["event"] == "start" and each["reply"] not in ("side", "other") for each in mock_log()
    )


def say(mux, target, text):
    agent = mux.json("agent", "prompt", target, f"say {text}", "--wait", "--timeout=35s")["agent"]
    assert agent["agent_status"] in ("idle", "done"), agent


def example(mux):
    script = Path(__file__).parents[2] / "examples/four_agents.sh"
    mux("new", "-d", "-x120", "-y40", f"sh {script} tool >out 2>&1; echo $? >status; cat")
    wait_until(Path("status").exists, Path("out").read_text, timeout=300)
    printed = Path("out").read_text()
    assert Path("status").read_text() == "0\n", printed
    assert printed.count("approving for") == len(re.findall("(?m)All done", printed)) == 4, printed
    return "four agents were approved, and replied"


def turns(mux, kind):
    mux("new", "-d", "-x100", "-y30")
    mux("agent", "start", "a", "--kind", kind, "--timeout=35s")
    for number in range(TURNS):
        say(mux, "a", f"reply-{number}-end")
    read = mux.api("agent.read", target="a", source="recent", lines=1000)["read"]
    found = {int(number) for number in re.findall(r"reply-(\d+)-end", read["text"])}
    assert turns_begun() == TURNS, turns_begun()
    return (
        f"{TURNS} prompts, {TURNS} turns; a read finds {len(found)} of them. {read.get('note', '')}"
    )


def power_cut(mux):
    flags = {"claude": ["--model", "haiku"], "codex": ["--model", "other-mock"]}
    mux("integration", "install", *flags)
    mux("new", "-d", "-x120", "-y40")
    for kind, words in flags.items():
        if mux.run("agent", "start", kind, "--", kind, *words).returncode:  # to trust the hook
            options = mux.json("agent", "question", kind)["options"]
            mux(
                "agent",
                "answer",
                kind,
                "--option",
                str([o.startswith("Trust") for o in options].index(True) + 1),
            )
            mux("agent", "wait", kind, "--until=idle", "--timeout=30s")
        mux(
            "agent",
            "prompt",
            kind,
            f"say remembered-by-{kind}",
            "--queue",
            "--wait",
            "--timeout=35s",
        )
    wait_for_snapshot(
        mux, lambda panes: sum(bool((p["agent"] or {}).get("conversation")) for p in panes) == 2
    )
    before = mux("lsp", "-aF#D #{agent_kind}")
    cut_power(mux)
    mux.terminal(columns=120, rows=40).wait_for("[0]")
    for kind, words in flags.items():
        wait_until(
            lambda kind=kind: f"remembered-by-{kind}" in mux.run("agent", "read", kind).stdout,
            timeout=60,
        )
        pane = mux.json("agent", "get", kind)["agent"]["pane_id"]
        group = mux.api("pane.process_info", pane_id=pane)["process_info"][
            "foreground_process_group_id"
        ]
        assert psutil.Process(group).cmdline()[-2:] == words
    assert mux("lsp", "-aF#D #{agent_kind}") == before
    return "both are back in their panes, with their conversations and flags"


def bridge(mux):
    with Server("/usr/bin/tmux", ["-f/dev/null"]) as tmux:
        tmux.env, tmux.home = mux.env, mux.home
        pid = tmux("new", "-dPF#{pane_pid}", "-x100", "-y30", "exec claude")
        tmux.wait_for_text("❯")
        import_from(mux, tmux, "--live")
        mux.wait_for_format("#{agent_kind} #{agent_state} #{pane_pid}", f"claude idle {pid}")
        say(mux, "claude", "through-the-bridge")
        assert turns_begun() == 1
        import_from(mux, tmux, "--undo")
        tmux.wait_for_text("through-the-bridge")
        assert tmux.format("#{pane_pid}") == pid
    return "the same process got a badge, took a prompt, and went back"


def inside(trial):
    name, *arguments = trial.split(":")
    with isolated_server() as mux:
        print(f"{trial}: {globals()[name.replace('-', '_')](mux, *arguments)}", flush=True)


if __name__ == "__main__":
    run_cases(inside, ("example", "power-cut", "bridge", *(f"turns:{kind}" for kind in AGENTS)))
