import shutil

from compat.harness import wait_until
from compat.harness.repository import Checkout


def conflicts(shop):
    return {
        name: {each["with"]: each["files"] for each in task["conflicts"]}
        for name, task in shop.listed().items()
        if task["conflicts"]
    }


def test_conflicts_are_foreseen_in_work_of_every_kind_and_nothing_is_touched(shop):
    main = shop.main
    main.commit({"lib/x": "x\n" * 9, "c.txt": "c"})
    made = {name: shop.new(name) for name in ("red", "blue", "apart", "file", "folder", "late")}
    made["red"].commit({"a.txt": shop.edited(1, "red")})
    made["blue"].write({"a.txt": shop.edited(1, "blue"), "new": "blue", "lib/y": "y"})
    made["apart"].write({"a.txt": shop.edited(20, "apart")})
    made["file"].write({"thing": "a file", "new": "file"})
    made["folder"].write({"thing/inside": "a folder"})
    made["folder"]("mv", "lib", "src")
    made["late"].write({"c.txt": "late"})
    main.commit({"c.txt": "main"})
    (main.path / ".git/worktrees/blue/index.lock").touch()

    def files():
        found = (each for each in shop.mux.home.rglob("*") if each.is_file())
        own = (f for f in found if "shop" in f.parts and "objects" not in f.parts)
        return {each: (each.stat().st_mtime_ns, each.read_bytes()) for each in own}

    before = files()
    assert conflicts(shop) == {
        "red": {"blue": ["a.txt"]},
        "blue": {"red": ["a.txt"], "file": ["new"], "folder": ["src/y"]},
        "file": {"blue": ["new"], "folder": ["thing"]},
        "folder": {"blue": ["src/y"], "file": ["thing"]},
        "late": {"main": ["c.txt"]},
    }
    assert files() == before
    order = shop("list")["merge_order"]
    assert (order[0], order[-2:]) == ("apart", ["blue", "late"])
    red, blue = map(shop.listed().get, ("red", "blue"))
    counts = "added", "removed", "ahead", "behind", "uncommitted"
    assert [[each[key] for key in counts] for each in (red, blue)] == [
        [1, 1, 1, 1, False],
        [3, 1, 0, 1, True],
    ]
    terminal = shop.mux.terminal("task", "list", "--cwd=shop")
    terminal.wait_for("red conflicts with blue: a.txt")
    shop("merge", "red")
    assert conflicts(shop)["blue"]["main"] == ["a.txt"]


def test_a_turns_end_brings_a_forecast_and_bounds_the_last_turn(shop):
    red, blue = shop.new("red"), shop.new("blue")
    assert shop.refusal("diff", "red", last_turn=True).code == "no_last_turn"
    blue.write({"a.txt": "blue"})
    terminal = shop.mux.terminal("attach", "-t", "home")
    terminal.wait_for("[home]")
    shop.report("red", "working")
    red.write({"a.txt": "red", "first": "turn\n"})
    shop.report("red", "idle")
    wait_until(lambda: "conflicts with blue: a.txt" in shop.mux("show-messages"))
    shop.report("red", "working")
    red.commit({"second": "turn\n"})
    shop.report("red", "idle")

    def paths(**params):
        return [each["path"] for each in shop("diff", "red", **params)["files"]]

    wait_until(lambda: paths(last_turn=True) == ["second"])
    red.write({"third": b"caf\xe9\nno line break", "z\udcff": b"\0\xff"})
    patch = shop.mux.run("task", "diff", "red", "--cwd=shop").stdout
    Checkout(shop.mux, shop.mux.home).write({"patch": patch.encode(errors="surrogateescape")})
    shop.main("apply", shop.mux.home / "patch")
    assert paths()[:4] == ["a.txt", "first", "second", "third"]
    for name in (*paths()[:4], "z\udcff"):
        assert (shop.main.path / name).read_bytes() == (red.path / name).read_bytes()


def test_too_old_a_git_is_named_and_still_merges_safely(shop):
    old = 'case "$*" in *version) echo git version 2.34.1;; *merge-tree*) exit 129;; *) false; esac'
    script = f'#!/bin/sh\n{old} || exec {shutil.which("git")} "$@"\n'
    Checkout(shop.mux, shop.mux.home).write({"agents/git": script})
    (shop.mux.home / "agents/git").chmod(0o755)
    for name in ("red", "blue"):
        shop.new(name).commit({"a.txt": name})
    assert "needs git 2.38, and this is git version 2.34.1" in shop("list")["note"]
    shop("merge", "red")
    assert (
        shop.refusal("merge", "blue").code == shop.refusal("sync", "blue").code == "merge_conflict"
    )
