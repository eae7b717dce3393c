import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from compat.harness import wait_until
from compat.harness.repository import Checkout


def test_each_way_of_merging_ends_the_task_and_pushes_nothing(shop):
    main, mux = shop.main, shop.mux
    main("clone", "--bare", ".", mux.home / "remote")
    main("remote", "add", "origin", mux.home / "remote")
    shop.settings("check: test -e b.txt\nteardown: echo $HERDRMUX_TASK >>~/torn\n")
    made = {how: shop.new(how) for how in ("merge", "squash", "rebase")}
    main.write({"a.txt": "mine", "untracked": "mine too", "staged": "also"})
    main("add", "staged")
    mine = main("status", "--porcelain")
    for how, task in made.items():
        task.commit({how: "1\n"}, f"Begin {how}")
        task.write({how: "2\n", f"{how}-new": ""})
        flags = [f"--{how}"] * (how != "merge")
        mux("task", "merge", "--cwd", str(task.path), "--commit", *flags)
        assert main.read(how) == "2\n" and not task.path.exists()
    assert main("log", "--first-parent", "-4", "--format=%s").splitlines() == [
        *("Work on rebase", "Begin rebase", "Begin squash", "Merge branch 'merge'")
    ]
    assert (main("status", "--porcelain"), main("stash", "list")) == (mine, "")
    assert (main("branch"), mux("ls", "-F#S"), shop.listed()) == ("* main", "home", {})
    assert main("worktree", "list").count("\n") == 0
    assert (mux.home / "torn").read_text().split() == list(made)
    assert Checkout(mux, mux.home / "remote")("rev-list", "--count", "--all") == "1"


def test_every_refusal_leaves_all_as_it_was(shop):
    main = shop.main
    shop.settings("check: echo 3 tests failed; ! test -e ~/broken\n")
    task = shop.new("a")

    def refused(code, words="", **params):
        before, error = shop.state(task), shop.refusal("merge", "a", **params)
        assert (error.code, words in error.message) == (code, True), error.message
        assert shop.state(task) == before

    refused("nothing_to_merge")
    task.write({"a.txt": shop.edited(1, "task"), "new": "new", "secret": "theirs"})
    refused("task_uncommitted")
    refused("invalid_base", into="nowhere", commit=True)
    shop.report("a", "working")
    refused("agent_working", commit=True)
    shop.report("a", "idle")
    (shop.mux.home / "broken").touch()
    refused("check_failed", "3 tests failed", commit=True)
    (shop.mux.home / "broken").unlink()
    for hook in ("pre-commit", "commit-msg", "pre-merge-commit"):
        shop.hook(hook, f"echo {hook} says no; exit 1")
        refused("merge_failed", f"{hook} says no", commit=True)
        (main.path / ".git/hooks" / hook).unlink()
    shop.hook("reference-transaction", '! { [ $1 = prepared ] && grep -q "refs/heads/main$"; }')
    refused("merge_failed", "hook", commit=True)
    (main.path / ".git/hooks/reference-transaction").unlink()
    main("config", "merge.autoStash", "true")
    for name in ("new", "a.txt"):
        main.write({name: shop.edited(20, "mine")})
        refused("checkout_has_changes", name, commit=True)
    main("checkout", ".")
    (main.path / "new").unlink()
    task("add", "secret")
    main.write({".git/info/exclude": "secret\n", "secret": "mine"})
    refused("merge_failed", "secret", commit=True)
    assert main.read("secret") == "mine"
    main.commit({"a.txt": shop.edited(1, "main")})
    for strategy in ("merge", "squash", "rebase"):
        refused("merge_conflict", "a.txt", commit=True, strategy=strategy)
    task("switch", "--detach")
    refused("task_unfinished", commit=True)


def test_of_two_merges_at_once_that_break_the_check_together_one_is_refused(shop):
    log = "echo $HERDRMUX_TASK $HERDRMUX_PORT >>~/"
    check = "test -e made; ! { test -e red && test -e blue; }"
    shop.main.commit({".gitignore": "made\n"})
    shop.settings(f"setup: touch made; {log}up\ncheck: {check}\nteardown: {log}down\n")
    tasks = {name: shop.new(name) for name in ("red", "blue", "green")}
    for name, task in tasks.items():
        task.commit({name: ""})
    with ThreadPoolExecutor() as pool:
        merges = {name: pool.submit(shop, "merge", name) for name in ("red", "blue")}
    ((name, error),) = [(n, each.exception()) for n, each in merges.items() if each.exception()]
    assert error.code == "check_failed" and "result of merging with main" in error.message
    assert not (shop.main.path / name).exists() and tasks[name]("status", "--porcelain") == ""
    assert shop("check", name)["passed"]
    shop("drop", name)
    shop("merge", "green")
    up, down = (sorted((shop.mux.home / each).read_text().splitlines()) for each in ("up", "down"))
    ports = dict(map(str.split, up))
    assert up == down and ports["green-merging"] != ports["green"]
    assert os.listdir(tasks["green"].path.parent) == []


def test_a_base_that_moves_during_the_check_is_checked_too(shop):
    move = 'cd "$HERDRMUX_REPOSITORY" && git rm -q b.txt && git commit -qm Remove'
    shop.main.commit({".gitignore": "tools/\n"})
    shop.settings(f"check: ls tools/lint; test -e b.txt || {{ echo no b; false; }}; {move}\n")
    shop.new("a").commit({"new": "", "tools/lint": ""})
    assert shop.refusal("merge", "a").message.endswith("tools/lint\nno b")
    assert not (shop.main.path / "new").exists()


def test_a_check_that_changes_the_work_stops_the_merge(shop):
    shop.settings("check: echo tidied >>new; touch litter\n")
    shop.new("a").commit({"new": "work\n"})
    assert shop.refusal("merge", "a").code == "task_changed"


def test_commits_are_signed_and_hooks_find_the_tasks_tools(shop):
    main, key = shop.main, shop.mux.home / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    main.commit({".gitignore": "tools/\n"})
    task = shop.new("a")
    task.write({"tools/lint": "echo linted >>~/ran", "new": ""})
    for name, value in (
        ("gpg.format", "ssh"),
        ("user.signingKey", key),
        ("commit.gpgSign", "true"),
    ):
        main("config", name, value)
    shop.hook("pre-commit", "sh tools/lint")
    shop.hook("post-merge", "pwd >>~/ran")
    shop("merge", "a", commit=True, message="Add it")
    assert all("gpgsig" in main("cat-file", "commit", each) for each in ("HEAD", "HEAD^2"))
    assert (shop.mux.home / "ran").read_text().split() == ["linted", str(main.path)]
    assert "tools" not in main("ls-tree", "HEAD")


def test_a_kept_task_goes_on_from_a_base_that_is_not_checked_out(shop):
    shop.main("branch", "release")
    task = shop.new("a", base="release")
    for text in ("one", "two"):
        task.write({"a.txt": shop.edited(1, text)})
        shop("merge", "a", commit=True, keep=True, strategy="squash")
        assert shop.main("show", "release:a.txt").startswith(text)
        assert (task("status", "--porcelain"), shop.listed()["a"]["state"]) == ("", "merged")
    assert shop.main.read("a.txt").startswith("line 1")


def test_merging_a_rival_offers_to_drop_the_rest(shop):
    tasks = shop("new", "r", agents=["claude", "claude"], prompt="try it")["tasks"]
    assert [each["rivals"] for each in tasks] == [["r-claude-2"], ["r-claude"]]
    assert shop.typed.count("try it") == 2
    Checkout(shop.mux, tasks[0]["path"]).commit({"new": ""})
    terminal = shop.mux.terminal("task", "merge", "--cwd", tasks[0]["path"])
    terminal.wait_for("Drop r-claude-2?")
    terminal.type("y\r")
    assert terminal.wait_for_exit() == 0
    assert shop.listed() == {} == {each["name"]: 0 for each in shop.mux.api("agent.list")["agents"]}


def test_the_last_workspace_can_merge_itself_and_its_client_stays(shop):
    shop.new("a").commit({"new": ""})
    shop.mux("kill-session", "-t", "home")
    terminal = shop.mux.terminal("attach")
    terminal.wait_for("[a]")
    terminal.type("herdrmux task merge\r")
    terminal.wait_for("[shop]")
    wait_until(lambda: shop.main("branch") == "* main" and not shop.listed())
    assert (shop.main.path / "new").exists()


def test_an_interrupted_caller_ends_the_check_and_merges_nothing(shop):
    shop.settings("check: sleep 300 & echo $! >~/pid.new; mv ~/pid.new ~/pid; wait\n")
    (task := shop.new("a")).commit({"new": ""})
    before, terminal = shop.state(task), shop.mux.terminal("task", "merge", "a", "--cwd=shop")
    wait_until((shop.mux.home / "pid").exists)
    assert shop.refusal("drop", "a").code == "task_busy"
    terminal.type("\x03")
    words = "ps", "-o", "stat=", "-p", (shop.mux.home / "pid").read_text().strip()
    wait_until(lambda: subprocess.run(words, capture_output=True).stdout[:1] in (b"", b"Z"))
    assert shop.state(task) == before and "Traceback" not in terminal.text


# A stand-in for git. Before each step it copies the files, as a kill there would leave them.
COPYING_GIT = """#!/bin/sh
case " $* " in *" worktree add "*|*" worktree remove "*|*" read-tree "*|*" commit "*|\\
*" checkout "*|*" merge "*|*" update-ref "*|*" branch -D "*|*" for-each-ref "*dropped*)
  mkdir -p ~/kills; number=$(ls ~/kills | wc -l); copy=~/kills/$((number + 100))
  mkdir $copy && cp -a ~/shop ~/.herdrmux/worktrees $copy
esac
exec {git} "$@"
"""


def test_a_kill_at_each_step_loses_nothing_and_the_merge_can_be_finished(shop):
    mux, main, home = shop.mux, shop.main, shop.mux.home
    shutil.rmtree(main.path / ".git/hooks")  # less to copy
    main.write({"b.txt": "mine"})
    (task := shop.new("a")).commit({"one": "committed"})
    task.write({"two": "untracked"})
    before = shop.state(task)
    Checkout(mux, home).write({"agents/git": COPYING_GIT.format(git=shutil.which("git"))})
    (home / "agents/git").chmod(0o755)
    shop("merge", "a", commit=True)
    shop.listed()  # which waits for the server's last look
    (home / "agents/git").unlink()
    outcomes = []
    for copy in sorted((home / "kills").iterdir()):
        for place in (home / ".herdrmux/worktrees", main.path):
            place.rename(copy / f"old-{place.name}")
            (copy / place.name).rename(place)
        names = shop("names")["tasks"]
        outcomes.append((main.path / "one").exists())
        if not outcomes[-1]:
            assert shop.state(task) == before
        if names:
            shop("merge", "a", commit=True)
        assert (main.read("one"), main.read("two"), shop.listed()) == ("committed", "untracked", {})
        assert main("log", "--format=%s").count("Merge branch 'a'") == 1
        assert (main("status", "--porcelain"), main("branch")) == (" M b.txt", "* main")
        assert os.listdir(task.path.parent) == [] and main("worktree", "list").count("\n") == 0
    assert outcomes == sorted(outcomes) and outcomes.count(False) >= 7 and outcomes.count(True) >= 4


def test_a_kill_between_the_files_and_the_branch_is_undone(fragile_shop):
    shop, mux = fragile_shop, fragile_shop.mux
    (task := shop.new("a")).commit({"a.txt": "theirs", "new": ""})
    shop.main.write({"b.txt": "mine"})
    before = shop.state(task)
    is_due = '[ $1 = prepared ] && grep -q "refs/heads/main$" || exit 0'
    shop.hook("reference-transaction", f"{is_due}; kill -9 {mux.format('#{pid}')}; exit 1")
    assert shop.refusal("merge", "a").code == "server_unavailable"
    wait_until(lambda: shop.listed() and shop.state(task) == before)


def test_a_git_that_outlives_its_server_is_left_to_finish(fragile_shop):
    shop, mux = fragile_shop, fragile_shop.mux
    shop.new("a").commit({"new": ""})
    os.mkfifo(mux.home / "gate")
    is_due = '[ $1 = prepared ] && grep -q "refs/heads/main$" || exit 0'
    shop.hook("reference-transaction", f"{is_due}; kill -9 {mux.format('#{pid}')}; cat ~/gate")
    assert shop.refusal("merge", "a").code == "server_unavailable"
    try:
        assert shop.listed()["a"]["state"] != "merged"
        assert "unfinished" in shop.listed()["a"]["problem"]
    finally:
        (mux.home / "gate").write_text("")
    wait_until(lambda: shop.listed()["a"]["state"] == "merged")
    assert shop.main("status", "--porcelain") == "" and (shop.main.path / "new").exists()


def test_sync_brings_the_base_in_or_gives_the_conflict_to_the_agent(shop):
    main, task = shop.main, shop.new("a", agents=["claude"])
    task.write({"a.txt": shop.edited(1, "task")})
    main.commit({"b.txt": "newer"})
    assert shop("sync", "a")["commits"] == 1 and task.read("b.txt") == "newer"
    assert shop("sync", "a")["commits"] == 0
    main.commit({"a.txt": shop.edited(20, "far away")})
    assert shop.refusal("sync", "a").code == "task_uncommitted"
    shop("sync", "a", commit=True)
    task.write({"a.txt": task.read("a.txt").replace("line 10", "task")})
    main.commit({"a.txt": main.read("a.txt").replace("line 10", "main")})
    before = shop.state(task)
    assert shop.refusal("sync", "a").code == "merge_conflict" and shop.state(task) == before

    assert shop("sync", "a", send=True)["conflicts"] == ["a.txt"]
    shop.wait_for_prompt("- a.txt")
    assert shop.refusal("merge", "a", commit=True, force=True).code == "task_unfinished"
    task.write({"a.txt": "both\n"})  # by an agent whose sandbox keeps it from committing
    assert shop.listed()["a"]["conflicts"] == []
    shop("merge", "a", commit=True, force=True)
    assert main.read("a.txt") == "both\n"


def test_a_failed_check_goes_to_the_agent_on_request(shop):
    shop.new("a", agents=["claude"]).write({"new": ""})
    assert shop.refusal("check", "a").code == "no_check"
    shop.settings("check: printf '\\033[31mno good\\033[m\\a\\n'; test -e mended\n")
    assert shop.mux.run("task", "check", "a", "--cwd=shop").returncode == 1
    assert (shop.listed()["a"]["check"], shop.typed) == ({"passed": False, "is_stale": False}, "")
    assert shop("check", "a", send=True)["sent"]
    shop.wait_for_prompt("\nno good\n")
    Checkout(shop.mux, shop.listed()["a"]["path"]).write({"mended": ""})
    assert shop.listed()["a"]["check"]["is_stale"] and shop("check", "a")["passed"]


def test_names_that_look_like_formats_or_settings_stay_names(shop):
    shop.main("switch", "--create", "x=y;z")
    name = "#{pid}$(a)%s.é"
    made = shop.new(name, agents=["claude"])
    made.commit({"--force": ""}, "\x1b[2J #{pid}")
    shop.main("tag", name)
    assert list(shop.listed()) == [name] and "#{pid}$(a)%s" in shop.mux("ls", "-F#S")
    assert shop("merge", name, force=True)["into"] == "x=y;z"
    assert shop.main("log", "-1", "--format=%s") == f"Merge branch '{name}'"
    assert shop("restore", name)["tasks"][0]["branch"] == name


def test_tasks_work_in_a_bare_layout_in_a_submodule_and_around_one(shop):
    mux, main = shop.mux, shop.main
    main("clone", "--bare", ".", mux.home / "site/.bare")
    Checkout(mux, mux.home / "site/.bare")("worktree", "add", "../main", "main")
    main("submodule", "add", Checkout.make(mux, "library").path, "lib")
    shop.settings("setup: git submodule update --init\n")
    apart = Checkout.make(mux, "apart", flags=[f"--separate-git-dir={mux.home}/store"])
    for source in (mux.home / "site/main", main.path, main.path / "lib", apart.path):
        made = Checkout(mux, mux.api("task.new", name="a", cwd=str(source))["tasks"][0]["path"])
        made.write({"new": "work"})
        assert mux.api("task.merge", cwd=str(made.path), commit=True)["notes"] == []
        assert (source / "new").read_text() == "work" and not made.path.exists()


def test_an_editable_install_does_not_pass_the_check_for_the_merged_files(shop):
    shop.main.commit({".gitignore": "venv/\n"})
    shop.settings('check: test -e "$(cat venv/shop.pth)/b.txt"\n')
    task = shop.new("a")
    task.commit({"new": "", "venv/shop.pth": str(task.path)})
    shop.main("rm", "b.txt")
    shop.main.commit({})
    assert shop("check", "a")["passed"]
    assert "it ran without venv" in shop.refusal("merge", "a").message


def test_names_that_are_not_utf8_can_be_told_apart(shop):
    shop.new("a").commit(dict.fromkeys(["caf\udce8", "caf\udce9"], "mine"))
    shop.main.commit({"caf\udce9": "theirs"})
    diff = shop("diff", "a")
    assert [each["path"] for each in diff["files"]] == ["caf<E8>", "caf<E9>"]
    assert "+++ b/caf<E8>" in diff["patch"] and diff["task"]["conflicts"][0]["files"] == ["caf<E9>"]
    assert "main: caf<E9>;" in shop.refusal("merge", "a").message
