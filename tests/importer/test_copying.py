import shutil

import pytest

from compat.fuzz.importing import compare, import_from, listing
from compat.harness import wait_until
from compat.harness.resuming_agent import Agents


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_server_comes_over_whole_and_is_unchanged(tmux_program, seed):
    assert compare(tmux_program, seed, most_sessions=4, most_panes=14) > 1


def test_settings_buffers_and_environments_come_over(mux, tmux):
    odd = "a 'b' \"c\" $d #e; \\ é\nf"
    tmux("new", "-d", "-s", "s", "-e", f"ODD={odd}", "cat")
    for words in (
        ("set", "-g", "@odd", odd),
        ("set", "status-left", "mine"),
        ("set", "-w", "mode-keys", "vi"),
        ("set", "-p", "@own", "1"),
        ("set-hook", "-g", "session-renamed", "set -g @a 'x y' ; set -g @b z"),
        ("bind", "-r", '"', "split-window ; set -g @c '#S'"),
        ("unbind", "c"),
        ("bind", "-N", "it's #1", "\\;", "clock-mode"),
        ("setenv", "-g", "GLOBAL", odd),
        ("setenv", "-gh", "HIDDEN", "1"),
        ("setenv", "-gr", "TZ"),
        ("select-pane", "-m"),
        ("setb", "-b", "named", odd),
        ("setb", "newest"),
    ):
        tmux(*words)
    assert import_from(mux, tmux) == "imported 1 session, 1 window, 1 pane; `herdrmux` shows them"
    assert (
        mux.format("#{@odd}|#{ODD}|#{status-left}|#{mode-keys}|#{@own}") == f"{odd}|{odd}|mine|vi|1"
    )
    assert (mux("showb", "-b", "named"), mux("showb")) == (odd, "newest")
    assert mux("lsk", "-Tprefix", '"') == tmux("lsk", "-Tprefix", '"')
    assert mux.run("lsk", "-Tprefix", "c").returncode == 1
    assert mux("lsk", "-Tprefix", "G").endswith("agent-inbox")
    assert mux("lsk", "-NTprefix", "\\;") == "; it's #1"
    assert (mux("showenv", "-g", "GLOBAL"), mux("showenv", "-gh")) == (f"GLOBAL={odd}", "HIDDEN=1")
    assert mux("showenv", "-g", "TZ") == "-TZ"
    assert mux.format("#{HOME} #{pane_marked}") == f"{mux.home} 1"
    mux("rename-session", "t")
    mux.wait_for_format("#{@a}#{@b}", "x yz")


def test_continuum_restores_nothing_over_an_import_and_one_server_saves(mux, tmux):
    timer = mux.home / "scripts/continuum_save.sh"
    timer.parent.mkdir()
    timer.write_text("#!/bin/sh\necho saved\n")
    timer.chmod(0o755)
    (mux.home / ".tmux.conf").write_text(
        "set -g @continuum-restore on\nrun 'tmux show -gqv @continuum-restore > restores'"
    )
    tmux("new", "-d", "cat", ";", "set", "-g", "@continuum-restore", "on")
    tmux("set", "-g", "status-right", f"<#({timer})#(echo idle)>")
    tmux("set", "-g", "status-interval", "1")
    assert "saving tmux's sessions until that tmux ends" in import_from(mux, tmux)
    assert (mux.home / "restores").read_text() == mux.format("#{@continuum-restore}") == ""
    terminal = mux.terminal("attach")
    terminal.wait_for("<idle>")
    tmux("kill-server")
    terminal.wait_for("<savedidle>")


def test_semicolons_in_a_binding_stay_what_they_were(mux, tmux):
    (tmux.home / "keys.conf").write_text(r"""
        bind -T odd a { send-keys 'cd ..;' ls }
        bind -T odd b { send-keys 'select 1;' }
        bind -T odd c { send-keys ';' ; send-keys ';' Enter '{' 'a \; b' '"' }
        bind -T odd d { if 1 { send-keys ';' kill-pane ; send-keys '};' } ; send-keys 'x  "y' }
        bind -T odd ';' {
            send-keys a
            send-keys b
        }
        bind -T odd f {}
    """)
    tmux("new", "-d", "cat")
    tmux("source", "keys.conf")
    assert import_from(mux, tmux).startswith("imported")
    assert mux("lsk", "-Todd") == tmux("lsk", "-Todd")
    assert len(mux("lsk", "-Todd").splitlines()) == 6


def test_nothing_runs_again_unasked_and_an_agent_not_even_with_rerun(mux, tmux):
    # Named windows, because tmux renames the others in its own time.
    for session in "ab":
        tmux("new", "-d", "-s", session, "-n", "job", "echo x >>ran; cat")
    tmux("neww", "-t", "b", "-n", "agent", str(Agents(mux).install("elsewhere")))
    tmux.wait_for_text("for shortcuts", "b:1")
    before = listing(tmux)
    plan = import_from(mux, tmux, "--dry-run")
    assert "agent claude → a new shell, with `claude --continue` typed" in plan
    assert not mux.socket.exists()
    import_from(mux, tmux, "--only", "a")
    mux.wait_for_text("echo x >>ran; cat", "a")
    assert "skipped a: it has been imported already" in import_from(
        mux, tmux, "--rerun", "--rename"
    )
    mux.wait_for_text("claude --continue", "b:1")
    wait_until(lambda: (tmux.home / "ran").read_text() == "x\n" * 3)
    assert mux("capturep", "-p", "-t", "b:1").rstrip().endswith("claude --continue")
    assert mux("ls", "-F#S") == "a\nb"
    assert listing(tmux) == before


def test_taken_names_and_directories_that_are_gone(mux, tmux):
    (tmux.home / "gone").mkdir()
    tmux("new", "-d", "-s", "s", "-c", str(tmux.home / "gone"), "exec cat")
    tmux.wait_for_format("#{pane_current_command}", "cat")
    (tmux.home / "gone").rmdir()
    mux("new", "-d", "-s", "s", "cat")
    assert "skipped s: the name is taken" in import_from(mux, tmux)
    assert "/gone is gone" in import_from(mux, tmux, "--rename")
    assert mux("ls", "-F#S") == "s\ns-2"


def test_each_cause_of_failure_is_named(mux, tmux):
    def refusal(*flags):
        done = mux.run("import", *flags)
        assert done.returncode == 1
        return done.stderr

    assert "no tmux server is running" in refusal("--tmux", tmux.executable)
    mux("new", "-d", "cat")
    assert "herdrmux's socket" in refusal("--tmux", tmux.executable, "--socket-path", "socket")
    tmux("new", "-d", "cat")
    (other := mux.home / "other").write_text(
        "#!/bin/sh\ncase $* in *-V) echo tmux 9;; "
        "*) echo protocol version mismatch >&2; exit 1; esac"
    )
    other.chmod(0o755)
    assert "(tmux 9) cannot talk" in refusal(
        "--tmux", str(other), "--socket-path", str(tmux.socket)
    )
    mux("shim", "install", "bin")
    mux.env["PATH"] = str(mux.home / "bin")
    assert "tmux is not on PATH" in refusal()


def test_only_the_very_first_start_mentions_a_running_tmux(mux, tmux):
    tmux.argv, tmux.env["TMUX_TMPDIR"] = [tmux.executable, "-f/dev/null"], str(mux.home)
    tmux("new", "-d", "cat")
    mux.terminal().wait_for("`herdrmux import`")
    mux("kill-server")
    mux.terminal().wait_for("[0]")
    assert "import" not in mux("show-messages")


SAVE = """pane\twork\t1\t0\t:-\t0\tone\t:/usr\t1\tvim\t:vim a.txt
pane\twork\t2\t1\t:*Z\t0\t\t:{home}/a\\ b\t0\tbash\t:
pane\twork\t2\t1\t:*Z\t1\tt\t:/usr\t1\tclaude\t:claude --model x hello
window\twork\t1\t:edit\t0\t:-\tb25d,80x24,0,0,0\toff
window\twork\t2\t:two\t1\t:*Z\t8205,80x24,0,0{{40x24,0,0,0,39x24,41,0,1}}\toff
grouped_session\tview\twork\t:\t:1
state\twork\t
"""


@pytest.mark.parametrize("spelled", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_save_of_tmux_resurrect(mux, spelled):
    (mux.home / "a b").mkdir()
    (save := mux.home / ".tmux/resurrect/last").parent.mkdir(parents=True)
    save.write_text(spelled(SAVE.format(home=mux.home)))
    mux("import", "--resurrect")
    assert mux("lsw", "-aF#S #I #W #F").split("\n") == [
        "view 1 edit *",
        "view 2 two Z",
        "work 1 edit -",
        "work 2 two *Z",
    ]
    assert mux.format("#{pane_current_path}", "work:2.0") == str(mux.home / "a b")
    mux.wait_for_text("claude --continue --model x", "work:2.1")
    save.write_text(SAVE.replace("work\t2\t:two", "work\t7\t:two"))
    assert "last:5: this window line is damaged" in mux.run("import", "--resurrect").stderr


def test_a_project_file_goes_to_its_own_tool(mux):
    (mux.home / "p.yml").write_text("name: demo\nwindows:\n  - one: cat\n  - two: cat\n")
    (mux.home / "q.yml").write_text("session_name: q\n")
    assert (
        shutil.which("tmuxp", path=mux.env["PATH"])
        or "pipx install tmuxp" in mux.run("load", "q.yml").stderr
    )
    if not shutil.which("tmuxinator", path=mux.env["PATH"]):
        pytest.skip("tmuxinator is not installed")
    assert mux.run("load", "p.yml").returncode == 0
    assert mux("lsw", "-aF#S #W") == "demo one\ndemo two"


def test_an_agents_line_keeps_its_wrapper_and_its_profile(mux, tmux):
    program = Agents(mux).install("elsewhere")
    wrapper = f"{shutil.which('timeout')} --foreground 500 {program}"
    tmux("new", "-d", f"CLAUDE_CONFIG_DIR={mux.home}/work {wrapper} --restricted")
    tmux.wait_for_text("for shortcuts")
    plan = import_from(mux, tmux, "--dry-run")
    assert f"CLAUDE_CONFIG_DIR={mux.home}/work " in plan
    assert f"{wrapper} --continue --restricted`" in plan


def test_agents_that_share_a_directory_do_not_all_continue_its_latest_conversation(mux, tmux):
    (mux.home / "other").mkdir()
    program = Agents(mux).install("elsewhere")
    for name, directory in (("a", mux.home), ("b", mux.home), ("c", mux.home / "other")):
        tmux("new", "-d", "-s", name, "-c", str(directory), str(program))
        tmux.wait_for_text("for shortcuts", name)
    plan = import_from(mux, tmux, "--dry-run", "--resume-agents")
    assert (plan.count("claude --continue`"), plan.count("claude --continue` typed")) == (3, 2)
