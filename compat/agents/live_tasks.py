"""Three tasks with real agents: python -m compat.agents.live_tasks LIVE

LIVE is as in compat.agents.live. Claude Code, Codex and Gemini each take a task from `new`
to merged or dropped. Once the repository has been made, git is only asked what came of it.
"""

import json
import os
import time
from pathlib import Path

from compat.agents.live import (
    isolated_server,
    run_cases,
)
from compat.harness import wait_until
from compat.harness.repository import Checkout

PATIENCE = 120
TASKS = {
    "red": ("claude", "run sed -i s/grey/red/ theme.py"),
    "blue": ("codex", "run sed -i s/grey/blue/ theme.py"),
    "notes": ("gemini", "run cp theme.py notes.py"),
}
PROJECT = {
    "theme.py": "COLOUR = 'grey'\n",
    ".gitignore": ".env\nport\n",
    ".worktreeinclude": ".env\n",
    ".herdrmux/tasks.yaml": "setup: echo $HERDRMUX_PORT >port\ncheck: test -s .env -a -s port\n",
}


def listed(mux):
    return {each["name"]: each for each in mux.json("task", "list")["tasks"]}


def replies():
    """Of the model to prompts that its script lacks, as a review's is."""
    entries = map(json.loads, Path(os.environ["MOCK_LOG"]).read_text().splitlines())
    return sum((each["event"], each["reply"]) == ("end", "other") for each in entries)


def answer(mux, name):
    """As a user who trusts the folder and approves the command would."""
    question = mux.api("agent.question", target=name)
    options = question.get("options", [])
    wanted = [
        at for at, each in enumerate(options, 1) if each.startswith(("Yes", "Trust", "Allow"))
    ]
    if wanted and not mux.run("agent", "answer", name, f"--option={wanted[0]}").returncode:
        print(f"{name}: answered {options[wanted[0] - 1]!r}", flush=True)


def let_work(mux):
    def have_finished():
        agents = mux.api("agent.list")["agents"]
        for each in agents:
            if each["agent_status"] == "blocked":
                answer(mux, each["name"])
        time.sleep(1)
        is_quiet = all(each["agent_status"] in ("idle", "done") for each in agents)
        return is_quiet and all(each["added"] for each in listed(mux).values())

    wait_until(have_finished, lambda: str(listed(mux)), 2 * PATIENCE)


def review_and_merge(mux, terminal, name):
    terminal.type("\x02G")
    terminal.wait_for("conflicts with")
    for _ in TASKS:
        selected = next(line for line in terminal.lines if "▸" in line)
        if f" {name} " in selected[:30]:
            break
        terminal.type("j")
        terminal.wait_until(
            lambda old=selected[5:26]: not any("▸" in t and old in t for t in terminal.lines)
        )
    terminal.wait_for("d review")
    terminal.type("d")
    terminal.wait_for("+COLOUR = 'red'")
    print(terminal.text, flush=True)
    before = replies()
    terminal.type("jcA darker shade, please\rS")
    terminal.wait_for("Sent 1 comment")
    wait_until(lambda: replies() > before, timeout=PATIENCE)
    mux.wait_for_text("theme.py:1", name + ":")
    mux.wait_for_text("A darker shade, please", name + ":")
    mux("agent", "wait", name, "--timeout=30s")
    terminal.type("M")
    terminal.wait_for(f"Merge {name} into main?")
    terminal.type("s")
    wait_until(lambda: name not in listed(mux), lambda: terminal.text, PATIENCE)
    terminal.wait_for("conflicts with main")


def walk_through(mux):
    main = Checkout.make(mux, ".", PROJECT)
    main.write({".env": "KEY=1\n"})
    terminal = mux.terminal("new-session", columns=120, rows=30)
    terminal.wait_for("[0]")
    mux("task", "approve", "--yes")
    for name, (kind, prompt) in TASKS.items():
        task = mux.json("task", "new", name, "--agent", kind, "--prompt", prompt)["tasks"][0]
        print(f"{name}: {kind} is {task['state']}", flush=True)
    let_work(mux)
    conflicts = {name: [c["with"] for c in each["conflicts"]] for name, each in listed(mux).items()}
    assert conflicts == {"red": ["blue"], "blue": ["red"], "notes": []}, conflicts
    for name in TASKS:
        assert "\n+COLOUR" in mux("task", "diff", name, "--last-turn"), name
    table = mux.terminal("task", "list", columns=100, rows=12)
    table.wait_for_exit()
    print(table.text.strip(), flush=True)

    mux("task", "merge", "notes", "--commit")
    review_and_merge(mux, terminal, "red")
    assert "merge_conflict" in mux.run("task", "merge", "blue", "--commit").stderr
    mux("task", "drop", "blue")
    assert (main.read("theme.py"), main.read("notes.py")) == (
        "COLOUR = 'red'\n",
        "COLOUR = 'grey'\n",
    )
    assert (main("branch"), main("status", "--porcelain"), listed(mux)) == ("* main", "", {})
    assert mux.api("agent.list")["agents"] == []
    assert not list(Path.home().glob(".herdrmux/worktrees/*/*"))
    print("two tasks merged and one dropped, with a forecast conflict and a comment delivered")


def inside(_case):
    with isolated_server() as mux:
        walk_through(mux)


if __name__ == "__main__":
    run_cases(inside, ["tasks"])
