"""What comes back after the server and its programs have ended."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from compat.harness import wait_until
from compat.harness.lifecycle import (
    cut_power,
    is_alive,
    keeper_pid,
    pane_pids,
    server_pid,
    snapshot_paths,
    wait_for_snapshot,
)

SHAPE = (
    "#{session_id} #S #{session_group} #{window_id} #I #{window_active} #{window_last_flag} "
    "#{window_layout} #{window_zoomed_flag} #{?automatic-rename,,#W} #D #P #{pane_active} "
    "#{pane_last} #{herdr_pane_id} #{b:pane_current_path}"
)
# It ends with a new pane, so a snapshot that has every pane has all of it.
BUILD = """
    new -d -s 'é "x"' -x 120 -y 40 -c 'a b'
    splitw -h -l 30% -c /
    selectp -t %0
    neww -n named -t :5
    splitw
    resizep -Z
    new -d -s twin -t 'é "x"'
    new -d -s other -x 120 -y 40
    linkw -d -s @1 -t other:3
    splitw -d -v -t %1
"""


def shape(mux):
    return mux("lsp", "-aF", SHAPE)


def build(mux):
    (mux.home / "a b").mkdir()
    mux("start", ";", "source", "-", stdin=BUILD)
    wait_until(lambda: shape(mux).count("a b\n") >= 1)
    wait_for_snapshot(mux, lambda panes: len(panes) == 6)
    return shape(mux)


def wait_for_end(mux, end):
    processes = server_pid(mux), keeper_pid(mux)
    end(mux)
    wait_until(lambda: not any(map(is_alive, processes)))


def terminate(mux):
    os.kill(server_pid(mux), signal.SIGTERM)


def shut_down(mux):
    """The programs go first, and the server last, because no session is left."""
    for pid in pane_pids(mux).values():
        os.kill(int(pid), signal.SIGHUP)


@pytest.mark.parametrize("end", [cut_power, terminate, shut_down, lambda mux: mux("stop-server")])
def test_a_bare_start_brings_everything_back(mux, end):
    before = build(mux)
    wait_for_end(mux, end)
    mux.terminal(columns=120, rows=41).wait_for("0:")
    wait_until(lambda: shape(mux) == before, lambda: f"{shape(mux)}\n\n{before}")
    assert mux("neww", "-dPF#{window_id} #D") == "@4 %7"


def test_programs_that_end_with_a_plain_failure_before_the_server_come_back(mux):
    fails = "trap 'exit 1' USR1; echo ready; while :; do sleep 0.1; done"
    mux("new", "-d", fails, ";", "splitw", fails)
    wait_for_snapshot(mux, lambda panes: len(panes) == 2)
    pids = pane_pids(mux)
    for pane in pids:
        mux.wait_for_text("ready", pane)
    wait_for_end(mux, lambda _: [os.kill(int(pid), signal.SIGUSR1) for pid in pids.values()])
    mux.terminal().wait_for("0:")
    assert pane_pids(mux).keys() == pids.keys()


def test_after_kill_server_nothing_comes_back_until_asked_for(mux):
    build(mux)
    wait_for_end(mux, lambda _: mux("kill-server"))
    mux.terminal().wait_for("[0]")
    assert mux("ls", "-F#S") == "0"
    assert 'panes: 6  agents: 0  sessions: 3 (é "x", twin, other)' in mux("restore", "--list")
    mux("restore")
    assert mux("ls", "-F#S").split("\n") == ["0", "other", "twin", 'é "x"']


def test_a_scripts_server_starts_empty_and_keeps_the_unloaded_snapshot(mux):
    before = build(mux)
    cut_power(mux)
    (waiting,) = snapshot_paths(mux)
    saved = waiting.read_bytes()
    mux("new", "-ds", "script")
    assert mux("ls", "-F#S") == "script"
    wait_for_end(mux, lambda _: mux("kill-server"))
    assert waiting.read_bytes() == saved
    mux.terminal(columns=120, rows=41).wait_for("0:")
    wait_until(lambda: shape(mux) == before)


@pytest.mark.parametrize(
    ("content", "cause"), [(b'{"version":1,"ses', "damaged"), (b'{"version":99}', "newer")]
)
def test_a_snapshot_that_cannot_be_loaded_is_named_and_never_overwritten(mux, content, cause):
    build(mux)
    cut_power(mux)
    snapshot_paths(mux)[0].write_bytes(content)
    mux.terminal(columns=250).wait_for(cause)
    wait_for_snapshot(mux, lambda panes: len(panes) == 1)
    wait_for_end(mux, lambda _: mux("kill-server"))
    assert content in [path.read_bytes() for path in snapshot_paths(mux)]


def test_history_and_programs_are_saved_only_on_request(mux):
    mux("new", "-d", ";", "send", r"printf '\033[31m%s\n' sec''ret; tail -f /dev/null", "Enter")
    mux.wait_for_format("#{pane_current_command}", "tail")
    wait_for_snapshot(mux, bool)
    (path,) = snapshot_paths(mux)
    assert path.stat().st_mode & 0o077 == 0
    assert "secret" not in path.read_text() and "tail" not in path.read_text().split('"panes"')[1]
    (mux.home / ".tmux.conf").write_text(
        "set -g @restore-history on; set -g @restore-programs tail"
    )
    mux("source", ".tmux.conf")
    wait_for_snapshot(mux, lambda panes: panes[0].get("program") and panes[0].get("history"))
    cut_power(mux)
    mux("restore")
    assert "\x1b[31msecret" in mux("capturep", "-peS-")
    mux.wait_for_format("#{pane_current_command}", "tail")


def test_continuums_own_restore_goes_first(mux):
    build(mux)
    cut_power(mux)
    (mux.home / ".tmux.conf").write_text("set -g @continuum-restore on")
    mux.terminal().wait_for("[0]")
    assert mux("ls", "-F#S") == "0"


def test_a_snapshot_of_format_1_loads(mux):
    shutil.copy(Path(__file__).parent / "fixtures/snapshot-1.json", mux.home)
    (mux.home / ".tmux.conf").write_text("set -g @restore-agents off")
    mux("restore", str(mux.home / "snapshot-1.json"))
    expected = (Path(__file__).parent / "fixtures/snapshot-1.txt").read_text()
    assert mux("lsp", "-aF", SHAPE.removesuffix(" #{b:pane_current_path}")) + "\n" == expected


def test_a_snapshot_that_cannot_be_written_is_told_to_whoever_attaches(bare_mux):
    mux = bare_mux
    (mux.home / "file").touch()
    mux.env["XDG_STATE_HOME"] = str(mux.home / "file" / "state")
    mux.is_new_user = True  # with no folder to note otherwise in
    mux("new", "-d", "cat")
    mux.terminal("attach").wait_for("cannot save its sessions")
    assert mux("show-messages").count("cannot save its sessions") == 1


def test_titles_the_mark_and_options_come_back_but_no_secret(mux):
    mux.env |= {"MY_API_KEY": "sk-hunter2222", "DATABASE": "pg://me:opensesame@host"}
    settings = """
        new -d -s work
        set history-limit 77 ; set @session 'a "b"' ; set destroy-unattached off
        set-hook after-new-window 'set -g @hooked "it ran"'
        set update-environment[3] MINE
        setw pane-border-status top ; setw synchronize-panes on ; setw @window é
        splitw ; selectp -T 'the #title' ; selectp -m ; set -p remain-on-exit failed
        set -p @leak "key $MY_API_KEY" ; set @url "$DATABASE" ; selectp -t %0 -T "$MY_API_KEY"
        set -p @last done
    """
    mux("start", ";", "source", "-", stdin=settings)

    def shown():
        scopes = (["show"], ["show-hooks"], ["show", "-w"], ["show", "-p"])
        lines = [line for scope in scopes for line in mux(*scope, "-t%1").splitlines()]
        kept = [line for line in lines if not line.startswith(("@leak", "@url", "destroy-"))]
        return kept, mux.format("#T #{pane_marked} #{pane_height} #{history_limit}", "%1")

    before = shown()
    wait_for_snapshot(mux, lambda panes: "@last" in panes[-1]["options"])
    cut_power(mux)
    (path,) = snapshot_paths(mux)
    assert "hunter2" not in path.read_text() and "sesame" not in path.read_text()
    edited = path.read_text().replace('"@last"', '"gone":"1","window-style":[],"@n":1,"@last"')
    path.write_text(edited)
    refused = [f"option {name} was not restored" for name in ("gone", "window-style", "@n")]
    assert mux("restore").splitlines() == [*refused, "restored session work"]
    assert shown() == before
    assert mux("neww", ";", "show", "-gv", "@hooked") == "it ran"


def test_each_block_of_history_is_written_once_and_all_of_it_comes_back(mux):
    def blocks():
        return {path: path.stat().st_ino for path in mux.home.rglob("*.history/*")}

    def wait_until_saved(last):
        mux.wait_for_text(last)
        mux("rename", last)
        wait_for_snapshot(mux, lambda panes: last[:-1] in panes[0]["history"])

    (mux.home / ".tmux.conf").write_text("set -g @restore-history on")
    printer = r"while read a b; do printf '\033[31m%090d\033[mx\n' $(seq $a $b); done"
    mux("new", "-d", f"stty -echo; echo ready; {printer}")
    mux.wait_for_text("ready")
    mux("send", "1 400", "Enter")
    wait_until_saved("0400x")
    first = blocks()
    mux("send", "401 800", "Enter")
    wait_until_saved("0800x")
    assert first and first.items() < blocks().items()
    before = mux("capturep", "-peJS-").rstrip()
    cut_power(mux)
    (path,) = snapshot_paths(mux)
    assert "00000100" not in path.read_text()
    mux("restore")
    assert mux("capturep", "-peJS-").startswith(before)
    wait_for_end(mux, lambda _: mux("kill-server"))
    next(iter(first)).write_bytes(b"damaged")
    mux("restore", path.name.partition(".")[0])
    restored = mux("capturep", "-pJS-")
    assert "missing or damaged" in restored and "0800x" in restored
