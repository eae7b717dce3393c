import os
import signal

from compat.fuzz.importing import SHAPE, import_from
from compat.harness import stand_in_agent, wait_until
from compat.harness.lifecycle import COUNTER, counted, pane_pids, server_pid


def test_programs_keep_running_through_upgrade_and_go_back_as_they_were(mux, tmux):
    tmux(
        "new",
        "-d",
        "-x120",
        "-y40",
        "-nw",
        "vim -u NONE -N notes",
        ";",
        "set",
        "-g",
        "history-limit",
        "9999",
    )
    tmux("splitw", "-h", COUNTER.format(pause=0.002), ";", "splitw", *stand_in_agent.command())
    tmux.wait_for_text("~", "%0")
    tmux("send", "-t%0", "iunsaved")
    tmux.wait_for_text("for shortcuts", "%2")
    shape, pids = tmux("lsp", "-aF", SHAPE), pane_pids(tmux)
    assert "--live changes tmux" in import_from(mux, tmux, "--live")
    assert pane_pids(mux) == pids
    assert mux("lsp", "-F#{pane_bridged}") == "%0\n%1\n%2"

    mux.wait_for_text("unsaved", "%0")
    mux("setb", "\n\tpasted é", ";", "pasteb", "-p", "-t%0", ";", "resizep", "-t%0", "-x30")
    tmux.wait_for_format("#{pane_width}", "30", "%0")
    mux.wait_for_format("#{agent_kind} #{agent_state}", "claude idle", "%2")
    mux("upgrade")
    assert (
        mux.json("agent", "prompt", "%2", "brief one\ntwo", "--wait")["agent"]["agent"] == "claude"
    )
    tmux.wait_for_text("● one\n● two", "%2")
    numbers = counted(mux, "%1")[:-1]
    assert len(numbers) > 20 and numbers == [str(n + 1) for n in range(len(numbers))]

    os.kill(server_pid(mux), signal.SIGKILL)
    wait_until(lambda: not mux.run("send", "-t%0", "Escape", ":w", "Enter").returncode)
    wait_until(
        lambda: (
            (tmux.home / "notes").exists()
            and (tmux.home / "notes").read_text() == "unsaved\n\tpasted é\n"
        )
    )

    assert import_from(mux, tmux, "--undo") == "panes given back to tmux: 3"
    assert (tmux("lsp", "-aF", SHAPE), pane_pids(tmux)) == (shape, pids)
    wait_until(lambda: mux.run("ls").returncode)


def test_a_query_is_answered_once(mux, tmux):
    tmux("new", "-d", r"stty raw -echo; printf ready; head -c1; printf '\033[5n'; exec cat -v")
    tmux.wait_for_text("ready")
    import_from(mux, tmux, "--live")
    mux("send", "x")
    mux.wait_for_text("^[[0n")
    mux("send", "more")
    mux.wait_for_text("readyx^[[0nmore")


def test_each_way_of_ending_leaves_nothing_behind(mux, tmux):
    tmux(
        "new",
        "-d",
        "cat",
        ";",
        "splitw",
        "cat",
        ";",
        "splitw",
        "cat",
        ";",
        "set",
        "-g",
        "destroy-unattached",
        "off",
    )
    mux("new", "-d", "-s", "native", "cat")
    import_from(mux, tmux, "--live")
    first, second, _ = mux("lsp", "-t=0:", "-F#D").split("\n")
    mux("kill-pane", "-t", first, ";", "send", "-t", second, "C-d")
    wait_until(
        lambda: tmux("lsp", "-t=0:", "-F#D").split("\n")[0] == "%0" and len(pane_pids(tmux)) == 3
    )
    tmux("kill-server")
    wait_until(lambda: mux("ls", "-F#S") == "native")


def test_many_bridges_at_once_do_not_crash_tmux(mux, tmux):
    tmux("new", "-d", "cat")
    for _ in range(11):
        tmux("neww", "cat")
    pids = pane_pids(tmux)
    assert "could not be bridged" not in import_from(mux, tmux, "--live")
    assert import_from(mux, tmux, "--undo") == "panes given back to tmux: 12"
    assert pane_pids(tmux) == pids


def test_calls_from_a_bridged_pane_act_on_what_the_user_sees(mux, tmux):
    def call(line, pane="%0"):
        (done := tmux.home / "done").write_text("")
        mux("send", "-t", pane, f"tmux {line} >said 2>&1; echo $? >done", "Enter")
        return int(wait_until(done.read_text)), (tmux.home / "said").read_text()

    tmux("new", "-d", "sh", ";", "splitw", "-dh", "cat")
    aliases = tmux("show", "-s", "command-alias")
    import_from(mux, tmux, "--live")
    terminal = mux.terminal("attach")
    terminal.wait_for("[0]")
    assert call("select-pane -t $TMUX_PANE -R") == (0, "")
    assert mux.format("#{pane_bridged}") == "%1"

    mux("send", "-t%0", "tmux popup -E 'echo pick; head -n1 >>picked'; echo back-$?", "Enter")
    terminal.wait_for("│pick")
    terminal.type("this\r")
    mux.wait_for_text("back-0", "%0")
    assert (tmux.home / "picked").read_text() == "this\n"

    status, said = call("switch-client -t =0")
    assert status == 1 and "switch-client cannot be used in a pane that herdrmux" in said
    tmux("select-layout", "-t=0:", "even-horizontal")  # from outside, it is not refused

    status, said = call("splitw -l5 -PF#D 'echo made; cat'")
    assert mux.format("#{pane_bridged} #{pane_height} #{pane_left}") == f"{said.strip()} 5 0"
    mux.wait_for_text("made")
    assert call("neww -dn two cat") == (0, "")
    assert mux("lsw", "-F#{window_panes}#F").split() == ["3*", "1"]
    assert set(pane_pids(mux).values()) < set(pane_pids(tmux).values())

    assert import_from(mux, tmux, "--undo") == "panes given back to tmux: 4"
    assert tmux("lsw", "-aF#S #{window_panes}") == "0 3\n0 1"
    assert tmux("show", "-s", "command-alias") == aliases
