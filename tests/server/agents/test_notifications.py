import re
import sys

import pytest

from compat.harness import stand_in_agent, wait_until
from herdrmux.server.agents.notifier import words_of
from herdrmux.system.git import branch_of


def recorder(path):
    """A program that notes each call's arguments on a line."""
    path.write_text(
        f"#!{sys.executable} -S\nimport sys\nprint(sys.argv[1:], file=open(__file__ + '.log', 'a'))"
    )
    path.chmod(0o755)
    (log := path.with_name(path.name + ".log")).touch()
    return lambda: log.read_text().splitlines()


def test_each_way_tells_once_and_text_stays_text(mux):
    mux.env["PATH"] = f"{mux.home}:{mux.env['PATH']}"
    own, system = recorder(mux.home / "my notifier"), recorder(mux.home / "notify-send")
    mux("new", "-d", "-s", "work", *stand_in_agent.command("hello"))
    mux("set", "-g", "@agent-notify", "message, bell,osc9,osc99,osc777,system")
    mux("set", "-g", "@agent-notify-command", "'~/my notifier' --flag")
    other = mux.terminal("attach", columns=120)
    other.wait_for("idle")
    terminal = mux.terminal("attach", columns=120)
    terminal.wait_for("idle")
    terminal.type("run watched\r")
    terminal.wait_for("blocked")
    terminal.received = other.received = b""

    mux("neww", "-d", *stand_in_agent.command("run $(touch a); #(touch b) #[fg=red]<b>"))
    title, body = "claude needs attention", "in work:1 · $(touch a); #(touch b) #[fg=red]<b>"
    other.wait_for(f"{title} {body}")
    wait_until(lambda: own() and system())

    mux("neww", "-d", "-n", "job", r"printf '\033]9;built\a\033]9;built\a\033]9;4;1\a'; cat")
    terminal.wait_for("Pane work:2 (job): built")
    wait_until(lambda: len(own()) > 1 and len(system()) > 1)
    assert own() == [str(["--flag", title, body]), str(["--flag", "Pane work:2 (job)", "built"])]
    assert system()[0] == str(["--app-name=herdrmux", "--", title, body[:-3] + "&lt;b&gt;"])
    received = terminal.received.decode()
    assert received.count(f"\x1b]9;{title} {body}\x1b\\") == 1
    assert received.count(f"\x1b]777;notify;{title};{body.replace(';', ',')}\x1b\\") == 1
    assert len(re.findall(f"\x1b]99;i=[^;]*:d=0;{title}", received)) == 1
    assert received.count("\a") == 2
    assert b"\a" not in other.received
    assert not {"a", "b"} & {path.name for path in mux.home.iterdir()}

    mux("set", "-g", "@agent-notify-command", "/no/such/program")
    mux("neww", "-d", *stand_in_agent.command("run ls"))
    terminal.wait_for("cannot run /no/such/program")


@pytest.mark.parametrize(
    ("sequence", "words"),
    [
        ("9;42 tests passed", "42 tests passed"),
        ("9;9;/some/folder", ""),
        ("777;notify;Build;done; at last", "Build: done; at last"),
        ("777;precmd", ""),
        ("99;i=1:p=?;", ""),
        ("99;i=1:e=1:p=body;G1szMW1oaQ", "[31mhi"),
        ("99;e=1;é", ""),
    ],
)
def test_a_programs_notification_is_read_as_plain_words(sequence, words):
    assert words_of(sequence) == words


def test_the_branch_is_found_from_below_and_in_a_worktree(tmp_path):
    (private := tmp_path / "main/.git/worktrees/side").mkdir(parents=True)
    (private / "HEAD").write_bytes(b"ref: refs/heads/fix/it\r\n")
    (tmp_path / "main/.git/HEAD").write_text("0123456789abcdef\n")
    (tmp_path / "side/deep").mkdir(parents=True)
    (tmp_path / "side/.git").write_text("gitdir: ../main/.git/worktrees/side\n")
    assert branch_of(str(tmp_path / "side/deep")) == "fix/it"
    assert branch_of(str(tmp_path / "main")) == "0123456"
    assert branch_of("/") == ""


def test_a_phone_has_room_for_the_first_hint_and_the_badges(mux):
    mux.is_new_user = True
    terminal = mux.terminal(
        "new", "-s", "shop", "cat", ";", "set", "assume-paste-time", "0", columns=45
    )
    terminal.wait_until(lambda: re.search(r"\d\d:\d\d \d\d-", terminal.lines[-1]))
    mux("neww", "-d", "-n", "tests", *stand_in_agent.command("hello"))
    wait_until(lambda: terminal.read() or "inbox of agents" in mux("show-messages"))
    terminal.type("x")
    terminal.wait_until(lambda: re.search(r"1:tests +○ idle +\d\d:\d\d$", terminal.lines[-1]))
    terminal.type("\x02B")
    wait_until(lambda: terminal.read() or "Too narrow for the sidebar" in mux("show-messages"))
