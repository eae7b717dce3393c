import subprocess

import pytest

from compat.harness import wait_until


def ids(records, key):
    return [record[key] for record in records]


def test_both_vocabularies_share_one_model_with_its_hooks_and_events(herd, line):
    kinds = ("workspace.created", "tab.created", "pane.created", "pane.closed", "pane.moved")
    events = line("events.subscribe", subscriptions=[{"type": kind} for kind in kinds])
    events.read()
    herd("set-hook", "-g", "after-split-window", "set -gF @split '#{pane_id}'")
    pane = herd.api("pane.split", direction="right", ratio=0.25)["pane"]
    assert herd.format("#{@split} #{pane_left} #{pane_active}", pane["pane_id"]) == "%1 31 0"
    assert events.read()["data"]["pane"]["pane_id"] == "w1:p2"
    herd("new-session", "-ds", "two")
    assert [events.read()["event"] for _ in range(3)] == [k.replace(".", "_") for k in kinds[:3]]
    herd("join-pane", "-d", "-s", "%1", "-t", "two:")
    assert events.read()["data"]["previous_pane_id"] == "w1:p2"
    assert herd.api("pane.get", pane_id="w1:p2")["pane"]["pane_id"] == "w2:p2"
    herd("kill-pane", "-t", "w2:p2")
    assert events.read()["event"] == "pane_closed"


def test_labels_come_back_exactly_and_may_repeat(herd):
    label = "a.b: #(touch ran) é"
    for _ in range(2):
        herd.api("workspace.create", label=label)
    herd.api("tab.rename", tab_id="w2:t1", label=label)
    assert ids(herd.api("workspace.list")["workspaces"], "label") == ["one", label, label]
    assert ids(herd.api("tab.list")["tabs"], "label") == ["1", label, "1"]
    herd("rename-session", "-t", "w1", "new")
    assert herd.api("workspace.get", workspace_id="1")["workspace"]["label"] == "new"
    assert not (herd.home / "ran").exists()


def test_a_pane_knows_its_ids_and_a_request_cannot_forge_them(herd, refusal):
    forged = {"HERDR_PANE_ID": "w9:p9", "HERDR_SOCKET_PATH": "/x", "OWN": "é $x"}
    herd.api("tab.create", env=forged, cwd="/usr")
    command = 'echo $HERDR_ENV $HERDR_TAB_ID $OWN $PWD; "$HERDR_BIN_PATH" pane current'
    said, current = herd("pane", "exec", "w1:p2", "--", command).split("\n")
    assert said == "1 w1:t2 é $x /usr"
    assert '"pane_id":"w1:p2"' in current
    assert refusal("tab.create", env={"a=b": ""}) == "invalid_env"
    assert refusal("tab.create", cwd="/no/such") == "tab_create_failed"


def test_moving_the_only_pane_closes_its_tab_and_keeps_its_process(herd):
    pid = herd.format("#{pane_pid}")
    moved = herd.json("pane", "move", "w1:p1", "--new-workspace", "--label", "far")["move_result"]
    assert (moved["closed_workspace_id"], moved["pane"]["pane_id"]) == ("w1", "w2:p1")
    assert herd("list-panes", "-aF", "#S #{pane_pid}") == f"far {pid}"


def test_an_exported_layout_builds_the_same_shape(herd):
    herd("splitw", "-h", "-l30", ";", "splitw", "-l5", ";", "splitw", "-l2")
    built = herd.api("layout.apply", root=herd.api("layout.export")["layout"]["root"])["layout"]
    shape = "#{P:#{pane_left}+#{pane_top}+#{pane_width}x#{pane_height} }"
    assert herd.format(shape, built["tab_id"]) == herd.format(shape, "w1:t1")


def test_metadata_expires_and_a_view_filters_the_sidebar(herd):
    herd.api("pane.split", direction="down")
    for pane, label in (("w1:p1", "shown"), ("w1:p2", "hidden")):
        herd("pane", "report-agent", pane, "--source=t", f"--agent={label}", "--state=working")
    herd.api("pane.report_metadata", pane_id="w1:p1", source="t", tokens={"k": "v"}, ttl_ms=300)
    wait_until(lambda: "tokens" not in herd.api("pane.get", pane_id="w1:p1")["pane"])
    terminal = herd.terminal("attach", ";", "agent-sidebar")
    terminal.wait_for("hidden")
    herd.api("agent.view.set", source="t", filter={"op": "eq", "field": "agent", "value": "shown"})
    terminal.wait_until(lambda: "hidden" not in terminal.text and "shown" in terminal.text)


@pytest.fixture
def repository(herd):
    def git(*words, folder=herd.home / "repo"):
        words = ["git", "-c", "user.name=t", "-c", "user.email=t@t", "-C", folder, *words]
        return subprocess.run(
            words, env=herd.env, check=True, capture_output=True, text=True
        ).stdout

    (herd.home / "repo").mkdir()
    git("init")
    git("commit", "--allow-empty", "-m", "first")
    return git


def test_an_agent_starts_in_a_worktree_whose_work_is_kept_unless_forced(herd, repository, refusal):
    started = herd.json(
        "agent", "start", "w", "--cwd", "repo", "--worktree", "fix/it", "--", "claude"
    )
    folder = herd.home / ".herdrmux/worktrees/repo/fix-it"
    assert (started["agent"]["cwd"], started["agent"]["interactive_ready"]) == (str(folder), True)
    (folder / "notes").write_text("unsaved")
    repository("config", "status.showUntrackedFiles", "no")
    assert refusal("worktree.remove", workspace_id="w2") == "dirty_worktree_requires_force"
    assert refusal("worktree.remove", workspace_id="w1") == "not_linked_worktree"
    assert refusal("worktree.create", cwd=str(folder), branch="-x") == "worktree_create_failed"
    assert (folder / "notes").exists()
    herd("worktree", "remove", "--workspace", "w2", "--force")
    assert not folder.exists()
    assert "fix/it" in repository("branch")


def test_a_start_that_is_refused_leaves_no_worktree(herd, repository):
    done = herd.run("agent", "start", "w", "--cwd", "repo", "--worktree", "b", "--", "cat", "\x1b")
    assert "invalid_agent_argument" in done.stderr
    assert repository("worktree", "list").count("\n") == 1
