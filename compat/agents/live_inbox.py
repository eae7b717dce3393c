"""Real agents in the inbox of a phone: python -m compat.agents.live_inbox LIVE [AGENT...]

LIVE is as for compat.agents.live_badges. Each agent is given a prompt and then stopped. Its
conversation is found from the inbox by a word, and resumed with Enter. The screens are printed.
"""

import sys
from pathlib import Path

from compat import harness
from compat.agents.live_badges import AGENTS, isolate, isolated_server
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


def inside(*kinds):
    prepare()
    harness.PATIENCE = 45
    with isolated_server() as mux:
        mux("new", "-d", ";", "set", "-g", "@agent-notify", "off")
        terminal = mux.terminal("attach", columns=45, rows=30)
        for kind in kinds:
            check(mux, terminal, kind)


def main(live, *kinds):
    return isolate(live, "compat.agents.live_inbox", *kinds or AGENTS)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(inside(*sys.argv[2:]) if sys.argv[1] == "--inside" else main(*sys.argv[1:]))
