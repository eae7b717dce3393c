import subprocess
from pathlib import Path

import pytest

from compat.harness.repository import Checkout
from herdrmux.system.git import branch_of


def create(herd, source, branch):
    made = herd.api("worktree.create", cwd=str(source.path), branch=branch)
    return Checkout(herd, made["worktree"]["path"])


def test_a_branch_that_only_a_remote_has_is_tracked(herd):
    origin = Checkout.make(herd, "origin")
    origin("switch", "-c", "topic")
    origin.commit({"topic": "work"})
    origin("switch", "main")
    origin("clone", ".", herd.home / "clone")
    made = create(herd, Checkout(herd, herd.home / "clone"), "topic")
    assert made.read("topic") == "work"
    assert made("rev-parse", "--abbrev-ref", "@{upstream}") == "origin/topic"


def test_default_paths_differ_for_every_layout(herd):
    first, second = Checkout.make(herd, "a/app"), Checkout.make(herd, "b/app")
    apart = Checkout.make(herd, "c/app", flags=[f"--separate-git-dir={herd.home}/store"])
    first("clone", "--bare", ".", herd.home / "d/site/.bare")
    first("clone", "--bare", ".", herd.home / "e/shop/.git")
    first("clone", "--bare", ".", herd.home / "f/app.git")
    bare = [Checkout(herd, herd.home / each) for each in ("d/site/.bare", "e/shop", "f/app.git")]
    paths = [
        create(herd, source, branch).path.relative_to(herd.home / ".herdrmux/worktrees")
        for source in (first, second, apart, *bare)
        for branch in ("fix/a", "fix-a")
    ]
    assert paths[:2] == [Path("app/fix-a"), Path("app/fix-a-2")]
    assert len(set(paths)) == 12
    assert [path.parts[0][:3] for path in dict.fromkeys(each.parent for each in paths)] == [
        *("app", "app", "app", "sit", "sho", "app")
    ]


def test_submodules_are_opened_at_their_files_and_removed_when_clean(herd, refusal):
    library, app = Checkout.make(herd, "library"), Checkout.make(herd, "app")
    app("submodule", "add", library.path, "lib")
    app.commit({})
    opened = herd.api("worktree.open", cwd=str(app.path / "lib"), branch="main")
    assert opened["worktree"]["path"] == str(app.path / "lib")

    made = create(herd, app, "side")
    made("submodule", "update", "--init")
    inner = Checkout(herd, made.path / "lib")
    inner.commit({"only": "here"})
    made.commit({})
    assert refusal("worktree.remove", path=str(made.path)) == "dirty_worktree_requires_force"
    inner("push", "origin", "HEAD:refs/heads/kept")
    herd("worktree", "remove", "--cwd", "app", "--branch", "side")
    assert not made.path.exists()


def test_removing_a_worktree_spares_other_agents_and_keeps_the_client(herd, refusal):
    app = Checkout.make(herd, "app")
    made = herd.api("worktree.create", cwd=str(app.path), branch="side", focus=True)
    side, pane = made["workspace"]["workspace_id"], made["root_pane"]["pane_id"]
    terminal = herd.terminal("attach", "-t", "side")
    terminal.wait_for("[side]")
    started = herd.json("agent", "start", "a", "--cwd", "app", "--", "claude")
    assert started["agent"]["workspace_id"] != side

    herd.api("pane.report_agent", pane_id=pane, source="t", agent="other", state="working")
    assert refusal("worktree.remove", workspace_id=side) == "agent_working"
    herd.api("worktree.remove", workspace_id=side, force=True)
    terminal.wait_for("[one]")
    assert herd.api("agent.get", target="a")


def test_the_branch_is_read_from_a_reftable(tmp_path):
    words = "git", "init", "--quiet", "--ref-format=reftable", "--initial-branch=fix/it", tmp_path
    if subprocess.run(words, capture_output=True).returncode:
        pytest.skip("reftable needs git 2.45")
    assert branch_of(str(tmp_path)) == "fix/it"
