"""The inbox, the sidebar and prefix g, with stand-in agents and a real client."""

import time

import pytest

from compat.harness import stand_in_agent, wait_until
from herdrmux.client.panels.inbox import READING_SECONDS
from herdrmux.terminal.modes import MOUSE_DRAGS


@pytest.fixture
def mux(mux):
    mux("new", "-d", "-s", "work", "-n", "shell", "cat")
    mux("set", "-g", "assume-paste-time", "0", ";", "set", "-g", "@agent-notify", "off")
    return mux


def start(mux, name, prompt, state, how=("neww", "-d", "-t", "work:")):
    """Returns a function that gives all that the agent has read."""
    log = mux.home / f"{name}.log"
    log.touch()
    pane = mux(*how, "-PF", "#D", "-n", name, *stand_in_agent.command(prompt, log=log))
    mux.wait_for_format("#{agent_state}", state, pane)
    return log.read_bytes


def attach(mux, **size):
    terminal = mux.terminal("attach", "-t", "work", **size)
    terminal.wait_for("[work]")
    return terminal


def read_and_press(terminal, text, key):
    terminal.wait_for(text)
    time.sleep(READING_SECONDS)  # a key that comes sooner is refused
    terminal.type(key)


def click(terminal, text):
    y, line = next((y, line) for y, line in enumerate(terminal.lines, 1) if text in line)
    terminal.type(f"\x1b[<0;{line.index(text) + 1};{y}M\x1b[<0;{line.index(text) + 1};{y}m")


def test_agents_are_listed_by_urgency_and_answered(mux):
    (mux.home / ".git").mkdir()
    (mux.home / ".git/HEAD").write_text("ref: refs/heads/topic\n")
    resting = start(mux, "resting", "hello", "idle")
    first = start(mux, "first", "run make one", "blocked")
    second = start(mux, "second", "run make two", "blocked")
    third = start(mux, "third", "run make three", "blocked")
    mux("copy-mode", "-t", "first")
    terminal = attach(mux, columns=110, rows=30)
    terminal.type("\x02Gxx")  # keys on their way as it opens are not the pane's
    terminal.wait_for("y approve")
    terminal.wait_for("topic")
    order = [terminal.text.index(f"  {name}  ") for name in ("first", "second", "third", "resting")]
    assert order == sorted(order)
    assert "first asks" in terminal.text

    terminal.type("yy")
    read_and_press(terminal, "second asks", "n")
    read_and_press(terminal, "third asks", "2")
    terminal.wait_for("Sent to third")

    terminal.wait_until(lambda: "blocked" not in terminal.text)
    assert (first(), second(), third()) == (b"\r", b"\x1b", b"\x1b[B\r")
    click(terminal, "resting")
    terminal.wait_for("● hello")
    terminal.type("rsay #(yes) $HOME\r")
    wait_until(lambda: resting().endswith(b"\r"))
    assert resting() == b"\x1b[200~say #(yes) $HOME\x1b[201~\r"

    terminal.wait_for("Sent to resting")
    terminal.type("\r")
    mux.wait_for_format("#W", "resting")
    terminal.wait_until(lambda: "Inbox" not in terminal.text)
    assert mux("capture-pane", "-p", "-t", "shell").strip() == ""


def test_a_reply_is_not_sent_to_a_question_that_replaced_its_own(mux):
    read = start(mux, "agent", "run ls && rm -rf data", "blocked")
    terminal = attach(mux)
    terminal.type("\x02G")
    terminal.wait_for("y approve")
    terminal.type("r1 more thing")
    terminal.wait_for("Decline, and say: 1 more thing")
    mux("send-keys", "-t", "agent", "C-n")
    read_and_press(terminal, "│   rm -rf data", "\r")
    terminal.wait_for("The question has changed")
    assert read() == b"\x0e"

    terminal.type("\r")  # now that it has been seen
    mux.wait_for_text("● 1 more thing", "agent")
    assert read() == b"\x0e\x1b\x1b[200~1 more thing\x1b[201~\r"


def test_a_draft_is_never_sent_along_with_a_reply(mux):
    read = start(mux, "agent", "hello", "idle")
    mux("send-keys", "-t", "agent", "half")
    terminal = attach(mux)
    terminal.type("\x02G")
    terminal.wait_for("Typed, not sent: half")
    terminal.type("rmore\r")
    terminal.wait_for("holds unsent text")
    assert read() == b"half"
    for columns, rows in ((1, 1), (13, 7), (30, 8), (300, 90)):
        terminal.resize(columns, rows)
        wait_until(lambda n=columns: terminal.read() or mux.format("#{client_width}") == str(n))
    terminal.wait_for("Inbox")


def test_prefix_g_goes_round_those_that_wait(mux):
    mux("set", "-g", "display-time", "0")
    terminal = attach(mux)
    terminal.type("\x02g")
    terminal.wait_for("No agent is waiting")
    start(mux, "finished", "hello", "idle")
    mux("send-keys", "-t", "finished", "work Thinking", "Enter")
    mux.wait_for_format("#{agent_state}", "working", "finished")
    mux("send-keys", "-t", "finished", "Escape")
    mux.wait_for_format("#{agent_state}", "done", "finished")
    start(mux, "older", "run ls", "blocked", how=("new", "-d", "-s", "older"))
    start(mux, "newer", "run ls", "blocked")
    for name in ("older", "newer", "finished", "older"):
        terminal.type("\x02g")
        wait_until(lambda name=name: mux("list-clients", "-F", "#W") == name)
        terminal.wait_for(f"{name}*")


def test_the_sidebar_takes_columns_and_clicks(mux):
    start(mux, "agent", "run ls", "blocked", how=("new", "-d", "-s", "agents"))
    terminal = attach(mux)
    terminal.type("\x02B")
    mux.wait_for_format("#{window_width}", "52", "work:")
    terminal.wait_for("!  agent")
    terminal.type("typed")
    terminal.wait_until(
        lambda: terminal.lines[0][28:] == "typed" and terminal.screen.cursor.x == 33
    )

    click(terminal, "!  agent")
    terminal.wait_for("│[agents]")
    terminal.wait_for("▾agents")
    click(terminal, " work")
    terminal.wait_for("│[work]")

    mux("set", "-g", "mouse", "on", ";", "bind", "-n", "MouseDown1Pane", "set -gF @x '#{mouse_x}'")
    terminal.wait_until(lambda: MOUSE_DRAGS in terminal.screen.mode)
    click(terminal, "ped")
    mux.wait_for_format("#{@x}", "2")

    terminal.type("\x02B")
    terminal.wait_until(lambda: terminal.lines[0] == "typed")
    mux.wait_for_format("#{window_width}", "80", "work:")


def test_keys_typed_before_the_list_has_come_wait_for_it(mux):
    read = start(mux, "only", "hello", "idle")
    terminal = attach(mux)
    terminal.type("\x02G\rafter")
    wait_until(lambda: read() == b"after")
    assert mux("capture-pane", "-p", "-t", "shell").strip() == ""


def test_an_inbox_never_opens_with_the_picture_of_the_one_before(mux):
    start(mux, "gone-by-then", "hello", "idle")
    terminal = attach(mux)
    terminal.type("\x02G")
    terminal.wait_for("● hello")
    terminal.type("q")
    mux("kill-window", "-t", "gone-by-then")
    terminal.wait_until(lambda: "gone-by" not in terminal.text)
    terminal.received = b""
    terminal.type("\x02G")
    terminal.wait_for("No agent is running")
    assert b"hello" not in terminal.received
