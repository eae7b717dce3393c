import json
import os
import shutil

from compat.harness import HERDRMUX, wait_until
from compat.harness.lifecycle import cut_power, wait_for_snapshot
from compat.harness.repository import Checkout
from herdrmux.cli.herdr.completing import completions


def test_a_task_gets_its_files_ports_set_up_agent_and_prompt(shop):
    shop.main.commit(
        {".gitignore": ".env\ncache/\n", ".worktreeinclude": "\ufeff.env\r\nnotes\r\n"}
    )
    shop.settings("agent: claude\nsetup:\n  - cat .env >made\n  - echo $HERDRMUX_PORT >>made\n")
    shop.main.write({".env": "KEY=1", "api/.env": "KEY=2", "cache/big": "", "notes": "untracked"})
    (shop.mux.home / "prompt").write_bytes(b"\xef\xbb\xbfsay $(this)\r\nand that\r\n")
    task = shop.mux.json("task", "new", "fix/It", "--cwd=shop", "--file=prompt")["tasks"][0]
    made = Checkout(shop.mux, task["path"])
    assert (task["branch"], task["base"], task["agent"]) == ("fix/It", "main", "claude")
    assert (made.read("made"), made.read("api/.env")) == (f"KEY=1{task['port']}\n", "KEY=2")
    assert not (made.path / "cache").exists() and not (made.path / "notes").exists()
    assert shop.typed.endswith("say $(this)\nand that\x1b[201~\r")
    assert shop.mux.api("agent.get", target="fix-it")["agent"]["pane_id"] == task["pane_id"]

    Checkout.make(shop.mux, "other")
    other = shop.mux.json("task", "new", "fix/It", "--cwd=other")["tasks"][0]
    assert other["port"] >= task["port"] + 10
    shop("drop", "fix/It", force=True)
    assert shop("new", "next", command=["true"])["tasks"][0]["port"] == task["port"]


def test_the_shell_completes_the_names_of_tasks(shop, monkeypatch):
    for name in ("red", "rose"):
        shop.new(name)
    shop("drop", "rose")
    monkeypatch.chdir(shop.main.path)
    for verb, names in (("merge", ["red"]), ("restore", ["rose"]), ("new", [])):
        assert completions(HERDRMUX, [*shop.mux.argv[1:], "task", verb, "r"]) == names


def test_a_refused_task_leaves_nothing(shop):
    shop.new("taken")
    shop.main("branch", "mine")
    shop.hook("post-checkout", "echo no checkout today; exit 1")
    before = shop.state()
    for name, params, code in [
        ("taken", {}, "task_exists"),
        ("mine", {}, "task_exists"),
        ("../up", {}, "invalid_task_name"),
        ("-f", {}, "invalid_task_name"),
        ("x" * 300, {}, "invalid_task_name"),
        ("a", {"base": "--orphan"}, "invalid_base"),
        ("a", {"agents": ["nobody"]}, "unsupported_agent_kind"),
        ("a", {"prompt": "hello"}, "no_agent"),
        ("a", {"agents": ["claude"], "prompt": " "}, "empty_agent_prompt"),
        ("a", {}, "task_create_failed"),
        ("mine/a", {}, "task_create_failed"),
    ]:
        assert shop.refusal("new", name, **params).code == code, (name, params)
    shop.main.write({".herdrmux/tasks.yaml": "chekc: make\n"})
    assert "unknown key: chekc" in shop.refusal("new", "a").message
    shutil.rmtree(shop.main.path / ".herdrmux")
    assert shop.state() == before
    assert (
        os.listdir(shop.mux.home / ".herdrmux/worktrees/shop") == list(shop.listed()) == ["taken"]
    )


def test_commands_run_only_as_the_user_approved_them(shop):
    mux, file = shop.mux, ".herdrmux/tasks.yaml"
    shop.main.commit({file: "setup: touch ~/set-up\ncheck: touch ~/checked\n"})
    assert shop.refusal("new", "a").code == "commands_not_approved"
    assert mux.run("task", "approve", "--cwd=shop").returncode == 2
    assert not (mux.home / "set-up").exists()

    terminal = mux.terminal("task", "new", "a", "--cwd=shop")
    terminal.wait_for("touch ~/checked")
    terminal.type("y\r")
    assert terminal.wait_for_exit() == 0 and (mux.home / "set-up").exists()

    made = Checkout(mux, shop.listed()["a"]["path"])
    made.commit({file: "check: touch ~/gained\n"})
    mux("task", "check", "--cwd", str(made.path))
    assert (mux.home / "checked").exists()
    shop("merge", "a", keep=True)
    assert shop.refusal("check", "a").code == "commands_not_approved"
    shop.report("a", "working")
    digest, pane = shop("settings")["digest"], shop.listed()["a"]["pane_id"]
    assert shop.refusal("approve", digest=digest, pane_id=pane).code == "approval_needs_user"
    unnamed = f"env -u HERDR_PANE_ID {HERDRMUX} task approve --yes --json"
    mux("send-keys", "-t", pane, unnamed, "Enter")
    wait_until(lambda: "approval_needs_user" in mux("capture-pane", "-pJt", pane))
    assert shop.refusal("approve", digest="of what was read").code == "commands_not_approved"
    assert not (mux.home / "gained").exists()


def test_a_failed_set_up_stays_in_view_and_keeps_the_prompt(shop):
    shop.settings("setup: echo no compiler; test -e ~/mended\n")
    assert "status 1" in shop.refusal("new", "a", agents=["claude"], prompt="go on").message
    assert (shop.listed()["a"]["state"], shop.typed) == ("failed", "")
    assert "no compiler" in shop.mux("capture-pane", "-p", "-S-", "-t", "a:setup")
    (shop.mux.home / "mended").touch()
    shop("start", "a")
    assert shop.typed.count("go on") == 1
    assert shop.mux.format("#{session_windows}", "a:") == "1"


def test_the_prompt_waits_for_a_first_dialog_and_through_upgrades(shop):
    mux = shop.mux
    os.mkfifo(mux.home / "gate")
    shop.settings("setup: touch ~/waiting; cat ~/gate\n")
    words = "new", "a", "--cwd=shop", "--prompt=go on", "--", "claude", "run trust"
    mux.terminal("task", *words)
    wait_until((mux.home / "waiting").exists)
    assert shop.listed()["a"]["state"] == "setup"
    mux("upgrade")
    (mux.home / "gate").write_text("")
    wait_until(lambda: shop.listed()["a"]["state"] == "blocked", shop.listed)
    mux("upgrade")
    assert shop.typed == ""
    mux("agent", "answer", "a", "--approve")
    shop.wait_for_prompt("go on")
    assert shop.typed.count("go on") == 1


def test_an_agent_that_is_not_installed_is_said_to_be_missing(shop):
    assert "not found" in shop.refusal("new", "a", agents=["codex"], prompt="hello").message
    assert "not found" in shop.listed()["a"]["problem"]


def test_tasks_outlive_a_reboot(fragile_shop):
    shop, mux = fragile_shop, fragile_shop.mux
    shop.new("a").write({"new": "work\n"})
    port = shop.listed()["a"]["port"]
    wait_for_snapshot(mux, lambda panes: len(panes) == 2)
    cut_power(mux)
    task = json.loads(mux("task", "list", "--json", "--cwd=shop"))["result"]["tasks"][0]
    assert (task["state"], task["added"]) == ("closed", 1)
    wait_until(lambda: "no server" in mux.run("ls").stderr)
    mux.terminal().wait_for("[")
    mux("send-keys", "-t", "a:", "echo port $HERDRMUX_PORT", "Enter")
    mux.wait_for_text(f"port {port}", "a:")


def test_what_is_done_by_hand_is_noticed(shop):
    names = "merged", "squashed", "moved", "renamed", "deleted", "gone", "pulled"
    made = {name: shop.new(name) for name in names}
    for name in names[:-1]:
        made[name].commit({name: "work\n"})
    shop.main("merge", "merged")
    shop.main("merge", "--squash", "squashed")
    shop.main.commit({})
    shop.main("worktree", "move", made["moved"].path, shop.mux.home / "elsewhere")
    made["renamed"]("branch", "-m", "better")
    shutil.rmtree(made["deleted"].path)
    shop.main("worktree", "remove", made["gone"].path)
    shop.main("branch", "-D", "gone")
    made["pulled"]("merge", "main")
    tasks = shop.listed()
    assert {name: each["state"] for name, each in tasks.items()} == {
        **dict.fromkeys(("merged", "squashed"), "merged"),
        **dict.fromkeys(("renamed", "pulled"), "no_agent"),
        "moved": "closed",
        "deleted": "missing",
    }
    assert tasks["moved"]["path"] == str(shop.mux.home / "elsewhere")
    assert tasks["renamed"]["branch"] == "better"
    shop("start", "deleted")
    assert made["deleted"].read("deleted") == "work\n"
    before = shop.main("rev-parse", "HEAD")
    for name in ("merged", "squashed"):
        shop("merge", name)
    assert shop.main("rev-parse", "HEAD") == before
    for name in ("moved", "renamed", "deleted"):
        shop("merge", name)
        assert shop.main.read(name) == "work\n"
    assert shop.main("branch", "--format=%(refname:short)").split() == ["main", "pulled"]
