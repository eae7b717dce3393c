import json
import os
import shutil
import socket

import pytest

from compat.harness import HERDRMUX, stand_in_agent, wait_until
from compat.harness.machines import SSHD, Machine
from compat.harness.repository import Checkout
from herdrmux.machines.link import retry_seconds
from herdrmux.machines.ssh import control_path

pytestmark = pytest.mark.skipif(
    not SSHD, reason="these need OpenSSH's sshd, which is not installed"
)


@pytest.fixture
def one(mux):
    with Machine(mux, "one") as machine:
        stand_in_agent.install(machine)
        yield machine
        assert "Traceback" not in machine.log, machine.log


@pytest.fixture
def two(mux):
    with Machine(mux, "two") as machine:
        stand_in_agent.install(machine)
        yield machine


def test_two_machines_in_one_view(mux, one, two):
    for name in ("one", "two"):
        mux("machine", "add", name)
        mux("--machine", name, "agent", "start", f"on-{name}", "--", "claude")
        mux("agent", "prompt", f"on-{name}", f"run make-{name}", f"--machine={name}")
    for name in ("one", "two"):
        assert mux.json("--machine", name, "agent", "wait", f"on-{name}", "--until", "blocked")
    listed = mux.json("agent", "list", "--all-machines")["agents"]
    assert [(each["machine"], each["name"]) for each in listed] == [
        ("one", "on-one"),
        ("two", "on-two"),
    ]

    terminal = mux.terminal("new", "-s", "home", "cat", columns=120)
    terminal.wait_for("[home]")
    terminal.type("\x02G")
    terminal.wait_until(lambda: "2 blocked" in terminal.text and "y approve" in terminal.text)
    chosen, other = (one, two) if "on-one asks" in terminal.text else (two, one)
    terminal.type("y")
    chosen.wait_for_text("Ran make-")
    assert (one.wire.connections, chosen("list-clients"), other("list-clients")) == (1, "", "")

    terminal.wait_until(lambda: "1 blocked" in terminal.text and "Sent to" in terminal.text)
    terminal.type("\r")
    terminal.wait_until(lambda: "Inbox" not in terminal.text and "Do you want" in terminal.text)
    terminal.type("\x1b")
    terminal.wait_for("Skipped make-")
    terminal.type("half")
    terminal.wait_for("❯ half")
    other.wire.cut()
    terminal.wait_for("Reconnecting to")
    terminal.type_apart("lost")
    other.wire.is_up = True
    terminal.wait_until(lambda: "Reconnecting" not in terminal.text)
    other("upgrade")
    terminal.type("way")
    terminal.wait_for("❯ halfway")
    assert other("list-clients").count("\n") == 0
    other("kill-session")
    terminal.wait_until(lambda: "Skipped" not in terminal.text)
    terminal.type("back")
    mux.wait_for_text("back")
    assert mux("capture-pane", "-p").strip() == "back"


def test_another_machines_conversations_are_searched_and_its_tasks_reviewed(mux, one):
    Checkout.make(one, "shop")
    one("new", "-d")
    (task,) = one.api("task.new", name="red", agents=["claude"], cwd="~/shop")["tasks"]
    Checkout(one, task["path"]).write({"README": "painted\n"})
    (folder := one.home / ".claude/projects/p").mkdir(parents=True)
    record = {"type": "user", "sessionId": "a1", "message": {"content": "Mend the gutter"}}
    (folder / "a1.jsonl").write_text(json.dumps(record | {"cwd": task["path"]}) + "\n")
    mux("machine", "add", "one")
    found = mux.json("--machine", "one", "agent", "history", "gutter")["conversations"]
    assert [each["id"] for each in found] == ["a1"]

    terminal = mux.terminal("new", "cat", ";", "agent-inbox", columns=120)
    terminal.wait_for("one: red (claude)")
    terminal.type("d")
    terminal.wait_for("+painted")
    terminal.type("q")
    terminal.wait_for("Inbox")
    terminal.type("hgutter")
    terminal.wait_for("Search: gutter")
    terminal.wait_until(lambda: "one: Mend" in terminal.text and "searching" not in terminal.text)
    terminal.type("\r")
    terminal.wait_for("● --resume")


def test_a_frozen_machine_shows_as_stale_and_delays_nobody(mux, one, two):
    for name in ("one", "two"):
        mux("machine", "add", name)
    two("new", "-d", "-s", "far", *stand_in_agent.command())
    terminal = mux.terminal("new", "cat", ";", "agent-sidebar", columns=120)
    terminal.wait_until(lambda: "far" in terminal.text and "stale" not in terminal.text)
    one.wire.flowing.clear()
    terminal.type("typed")
    terminal.wait_for("typed")
    mux("--machine", "two", "agent", "prompt", "claude", "run make")
    terminal.wait_for("two: claude needs attention")
    terminal.wait_for("one (stale)")
    assert [each["machine"] for each in mux.json("agent", "list", "--all-machines")["stale"]] == [
        "one"
    ]
    one.wire.flowing.set()
    terminal.wait_until(lambda: "stale" not in terminal.text)
    terminal.type("\x02g")
    terminal.wait_for("Do you want")
    terminal.type("\x02d")
    assert terminal.wait_for_exit() == 0


def test_a_remote_attach_has_the_local_clipboard_and_survives_a_drop(mux, one):
    terminal = mux.terminal(argv=[HERDRMUX, "--remote", "one", "new", "-s", "work"])
    terminal.wait_for("[work]")
    one("set-buffer", "-w", "copied")
    terminal.wait_until(lambda: terminal.read() or b"]52;;Y29waWVk" in terminal.received)
    one.wire.cut()
    terminal.wait_for("Reconnecting to one")
    one("send-keys", "echo $((6 * 7))=answer", "Enter")
    one.wire.is_up = True
    terminal.wait_for("42=answer")
    one("detach-client", "-E", f"touch {mux.home}/ran")
    assert terminal.wait_for_exit() == 0
    assert not (mux.home / "ran").exists()


def test_tmux_commands_carry_text_input_and_status_but_not_on_a_command_line(mux, one):
    (one.home / ".bashrc").write_text('echo a greeting; echo "$BASH_EXECUTION_STRING" >>~/lines')
    mux("machine", "add", "box", "one")
    text = "secret 'a' \"b\" $(c) é\n#"
    mux("--machine", "box", "load-buffer", "-", stdin=text)
    assert (
        mux("--machine=box", "show-buffer")
        == mux("--machine=box", "set", "-g", "@t", text, ";", "show", "-gv", "@t")
        == text
    )
    done = mux.run("--machine", "box", "nonsense")
    assert (done.returncode, done.stderr) == (1, "unknown command: nonsense\n")
    assert "secret" not in (one.home / "lines").read_text()
    mux("machine", "rename", "box", "--label", "b")
    mux("machine", "disable", "b")
    assert mux("machine", "list").split("\t")[1:] == ["b", "one", "default", "disabled"]
    assert mux.run("--machine", "b", "ls").stderr == "machine b is disabled\n"
    assert mux.run("--machine", "b", "plugin", "install", "a/b").returncode == 2
    mux("machine", "remove", "b")
    assert json.loads(mux("machine", "list", "--json")) == []


def test_the_users_own_connection_is_shared_and_their_login_settings_are_not(mux, one):
    with (mux.home / ".ssh/config").open("a") as config:
        config.write(
            f"ControlPath {mux.home}/mine\nControlMaster auto\nSessionType none\n"
            f"PermitLocalCommand yes\nLocalCommand echo x >> {mux.home}/logins\n"
            f"LocalForward {mux.home}/near {one.home}/far\nExitOnForwardFailure yes\n"
        )
    login = mux.terminal(argv=[str(mux.home / ".ssh/ssh"), "one"])
    login.wait_until((mux.home / "logins").exists)
    mux("machine", "add", "one")
    assert one.wire.connections == 1
    mux("machine", "remove", "one")
    assert login.process.poll() is None
    login.close()
    mux("machine", "add", "one")
    assert (one.wire.connections, (mux.home / "logins").read_text()) == (2, "x\n")


def test_each_refusal_says_why_and_saves_nothing(mux, one):
    def refusal():
        done = mux.run("machine", "add", "one")
        assert (done.returncode, mux("machine", "list")) == (1, "")
        one.wire.cut()
        wait_until(lambda: not list(mux.home.glob("tmux-*/ssh-*")))
        one.wire.is_up = True
        return done.stderr

    one.env["PATH"] = "/usr/bin:/bin"
    assert shutil.which("herdrmux", path="/usr/local/bin:/usr/bin") or "pipx install" in refusal()
    (other := one.home / ".local/bin/herdrmux").parent.mkdir(parents=True)
    other.write_text(
        """#!/bin/sh\nread x; echo 'herdrmux-relay {"version": 99, "herdrmux": "9.0"}'"""
    )
    other.chmod(0o755)
    assert "herdrmux there is 9.0" in refusal()
    (one.home / "authorized").write_text("")
    assert "Permission denied" in refusal()
    (mux.home / ".ssh/one-known").write_text("")
    assert "Host key verification failed" in refusal()


@pytest.mark.parametrize("shell", ["/bin/sh", "/usr/bin/fish"])
def test_an_install_on_the_login_path_alone_is_found(mux, one, shell):
    if not os.path.exists(shell):
        pytest.skip(f"{shell} is not installed")
    folder = os.path.dirname(HERDRMUX)
    one.env |= {"PATH": "/usr/bin:/bin", "SHELL": shell}
    (one.home / ".profile").write_text(f"PATH={folder}:$PATH")
    (one.home / ".config/fish").mkdir(parents=True)
    (one.home / ".config/fish/config.fish").write_text(
        f"status is-login; and set PATH {folder} $PATH"
    )
    mux("machine", "add", "one")
    assert mux("machine", "status") == "one\tready"


def test_old_panes_follow_a_newly_forwarded_agent(mux):
    for name in ("first", "second"):
        with socket.socket(socket.AF_UNIX) as agent:
            agent.bind(str(mux.home / name))
        mux.env |= {"SSH_AUTH_SOCK": str(mux.home / name), "SSH_CONNECTION": "x"}
        terminal = mux.terminal("new", "-As", "s", "sh")
        terminal.wait_for("[s]")
        terminal.type('basename "$(realpath $SSH_AUTH_SOCK)"\r')
        terminal.wait_for(name)
        terminal.close()


def test_socket_paths_stay_short_and_retries_back_off(tmp_path, monkeypatch):
    (folder := tmp_path / ("x" * 90)).mkdir()
    monkeypatch.setenv("TMUX_TMPDIR", str(folder))
    assert len(control_path("user@" + "long." * 50)) + 17 < 104
    assert [retry_seconds(n) for n in (0, 2, 5, 1000)] == [0.25, 1, 8, 120]
