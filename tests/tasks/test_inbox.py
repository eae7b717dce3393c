import re


def test_the_inbox_shows_conflicts_and_failed_set_ups_and_opens_the_review(shop):
    shop.settings("setup: echo no compiler; test $HERDRMUX_TASK != broken\n")
    shop.new("red").write({"a.txt": shop.edited(1, "red")})
    terminal = shop.mux.terminal("attach", "-t", "red", ";", "agent-inbox", columns=120)
    terminal.wait_for("t new task")
    terminal.type("t")
    terminal.wait_for("Name:")
    terminal.type("red\rclaude\rbrief hello\r")
    terminal.wait_for("there is a task red already")
    terminal.wait_until(lambda: terminal.text.count("Name: red") == 2)
    terminal.type("\x15blue\r\r\r")
    terminal.wait_for("blue (claude)")
    assert shop.typed.count("brief hello") == 1

    (shop.mux.home / ".herdrmux/worktrees/shop/blue/a.txt").write_text(shop.edited(1, "blue"))
    shop.mux("agent", "prompt", "blue", "brief again", "--wait")
    terminal.wait_for("conflicts with red: a.txt")
    terminal.wait_for("task blue, +1 -1")
    terminal.type("\r")
    shop.mux.wait_for_format("#{session_attached}", "1", "blue:")
    shop.mux("upgrade")
    terminal.wait_until(lambda: not re.search("Inbox|task blue", terminal.text))
    terminal.type("\x02G")
    terminal.wait_for("task blue, +1 -1")
    terminal.type("d")
    terminal.wait_for("+blue")
    terminal.type("Dy")
    terminal.wait_for("It has changes to review, and no agent.")

    terminal.type("d")
    terminal.wait_for("+red")
    terminal.type("Dy")
    terminal.wait_for("No agent is running")

    shop.refusal("new", "broken")
    terminal.wait_until(lambda: re.search(r"failed .* broken .*\n.*status 1", terminal.text))
    terminal.wait_for("no compiler")
