"""Real agents in the inbox of a phone: python -m compat.agents.live_inbox LIVE [WORD,...]

LIVE is as in compat.agents.live. A WORD is an agent, or another size such as 80x24 at which to
print the screens. From the inbox, each agent is interrupted, marked as seen, restarted, forked and
put to sleep. Its conversation is then found by a word, and resumed with Enter.
"""

from pathlib import Path

from compat import harness
from compat.agents.live import AGENTS, isolated_server, run_cases
from compat.agents.live_outcomes import TIMEOUT, prepare
from compat.guides.screens import look, split_sizes

_PHONE = 45, 30
_PROMPT = "say the zucchini is ripe"


def wait(terminal, condition):
    harness.wait_until(
        lambda: terminal.read() or condition(), lambda: terminal.text, 2 * harness.PATIENCE
    )


def see(terminal, *texts):
    wait(terminal, lambda: any(each in " ".join(terminal.text.split()) for each in texts))


def manage(mux, terminal, kind, sizes):
    mux("agent", "prompt", "a", "long")
    see(terminal, "The parser")
    look(terminal, f"{kind} at work", sizes)
    terminal.type("iy")
    see(terminal, "▸ ■ stopped")  # the status line has it before the inbox does
    look(terminal, f"{kind}, interrupted", sizes)
    terminal.type("m")
    see(terminal, "▸ ○ idle")
    terminal.type("Ry")
    see(terminal, "a is starting again")
    mux("agent", "prompt", "a", "say back again", "--queue", "--wait", TIMEOUT)
    see(terminal, "▸ ✓ done")
    terminal.type("F")
    see(terminal, "A copy of a", "has no way to copy")
    for copy in mux("list-panes", "-aF#D").split()[2:]:
        wait(terminal, lambda copy=copy: "back again" in mux("capture-pane", "-pt", copy))
        mux("kill-pane", "-t", copy)
    terminal.type("sy")
    see(terminal, "a is asleep")
    look(terminal, f"{kind}, asleep", sizes)


def check(mux, terminal, kind, sizes):
    word = f"for{kind}"
    pane = mux.json("agent", "start", "a", "--kind", kind, TIMEOUT)["agent"]["pane_id"]
    mux("agent", "prompt", "a", f"{_PROMPT} {word}", "--wait", TIMEOUT)
    terminal.type("\x02G")
    terminal.wait_until(lambda: terminal.text.count("zucchini") == 3 and "context" in terminal.text)
    look(terminal, f"{kind}'s answer", sizes)
    manage(mux, terminal, kind, sizes)
    mux("pane", "close", pane)
    terminal.type(f"h{word}")
    terminal.wait_for(f"Search: {word}")
    terminal.wait_until(lambda: f" {kind}, " in terminal.text and "search" not in terminal.lines[0])
    look(terminal, f"{kind} in the history", sizes)
    terminal.type("\r")
    wait(
        terminal, lambda: mux.format("#{agent_state} #{pane_current_path}") == f"idle {Path.cwd()}"
    )
    wait(terminal, lambda: "back again" in terminal.text and "Search:" not in terminal.text)
    mux("kill-window")
    print(f"{kind}: ok", flush=True)


def inside(words):
    """They share a HOME, so that each search has the others' conversations to pass over."""
    sizes, kinds = split_sizes(words.split(","))
    prepare()
    harness.PATIENCE = 45
    with isolated_server() as mux:
        mux("new", "-d", ";", "set", "-g", "@agent-notify", "off")
        terminal = mux.terminal("attach", columns=_PHONE[0], rows=_PHONE[1])
        for kind in kinds or AGENTS:
            check(mux, terminal, kind, [_PHONE, *sizes])


if __name__ == "__main__":
    run_cases(inside, [",".join(AGENTS)])
