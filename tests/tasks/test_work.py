"""What happens to files and branches, tried with real git and no server."""

import os
import shutil
import socket
import subprocess

import pytest

from compat.harness.repository import Checkout
from herdrmux.errors import CodedError
from herdrmux.system.git import Git
from herdrmux.tasks.records import Stage, Task
from herdrmux.tasks.scripts import shell_words
from herdrmux.tasks.work import dropping, landing, leftovers, lending, making, merging
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.settings import SETTINGS_FILE, read_settings

IS_MOVING_MAIN = '[ $1 = prepared ] && grep -q "refs/heads/main$" || exit 0'


class Bench:
    """A repository with one task, `a`."""

    def __init__(self, home):
        self.home, self.env = home, {"HOME": str(home), "PATH": os.environ["PATH"]}
        files = {"a.txt": "a\n", "b.txt": "b\n", "gone": "old\n", "z": "z\n"}
        self.main = Checkout.make(self, "my shop", files, ["--template="])
        self.trees = str(home / "trees")
        self.work = self.new("a")

    @property
    def project(self):
        return Project(Git(str(self.main.path), self.env))

    @property
    def task(self):
        return self.project.find("a")

    def new(self, name):
        base, commit = making.choose_base(project := self.project, None)
        draft = Task(name, name, "", base, commit, 0)
        return Checkout(self, making.make_task(project, draft, self.trees, commit).path)

    def merge(self, strategy="merge"):
        project, task = self.project, self.task
        plan = merging.MergePlan("main", strategy, True, "")
        built = merging.build(project, task, plan, *merging.examine(project, task, plan))
        assert landing.land(project, task, built.landing, built.work)

    def refusal(self, strategy="merge"):
        with pytest.raises(CodedError) as raised:
            self.merge(strategy)
        return raised.value.message

    def drop(self):
        project, task = self.project, self.task
        dropping.keep_work(project, task)
        return dropping.remove_task(project, task)

    def restore(self):
        dropping.restore_task(self.project, "a", self.trees, Stage.LAUNCH)

    def hook(self, name, script):
        self.main.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"})
        (self.main.path / ".git/hooks" / name).chmod(0o755)

    def state(self):
        names = sorted(str(each) for each in self.main.path.rglob("*") if ".git" not in each.parts)
        views = ("status", "--porcelain"), ("diff",), ("diff", "--cached"), ("for-each-ref",)
        return names, [self.main(*each) for each in views], self.locks()

    def locks(self):
        return [p.name for p in self.main.path.glob(".git/**/*.lock") if "herdrmux" not in p.parts]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setattr(making, "state_folder", lambda: tmp_path / "state")
    monkeypatch.setattr("herdrmux.tasks.work.settings.state_folder", lambda: tmp_path / "state")
    monkeypatch.setattr(landing, "_LOCK_SECONDS", 0)
    return Bench(tmp_path.resolve())


def prepare_wide_change(bench):
    (bench.work.path / "gone").unlink()
    odd = {"deep/er/é \n\udcff": b"\xff", ":(top)*": "magic"}
    bench.work.commit({"a.txt": "theirs\n", "b.txt": "theirs too\n", "z": "last\n", **odd})
    bench.main.write({"mine": "mine"})
    bench.main("add", "mine")


def filter_last_file(bench, script):
    """It runs once, when git is about to write `z` in the user's checkout."""
    guard = f"if test -e mine && mkdir ~/once 2>/dev/null; then {script}; fi; cat"
    bench.main.write({".git/info/attributes": "z filter=f\n"})
    for name, value in (("smudge", guard), ("clean", "cat"), ("required", "true")):
        bench.main("config", f"filter.f.{name}", value)


@pytest.mark.parametrize("where", ["among the files", "a failing filter", "at the branch"])
def test_a_fast_forward_that_git_does_not_finish_is_undone(bench, where):
    prepare_wide_change(bench)
    if where == "at the branch":
        once = "mkdir ~/once 2>/dev/null || exit 0"
        bench.hook("reference-transaction", f"{IS_MOVING_MAIN}; {once}; kill -9 $PPID")
    else:
        end = "exit 1" if where == "a failing filter" else "kill -9 $PPID; exit"
        filter_last_file(bench, f"printf the >b.txt; {end}")
    before = bench.state()
    assert ("filter" if "filter" in where else "ended by signal 9") in bench.refusal()
    assert bench.state() == before and bench.task.landing is None
    bench.merge()
    assert (bench.main.read("z"), bench.main("status", "--porcelain")) == ("last\n", "A  mine")


def test_undoing_keeps_what_the_user_wrote_meanwhile(bench):
    prepare_wide_change(bench)
    bench.hook("reference-transaction", f"{IS_MOVING_MAIN}; echo typed >>a.txt; kill -9 $PPID")
    bench.refusal()
    assert bench.main("status", "--porcelain").splitlines() == [" M a.txt", "A  mine"]
    assert bench.main.read("a.txt") == "theirs\ntyped\n"


def test_a_lock_that_may_be_anothers_is_left(bench):
    prepare_wide_change(bench)
    (lock := bench.main.path / ".git/index.lock").touch()
    assert "index.lock" in bench.refusal() and lock.exists()
    lock.unlink()

    before = bench.state()
    filter_last_file(bench, "kill -9 $PPID; exit")
    words = "git", "update-ref", "--stdin"
    with subprocess.Popen(words, cwd=bench.main.path, env=bench.env, stdin=subprocess.PIPE):
        assert "once git is free" in bench.refusal() and lock.exists()
        assert "unfinished" in bench.refusal()
    merging.recover(bench.project, bench.task)
    assert bench.state() == before


def test_the_users_checkout_may_be_elsewhere_but_not_in_the_middle_of_the_base(bench):
    main = bench.main
    main.commit({"b.txt": "second"})
    bench.work.commit({"new": ""})
    main("-c", "sequence.editor=sed -i.old s/pick/edit/", "rebase", "-i", "HEAD^")
    before = bench.state()
    assert "nothing was merged" in bench.refusal() and bench.state() == before
    main("rebase", "--abort")
    (bench.home / "mail").write_text(main("format-patch", "-1", "--stdout"))
    subprocess.run(["git", "am", "../mail"], cwd=main.path, env=bench.env, capture_output=True)
    assert "in the middle of" in bench.refusal()
    main("am", "--abort")
    for number, switch in enumerate((["--detach"], ["--create", "other"])):
        main("switch", *switch)
        main.write({"new": "mine"})
        bench.work.commit({"new": str(number)})
        bench.merge()
        assert (main("show", "main:new"), main.read("new")) == (str(number), "mine")


def test_a_hook_that_adds_everything_commits_no_link_to_ignored_files(bench):
    bench.work.write({".gitignore": "*tools*/\n", "[my] tools /lint": "", "new": ""})
    bench.hook("pre-commit", "test -e '[my] tools /lint' && git add --all")
    bench.merge()
    assert bench.main("diff", "--name-only", "HEAD^").split() == [".gitignore", "new"]


def test_a_nested_repository_is_not_merged_as_a_bare_name(bench):
    Checkout.make(bench, bench.work.path / "vendored")
    assert "vendored is a repository" in bench.refusal()
    bench.work.commit({})
    assert "vendored is a repository" in bench.refusal()
    bench.work("config", "--file=.gitmodules", "submodule.v.path", "vendored")
    bench.merge()


def test_a_signature_that_fails_merges_nothing(bench):
    bench.work.commit({"new": ""})
    bench.main("config", "commit.gpgSign", "true")
    bench.main("config", "gpg.program", "false")
    before = bench.state()
    assert "failed to sign" in bench.refusal() and bench.state() == before


def test_files_that_no_commit_holds_come_back(bench):
    work = bench.work
    work.commit({".gitignore": "*.env\n*.db\nnode_modules/\ntarget/\n"})
    nested = Checkout.make(bench, work.path / "vendored")
    work("init", "unborn")
    work("update-index", "--assume-unchanged", "a.txt")
    kept = {".env": "edited", "only/x.db": "1", "unborn/draft": "2", "a.txt": "overlooked"}
    remade = {"web/node_modules/x": "", "target/CACHEDIR.TAG": "", "same.env": "copy"}
    work.write(kept | remade)
    bench.main.write({".env": "original", "same.env": "copy"})
    dropping.check_removable(bench.project, bench.task, discard=False)
    assert bench.drop() == [] and not work.path.exists()
    bench.restore()
    assert {name: work.read(name) for name in kept} == kept
    assert nested("log", "--format=%s") == "Change" and nested("status", "--porcelain") == ""
    assert not any((work.path / name).exists() for name in remade)


def test_what_cannot_be_kept_is_named_before_and_after(bench, monkeypatch):
    monkeypatch.setattr(leftovers, "MOST_IGNORED_BYTES", 50_000)
    work = bench.work
    work("submodule", "add", Checkout.make(bench, "library").path, "lib")
    work.write({".gitignore": "*.db\n", "big.db": "x" * 60_000, "small.db": "x", "lib/new": ""})
    with pytest.raises(CodedError, match=r"would delete big.db .* the submodule lib"):
        dropping.check_removable(bench.project, bench.task, discard=False)
    folder = leftovers.folder_of(bench.project, bench.task)
    (note,) = bench.drop()
    assert "big.db" in note and "submodule lib" in note and os.listdir(folder) == ["small.db"]
    monkeypatch.setattr(dropping, "KEPT_DAYS", 0)
    assert dropping.dropped_tasks(bench.project) == [] and not folder.exists()


def test_a_users_own_worktree_on_the_tasks_branch_is_not_taken_for_its(bench):
    bench.work.commit({"new": ""})
    bench.main("worktree", "remove", bench.work.path)
    bench.main("worktree", "add", bench.home / "mine", "a")
    bench.drop()
    assert Checkout(bench, bench.home / "mine")("log", "-1", "--format=%D") == "HEAD -> a"


def test_a_users_own_branch_is_not_taken_for_the_tasks(bench):
    bench.main("branch", "develop")
    later = bench.new("b")
    later("switch", "develop")
    later("branch", "-D", "b")
    assert bench.project.find("b").branch == "b"
    bench.work("switch", "--create", "better")
    bench.env["GIT_COMMITTER_DATE"] = f"@{bench.task.created // 10**9 + 5} +0000"
    bench.work("switch", "--create", "best")
    bench.work("branch", "-D", "a")
    assert bench.task.branch == "best"


def test_a_check_that_has_gone_is_not_skipped_unasked(bench):
    bench.main.write({SETTINGS_FILE: "\ufeffcheck: |\r\n  make\r\n  make test \r\n"})
    read_settings(bench.project).approve()
    assert read_settings(bench.project).approved_steps("check") == ["make\nmake test"]
    shutil.rmtree(bench.main.path / ".herdrmux")
    with pytest.raises(CodedError, match="`check` was not run"):
        read_settings(bench.project).approved_steps("check")
    read_settings(bench.project).approve()
    assert read_settings(bench.project).approved_steps("check") == []


def test_included_files_may_have_any_name(bench):
    names = ":(glob).env", "-f.env", "new\nline \udcff.env", "z.env"
    bench.main.write({".gitignore": "*.env\n", ".worktreeinclude": "\ufeff*.env  \r\n"})
    bench.main.write(dict.fromkeys(names, "KEY"))
    made = bench.new("b")
    assert [made.read(name) for name in names] == ["KEY"] * 4


def test_a_block_with_a_port_in_use_is_passed_over(bench, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        used = listener.getsockname()[1]
        monkeypatch.setattr(making, "_PORTS", [used - 3, 31990])
        assert making.claim_ports(bench.home) == 31990


def test_a_failure_in_any_step_of_a_list_ends_the_command(bench):
    steps = "[cd .., 'export A=\"$# $PWD\"', echo $A, cd nowhere && make, echo passed]"
    bench.main.write({SETTINGS_FILE: f"check: {steps}\n"})
    read_settings(bench.project).approve()
    words = shell_words(read_settings(bench.project).approved_steps("check"))
    done = subprocess.run(words, cwd=bench.main.path, capture_output=True, text=True)
    assert done.returncode and done.stdout == f"0 {bench.home}\n"


def test_a_check_is_lent_nothing_that_leads_back_to_the_tasks_sources(bench):
    work, scratch = bench.work, bench.home / "scratch"
    work.commit({".gitignore": "venv*\nmodules*\nbuild\n"})
    work.write(
        {
            "venv/bin/tool": f"#!{work.path}/venv/bin/python\n{work.path}-2/src",
            "venv-editable/lib/shop.pth": f"{work.path}/src\n",
            "build/cache": f'HOME="{work.path}"',
            "modules/tool/main": "",
            "modules-linked/other": "",
        }
    )
    (work.path / "modules/run").symlink_to("tool/main")
    (work.path / "modules-linked/shop").symlink_to("../a.txt")
    scratch.mkdir()
    withheld = lending.lend_for_check(bench.project, bench.task, str(scratch))
    assert sorted(withheld) == ["build", "modules-linked", "venv-editable"]
    assert sorted(os.listdir(scratch)) == ["modules", "venv"]


def test_a_rebase_does_not_lose_what_was_edited_in_a_merge_commit(bench):
    bench.work.commit({"a.txt": "mine\n"})
    bench.main.commit({"b.txt": "theirs\n"})
    bench.work("merge", "--no-commit", "main")
    bench.work.commit({"z": "adapted\n"})
    before = bench.state()
    assert "did to z;" in bench.refusal("rebase") and bench.state() == before
    bench.work("reset", "--hard", "HEAD^")
    bench.work("merge", "main")
    bench.merge("rebase")
    assert bench.main.read("a.txt") == "mine\n" and not bench.main("rev-list", "--merges", "main")


def test_files_in_a_nested_worktree_or_an_unfetched_submodule_are_kept(bench):
    bench.main("submodule", "add", Checkout.make(bench, "library").path, "lib")
    bench.main.commit({})
    work = bench.work
    work("merge", "main")
    work("worktree", "add", "--detach", "helper")
    work.write(drafts := {"helper/draft": "1", "helper/a.txt": "2", "lib/draft": "3"})
    dropping.check_removable(bench.project, bench.task, discard=False)
    assert bench.drop() == []
    bench.restore()
    assert {name: work.read(name) for name in drafts} == drafts
