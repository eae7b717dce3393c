"""Each guide from its first step to its last, with what its reader is told to expect."""

import time
from pathlib import Path

from compat.guides.reader import Reader
from compat.harness import wait_until
from compat.harness.repository import Checkout

PREFIX = "\x02"
_READING_SECONDS = 0.6  # the inbox takes no answer to a question that has only just appeared


def agents(mux):
    return {each.get("name") or each["agent"]: each for each in mux.api("agent.list")["agents"]}


def states(mux):
    return {name: each["agent_status"] for name, each in agents(mux).items()}


def coming_from_tmux(mux, tmux, patience=30, sizes=()):
    """`tmux` is a real one, on the default socket of the same HOME."""
    reader = Reader(mux, "guides/coming-from-tmux.md", patience, sizes)
    tmux("new", "-d", "-s", "work", "-n", "editor", "cat", ";", "set", "-g", "prefix", "C-a")
    reader.run("Check your config")
    assert "editor" in reader.run("Bring your sessions")
    reader.run("Either copy them")
    assert mux.format("#S #W #{prefix}") == "work editor C-a"
    mux("set", "-s", "exit-empty", "off", ";", "kill-session")  # to try the other way too
    reader.run("Or keep the programs running", agrees=True)
    assert mux.format("#{pane_pid}") == tmux.format("#{pane_pid}", "%0")
    reader.run("Or keep the programs running")
    assert tmux.format("#S #W", "%0") == "work editor"
    wait_until(lambda: not mux("list-sessions"))
    terminal = reader.open("Attach")
    reader.see(terminal, '"')
    reader.look(terminal, "attached, after an import")
    reader.press(terminal, "\x01", "d")
    reader.finish(terminal)
    shim = Path(mux.env["HOME"]) / ".local/bin/tmux"
    reader.run("Point your scripts")
    assert shim.resolve() == Path(mux.executable).resolve()
    reader.run("Point your scripts")
    assert not shim.exists() and not reader.left


def a_day_with_agents(mux, patience=30, sizes=()):
    reader = Reader(mux, "guides/a-day-with-agents.md", patience, sizes)
    terminal = reader.open("Start two agents")
    reader.see(terminal, "[shop]")
    for window, (kind, prompt) in enumerate(
        [("claude", "Run the tests"), ("codex", "Describe this project")], 1
    ):
        reader.press(terminal, reader.quote(kind), "\r")
        reader.wait(lambda kind=kind: states(mux).get(kind) == "idle", terminal)
        reader.press(terminal, reader.quote(prompt))
        reader.see(terminal, prompt)
        time.sleep(_READING_SECONDS)
        reader.press(terminal, f"\r{PREFIX}c")  # at once, so that its turn ends unseen
        reader.see(terminal, f"{window}:sh")
    reader.wait(lambda: states(mux) == {"claude": "blocked", "codex": "done"}, terminal)
    reader.see(terminal, "! blocked")
    reader.see(terminal, "✓ done")
    reader.look(terminal, "badges")

    reader.press(terminal, PREFIX, "G")
    reader.see(terminal, "y approve")
    reader.look(terminal, "a question in the inbox")
    time.sleep(_READING_SECONDS)
    reader.press(terminal, "y")
    reader.wait(lambda: states(mux)["claude"] == "done", terminal)
    assert (mux.home / "tested").exists()
    reader.look(terminal, "the inbox, after the answer")
    reader.press(terminal, "q")

    assert "docs" in reader.run("Name them")
    assert "is asleep" in reader.run("Try another idea")
    assert agents(mux)["docs"]["asleep"] and "other" in agents(mux)
    reader.press(terminal, PREFIX, "d")
    reader.finish(terminal)

    conversation = mux.format("#{agent_conversation}", "shop:0")
    reader.run("Shut down")
    terminal = reader.open("Shut down")
    reader.see(terminal, "[shop]")
    reader.wait(lambda: states(mux).keys() == {"tests", "docs", "other"}, terminal)
    reader.wait(lambda: states(mux)["tests"] in ("idle", "done"), terminal)
    reader.look(terminal, "back after a stop")
    assert conversation and mux.format("#{agent_conversation}", "shop:0") == conversation
    assert "Describe this project" in reader.run("Find an old conversation")
    reader.run("If a badge looks wrong")
    assert not reader.left


def scripting(mux, patience=30, sizes=()):
    reader = Reader(mux, "guides/scripting.md", patience, sizes)
    Checkout.make(mux, ".", {".gitignore": "*\n"})
    reader.run("Ask, and get the answer")
    assert (mux.home / "about.txt").read_text() == "It is a small shop.\n"
    printed = reader.run("Answer its questions")
    assert "blocked" in printed and "touch tested" in printed and printed.endswith("All done.")
    assert reader.run("Notice when it fails").endswith("There are no notes")
    assert reader.run("Run several at once").endswith("The commit looks sound.")
    assert "Change" in reader.run("Run a command in a pane")
    reader.run("Let agents do this themselves")
    assert (Path(mux.env["HOME"]) / ".claude/skills/herdrmux/SKILL.md").exists()
    reader.run("Clean up")
    assert agents(mux) == {} and not reader.left


def tasks(mux, patience=30, sizes=()):
    reader = Reader(mux, "guides/tasks.md", patience, sizes)
    Checkout.make(mux, "another")  # which tells git who the reader is
    reader.run("Make a project", agrees=True)
    main = Checkout(mux, reader.directory)
    reader.run("Start three tasks")

    attached = reader.open("Answer their questions")
    reader.see(attached, "blocked")
    reader.press(attached, PREFIX, "c")  # so that no agent is seen to finish
    reader.see(attached, "1:sh")
    reader.press(attached, PREFIX, "G")
    reader.see(attached, "? keys")
    reader.look(attached, "new tasks in the inbox")

    def approve_until_done():
        if "blocked" in states(mux).values() and "y approve" in attached.text:
            time.sleep(_READING_SECONDS)
            reader.press(attached, "y")
        reader.press(attached, "g")
        return [each.get("outcome") for each in agents(mux).values()] == ["ok"] * 3

    reader.wait(approve_until_done, attached)
    reader.look(attached, "finished tasks in the inbox")
    attached.close()
    reader.run("See what would conflict")
    reader.run("Merge one unseen")

    review = reader.open("Review another")
    reader.see(review, "COLOUR = 'red'")
    reader.look(review, "the review")
    comment = reader.quote("A darker shade, please")
    reader.press(review, "j", "c", comment, "\r", "S")
    reader.see(review, "Sent 1 comment")
    reader.look(review, "the review, with a comment sent")
    mux("agent", "wait", "red", "--timeout=30s")
    assert comment in mux("agent", "read", "red")
    reader.press(review, "M")
    reader.see(review, "Merge red into main?")
    reader.look(review, "the review, before a merge")
    reader.press(review, "m")
    reader.finish(review)

    reader.run("Deal with the conflict")
    assert "red" in main.read("theme.py") and main.read("notes.txt")
    assert main("branch") == "* main" and len(main("worktree", "list").splitlines()) == 1
    assert not reader.left
