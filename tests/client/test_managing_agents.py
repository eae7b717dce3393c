"""The inbox's actions and history, and the first hint, with a real client."""

from compat.harness import stand_in_agent
from compat.harness.repository import Checkout
from compat.harness.resuming_agent import Agents


def test_agents_are_managed_and_earlier_conversations_resumed_from_the_inbox(mux):
    agents = Agents(mux)
    mux("new", "-d", "-s", "work", "cat", ";", "set", "-g", "@agent-notify", "off")
    shop = Checkout.make(mux, "shop", {"a.txt": "one\n"})
    pane = agents.start("a", "cd shop && claude")
    shop.write({"a.txt": "two\nthree\n"})
    terminal = mux.terminal("attach", "-t", "work", ";", "agent-inbox", columns=100)
    terminal.wait_until(lambda: all(each in terminal.text for each in ("say I am a", "+2 -1  100")))
    mux("agent", "prompt", "a", "work on the invoices")
    terminal.wait_for("i interrupt")
    terminal.wait_for("> work on the invoices")
    assert "esc to interrupt" not in terminal.text
    terminal.type("iy")
    terminal.wait_until(lambda: "Interrupted a." in terminal.text and "m seen" in terminal.text)
    terminal.type("m")
    mux.wait_for_format("#{agent_state}", "idle", pane)
    agents.ask("a", "say the end")
    for keys, outcome in (
        ("Ry", "a is starting again."),
        ("F", "A copy of a"),
        ("sy", "a is asleep."),
    ):
        terminal.type(keys)
        terminal.wait_for(outcome)
        mux("agent", "wait", "a")
    assert "--fork-session" in agents.starts(3)[2]["argv"]
    assert not list(mux.home.rglob("index*.db"))

    mux("kill-session", "-t", "a")
    terminal.type("hinvoic")
    terminal.wait_for("Search: invoic")
    terminal.wait_until(
        lambda: "the invoices" in terminal.text and "searching" not in terminal.text
    )
    terminal.type("\r")
    resumed = agents.starts(4)[3]
    assert resumed["cwd"] == str(shop.path) and "--resume" in resumed["argv"]
    terminal.wait_for("? for shortcuts")
    found = mux.json("agent", "history", "invoices", "--limit=1")["conversations"]
    assert [each["id"] for each in found] == [resumed["argv"][-1]]
    assert mux.api("agent.history", query="invoices", limit=1)["conversations"] == found
    listing = mux.terminal("agent", "history", "on the invoices", columns=200)
    listing.wait_for(f"herdrmux agent resume claude {found[0]['id']} --cwd {shop.path}")
    assert listing.wait_for_exit() == 0
    mux("agent", "history", "--clear")
    assert not list(mux.home.rglob("index*.db"))


def test_the_first_agent_brings_one_hint_and_room_for_the_sessions_name(mux):
    mux.is_new_user = True
    mux("new", "-ds", "fix-login-page", "-n", "shell", "cat")
    terminal = mux.terminal("attach")
    terminal.wait_for("[fix-login0:shell*")  # as in tmux
    mux("neww", "-d", *stand_in_agent.command())
    terminal.wait_for("prefix G (C-b G) opens the inbox")
    terminal.type("x")
    terminal.wait_for("[fix-login-page] 0:shell*")
    mux("set", "-g", "status-left-length", "5")
    terminal.wait_for("[fix-0:shell*")

    mux("agent-sidebar")
    terminal.wait_for("○  claude")
    mux("upgrade")
    mux("neww", "-d", "-n", "later", *stand_in_agent.command())
    mux("pane", "report-metadata", mux.format("#D", "later"), "--source=t", "--token=ci=green")
    terminal.wait_until(lambda: "○  later" in terminal.text and "ci: green" in terminal.text)
    assert mux.format("#{window_width}") == "52"
    assert mux("show-messages").count("opens the inbox") == 1
