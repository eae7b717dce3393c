"""Real agents in the inbox of a phone: python -m compat.agents.live_inbox LIVE [AGENT,...]

LIVE is as in compat.agents.live. Each agent is given a prompt and then stopped. Its
conversation is found from the inbox by a word, and resumed with Enter. The screens are printed.
"""

from pathlib import Path

from compat import harness
from compat.agents.live import AGENTS, isolated_server, run_cases
from compat.agents.live_outcomes import TIMEOUT, prepare

_PROMPT = "say the zucchini is ripe"


def check(mux, terminal, kind):
    word = f"for{kind}"
    pane = mux.json("agent", "start", "a", "--kind", kind, TIMEOUT)["agent"]["pane_id"]
    mux("agent", "prompt", "a", f"{_PROMPT} {word}", "--wait", TIMEOUT)
    terminal.type("\x02G")
    terminal.wait_until(lambda: terminal.text.count("zucchini") == 3 and "context" in terminal.text)
    print(terminal.text)
    mux("agent", "stop", "a")
    mux("pane", "close", pane)
    terminal.type(f"h{word}")
    terminal.wait_for(f"Search: {word}")
    terminal.wait_until(lambda: f" {kind}, " in terminal.text and "search" not in terminal.lines[0])
    print(terminal.text)
    terminal.type("\r")
    mux.wait_for_format("#{agent_state} #{pane_current_path}", f"idle {Path.cwd()}")
    terminal.wait_until(lambda: "zucchini" in terminal.text and "Search:" not in terminal.text)
    mux("kill-window")
    print(f"{kind}: ok", flush=True)


def inside(kinds):
    """They share a HOME, so that each search has the others' conversations to pass over."""
    prepare()
    harness.PATIENCE = 45
    with isolated_server() as mux:
        mux("new", "-d", ";", "set", "-g", "@agent-notify", "off")
        terminal = mux.terminal("attach", columns=45, rows=30)
        for kind in kinds.split(","):
            check(mux, terminal, kind)


if __name__ == "__main__":
    run_cases(inside, [",".join(AGENTS)])
