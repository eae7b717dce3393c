import json
import os

from compat.harness.repository import Checkout


def test_all_work_comes_back_as_it_was(shop):
    task = shop.new("fix/a")
    task.commit({"committed": "1"})
    task.write({"a.txt": "staged"})
    task("add", "a.txt")
    task.write({"a.txt": "unstaged", "deep/é \n\udcff": b"\0\xff", "run": ""})
    (task.path / "run").chmod(0o755)
    (task.path / "link").symlink_to("nowhere")
    (task.path / "b.txt").unlink()
    shop("comment", "fix/a", path="a.txt", text="unsent")
    before = shop.state(task)
    for state in ("blocked", "unknown"):  # losing sight of an agent does not end its turn
        shop.report("fix/a", state)
        assert shop.refusal("drop", "fix/a").code == "agent_working" and shop.state(task) == before

    shop.mux("task", "drop", "fix/a", "--cwd=shop", "--force")
    assert not task.path.exists() and shop.main("branch") == "* main"
    assert [each["name"] for each in shop("list")["dropped"]] == ["fix/a"]
    shop.main("reflog", "expire", "--expire=now", "--all")
    shop.main("gc", "--prune=now", "--quiet")
    shop.mux("task", "restore", "fix/a", "--cwd=shop")
    assert shop.state(task) == before
    assert (task.path / "deep/é \n\udcff").read_bytes() == b"\0\xff"
    assert (task.path / "run").stat().st_mode & 0o100 and (task.path / "link").is_symlink()
    assert shop.listed()["fix/a"]["comments"] == 1
    assert shop.refusal("restore", "fix/a").code == "task_exists"


def test_each_drop_of_a_name_is_kept_for_thirty_days(shop):
    main = shop.main
    for text in ("older", "newer"):
        shop.new("a").write({"new": text})
        ref = shop("drop", "a")["ref"]
    main("branch", "a")
    restored = shop("restore", "a")["tasks"][0]
    assert Checkout(shop.mux, restored["path"]).read("new") == "newer"
    assert restored["branch"] == "a-restored"

    ref = shop("list")["dropped"][0]["ref"]
    note = json.loads(main("log", "-1", "--format=%s", ref))
    for days, count in ((29, 1), (31, 0)):
        text = json.dumps(note | {"when": note["when"] - days * 86400})
        parents = "-p", f"{ref}^1", "-p", f"{ref}^2"
        main("update-ref", ref, main("commit-tree", *parents, "-m", text, f"{ref}^{{tree}}"))
        assert len(shop("list")["dropped"]) == count
    assert main("for-each-ref", "refs/herdrmux") == ""
    assert shop.refusal("restore", "never").code == "task_not_found"


def test_what_cannot_be_kept_goes_only_when_the_user_has_agreed(shop):
    (task := shop.new("a")).write({".gitignore": "big\n", "big": ""})
    os.truncate(task.path / "big", 200 << 20)
    assert shop.refusal("drop", "a").code == "task_has_unkept_work"
    shop.main("worktree", "lock", task.path)
    assert shop.refusal("drop", "a", force=True).code == "task_locked"
    shop.main("worktree", "unlock", task.path)
    shop.main.commit({".herdrmux/tasks.yaml": "teardown: touch ~/torn\n"})
    terminal = shop.mux.terminal("task", "drop", "a", "--cwd=shop", columns=200)
    terminal.wait_for("would delete big (ignored, and too large to keep). Go on?")
    terminal.type("y\r")
    assert terminal.wait_for_exit() == 0 and "Deleted for good: big" in terminal.text
    assert "`teardown` was not run" in terminal.text
    assert not task.path.exists() and not (shop.mux.home / "torn").exists()


def test_force_discards_nothing(shop):
    task = shop.new("a")
    task("submodule", "add", Checkout.make(shop.mux, "library").path, "lib")
    task.write({"lib/draft": "mine"})
    for verb, more in (("drop", {}), ("merge", {"commit": True})):
        assert shop.refusal(verb, "a", force=True, **more).code == "task_has_unkept_work"
    assert task.read("lib/draft") == "mine"
    assert "submodule lib" in shop("drop", "a", discard=True)["notes"][0]
