import re

import pytest

from compat.harness import wait_until
from herdrmux.cli.tasks.review.document import build_rows

CODE = "".join(f"value_{number} = {number}\n" for number in range(1, 61))


@pytest.fixture
def blue(shop):
    shop.main.commit({"cart.py": CODE, "old.txt": "same\n" * 9, "kind": "a file\n"})
    made = shop.new("blue", agents=["claude"])
    edited = CODE.replace("= 5\n", "= 'five'\nextra = None\n").replace("= 50\n", "= 'fifty'\n")
    made.write({"cart.py": edited})
    return made


def review(shop, **size):
    terminal = shop.mux.terminal("task", "review", "blue", "--cwd=shop", **size)
    terminal.wait_for("q close")  # the last to be drawn
    return terminal


def cursor_line(terminal):
    return next((line for line in terminal.lines if "▸" in line), "")


def goes_to(terminal, keys, text):
    terminal.type(keys)
    terminal.wait_until(lambda: text in cursor_line(terminal))


def test_comments_outlast_the_screen_and_the_server_and_go_as_one_prompt(shop, blue):
    terminal = review(shop)
    goes_to(terminal, "j", "'five'")
    terminal.type("vjcUse numbers\nplease\r")
    terminal.wait_for("lines 5-6: Use numbers")
    shop.mux("upgrade")
    goes_to(terminal, "/FIFTY\r/value_50 = 50\r", "-value_50")
    terminal.type("cWhy did this go")
    wait_until(lambda: shop.listed()["blue"]["comments"] == 2)
    terminal.close()  # in the middle of a comment

    blue.write({"cart.py": "import os\n" + blue.read("cart.py")})
    terminal = review(shop)
    terminal.wait_for("Use numbers")
    below = terminal.lines[next(y for y, text in enumerate(terminal.lines) if "extra" in text) + 1]
    assert "Use numbers" in below
    terminal.type("S")
    terminal.wait_for("Sent 2 comments")
    assert "cart.py:5-6\n> value_5 = 'five'\n> extra = None\nUse numbers\nplease\n" in shop.typed
    assert "cart.py:50 (removed lines" in shop.typed and shop.typed.count("\r") == 1
    wait_until(lambda: shop.listed()["blue"]["comments"] == 0)


def test_comments_wait_for_a_busy_agent_and_stay_if_it_never_gets_them(shop, blue):
    shop.mux("agent", "prompt", "blue", "work on it")
    shop.mux("agent", "wait", "blue", "--until=working")
    shop("comment", "blue", path="cart.py", line=5, text="later")
    assert shop("send_comments", "blue")["queued"]
    assert shop.refusal("send_comments", "blue").code == "no_comments"
    shop.mux("kill-session", "-t", "blue")
    assert [each["is_queued"] for each in shop("diff", "blue")["comments"]] == [False]
    assert shop.refusal("send_comments", "blue").code == "agent_not_running"
    shop("start", "blue")
    shop("send_comments", "blue")
    shop.wait_for_prompt("later")


def test_odd_files_are_summarised_and_their_text_stays_text(shop, blue):
    blue("mv", "old.txt", "new.txt")
    (blue.path / "kind").unlink()
    (blue.path / "kind").symlink_to("cart.py")
    nasty = "\x1b]0;owned\x07\x1b[2J\u202e\x9b\r\ndiff --git a/x b/x\n"
    files = {"a\x1b[31m.txt": nasty, "big": "line\n" * 6000, "wide": "x" * (2 << 20)}
    blue.write(files | {"picture.png": b"\x89PNG\0\0", "min.js": "漢" * 9000 + "\n"})
    blue.write({"latin": b"caf\xe9\n"})
    terminal = review(shop, rows=90)
    for words in (
        "+caf<E9>",
        *("a^[[31m.txt", "^[]0;owned^G^[[2J<U+202E><U+009B>^M", "+diff --git a/x b/x"),
        *("too large to show, 30,000 bytes", "too large to show, 2,097,152 bytes"),
        *("binary file, 6 bytes", "renamed from old.txt", "now a link", "more characters"),
    ):
        terminal.wait_for(words)
    refused = shop.mux.terminal("task", "diff", nasty, "--cwd=shop")
    refused.wait_for("no task ^[]0;owned")
    for name in ("big", "wide", "min.js"):
        (blue.path / name).unlink()
    printed = shop.mux.terminal("task", "diff", "blue", "--cwd=shop", rows=90)
    printed.wait_for("+^[]0;owned")
    assert b"\x1b]0;" not in terminal.received + printed.received + refused.received
    for columns, rows in ((12, 3), (200, 5), (80, 24)):
        terminal.resize(columns, rows)
        terminal.type("G?q\t")
    goes_to(terminal, "g\t", "big")
    terminal.type("q")
    assert terminal.wait_for_exit() == 0 and b"Traceback" not in terminal.received


def test_it_is_side_by_side_when_wide_and_takes_the_mouse(shop, blue):
    blue.write({"z.py": "def last():\n    pass\n"})
    shop.new("red").write({"z.py": "other\n"})
    terminal = review(shop, columns=160)
    terminal.wait_for("conflicts with red: z.py")
    assert "-value_5 = 5" in cursor_line(terminal) and "+value_5 = 'five'" in cursor_line(terminal)
    goes_to(terminal, "]", "@@ -47")
    goes_to(terminal, "\x1b[<0;5;4M\x1b[<0;5;4m", "▸z.py")
    y = next(y for y, line in enumerate(terminal.lines, 1) if "def last" in line)
    assert "mdef\x1b[" in terminal.styled_text
    terminal.type(f"\x1b[<0;120;{y}M\x1b[<32;120;{y + 1}M\x1b[<0;120;{y + 1}mcBoth\r")
    terminal.wait_for("lines 1-2: Both")
    terminal.type("Gx")
    terminal.wait_until(lambda: "Both" not in terminal.text)


def test_a_narrow_screen_keeps_the_key_that_sends_and_a_legible_help(shop, blue):
    terminal = review(shop, columns=45, rows=30)
    terminal.type("cWhy?\r")
    terminal.wait_for("S send 1")
    terminal.type("?")
    terminal.wait_until(lambda: "  c Enter    write or edit a comment" in terminal.lines)


def test_check_and_merge_are_one_key_away(shop, blue):
    shop.main.commit({".herdrmux/tasks.yaml": "check: echo went wrong; test -e ~/mended\n"})
    terminal = review(shop)
    terminal.type("\x1b[200~Dy\x1b[201~C")
    terminal.wait_for("Let these run?")
    terminal.type("y")
    terminal.wait_for("The check failed")
    terminal.type("qMm")
    terminal.wait_for("S sync, and send it to the agent")
    terminal.type("S")
    shop.wait_for_prompt("went wrong")
    terminal.wait_for("The check of blue failed")
    (shop.mux.home / "mended").touch()
    wait_until(lambda: shop.listed()["blue"]["state"] not in ("working", "blocked"))
    terminal.type("M")
    terminal.wait_for("Merge blue into main?")
    terminal.type("s")
    assert terminal.wait_for_exit() == 0 and "Merged blue into main" in terminal.text
    assert "'five'" in shop.main.read("cart.py")


def test_a_comment_whose_line_or_file_has_gone_is_still_shown():
    file = {
        "path": "a",
        "change": "modified",
        "old_mode": "1",
        "mode": "1",
        "hunks": "@@ -1 +1 @@\n-old\n+new\n",
    }
    comment = {"line": 1, "last_line": 1, "is_old": False, "quote": "other", "text": "why"}
    rows = build_rows([file], [comment | {"path": "a"}, comment | {"path": "b"}], False)
    assert [row.kind for row in rows] == ["comment", "file", "comment", "hunk", "code", "code"]


def test_from_the_inbox_it_follows_the_terminals_size_and_its_last_words_are_shown(shop):
    shop.new("red").write({"a.txt": shop.edited(1, "red")})
    terminal = shop.mux.terminal("attach", "-t", "red", ";", "agent-inbox", columns=45, rows=20)
    terminal.wait_for("d review")
    terminal.type("d")
    terminal.wait_for("M merge")
    terminal.resize(100, 30)
    terminal.wait_until(lambda: re.search("D drop .* q close", terminal.lines[-1]))
    terminal.type("c")
    terminal.wait_for("Enter save")
    terminal.type("\x03")
    terminal.wait_for("D drop")
    terminal.type("D")
    terminal.wait_for("Drop red?")
    terminal.type("y")
    terminal.wait_until(lambda: terminal.read() or "Dropped red." in shop.mux("show-messages"))
