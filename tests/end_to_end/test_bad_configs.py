"""Configs as people save them, and configs and formats that would never end."""

import os

import pytest

from compat.harness import Server

CLEAN = """\
# caf\xe9
set -g prefix C-a
%if "#{==:1,1}"
set -g status-left 'left ' # why
%endif
NAME=value
bind r {
  display "$NAME"
  refresh-client
}
bind s split-window \\
  -h
set -g @last word
"""
STATE = ("show", "-g", ";", "list-keys", "-T", "prefix", ";", "showenv", "-g", "NAME")
SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "byte-order mark": CLEAN.partition("\n")[2].encode("utf-8-sig"),
    "no final newline": CLEAN.rstrip().encode(),
    "Latin-1 comment": CLEAN.encode("latin-1"),
    "all of them": b"\xef\xbb\xbf" + CLEAN.rstrip().replace("\n", "\r\n").encode("latin-1"),
}


def state_after(data):
    with Server() as mux:
        (mux.home / ".tmux.conf").write_bytes(data)
        return mux("new", "-d", "cat", ";", *STATE, ";", "source", ".tmux.conf")


@pytest.fixture(scope="module")
def clean_state():
    state = state_after(CLEAN.encode())
    assert all(text in state for text in ("@last word\n", "prefix C-a\n", "NAME=value"))
    return state


@pytest.mark.parametrize("form", SAVED)
def test_a_config_loads_as_the_clean_one_does(form, clean_state):
    assert state_after(SAVED[form]) == clean_state


def refusal(mux, *words):
    done = mux.run(*words)
    assert done.returncode == 1
    return (done.stdout + done.stderr).replace(f"{mux.home}/", "").strip()


def test_an_error_names_the_file_and_line(mux):
    (mux.home / ".tmux.conf").write_bytes(b"\r\nset -g nope 1\r\nsource ~/inner\r\n")
    (mux.home / "inner").write_bytes(b"# one\r\n\r\nnope\r\n")
    terminal = mux.terminal("new", "cat")
    terminal.wait_for("/.tmux.conf:2: invalid option: nope")
    terminal.wait_for("/inner:3: unknown command: nope")
    (mux.home / "wide").write_text("set -g mouse on\n", "utf-16")
    assert refusal(mux, "source", "wide") == "wide: file is UTF-16; save it as UTF-8"
    (mux.home / "old").write_bytes(b"# mine\rset -g mouse on\r")
    assert refusal(mux, "source", "old") == "old: lines end in CR alone; save it with LF line ends"


def test_a_file_that_sources_itself_is_refused(mux):
    mux("new", "-d", "cat")
    for text in ("source loop", "source loop\nsource loop", "source l*p", "if -F 1 'source loop'"):
        (mux.home / "loop").write_text(f"{text}\nset -g @after 1\n")
        assert refusal(mux, "source", "loop") == "too many nested files"
    assert mux.format("#{@after}") == "1"


def test_what_would_never_end_is_refused(mux):
    mux("new", "-d", "cat", ";", "set", "-g", "@twice", "#{E:@twice}#{E:@twice}")
    mux(
        "set", "-g", "@long", "a" * 60, ";", "set", "-s", "command-alias[99]", "again=if -F 1 again"
    )
    (mux.home / "braces").write_text("if -F 1 {" * 5000 + "}" * 5000)
    (mux.home / "large").write_text("set -g mouse on\n" * 100_000)
    for words, error in (
        (["display", "-p", "#{E:@twice}"], "format"),
        (["display", "-p", "#{m/r:(a+)+b,#{@long}}"], "regular expression takes too long"),
        (["display", "-p", "#{s/(a|aa)+b/x/:@long}"], "regular expression takes too long"),
        (["display", "-p", "#{R:#{R:#{R:x,9999},9999},9999}"], "format"),
        (["display", "-p", "x" * 20_000], "command too long"),
        (["again"], "too many nested commands"),
        (["source", "braces"], "braces:1: "),
        (["source", "large"], "large: file is too large"),
        (["source", "/dev/zero"], "file is too large"),
    ):
        assert error in refusal(mux, *words)
    assert mux.format("#{m:" + "*a" * 25 + "b,#{@long}}") == "0"


@pytest.mark.parametrize("endless", ["#{E:status-left}#{E:status-left}", "#{m/r:(a+)+b,#{R:a,60}}"])
def test_an_endless_status_line_leaves_the_pane_usable(mux, endless):
    terminal = mux.terminal("new", "echo ready; cat", ";", "set", "-g", "status-left", endless)
    terminal.wait_for("ready")
    terminal.type("still here\r")
    terminal.wait_for("still here\nstill here")


def test_titles_names_and_paths_stay_text(mux):
    job = "#(touch $HOME/ran)"
    folder = mux.home / job
    folder.mkdir(parents=True)
    (folder / "#(cd;touch ran)").symlink_to("/bin/cat")
    quoted = job.replace("#", "##")
    program = f"printf '\\033]2;%s\\a\\033]7;%s\\a' '{job}' '{job}'; exec ./*"
    (mux.home / ".tmux.conf").write_text(
        "set -g set-titles on ; set -g pane-border-status top ; set -g status-left-length 200\n"
        "set -g display-time 0\n"
        "set -g status-left '#S #{b:pane_path} #{pane_current_path} #(touch $HOME/drawn)'\n"
    )
    terminal = mux.terminal("new", "-s", quoted, "-c", f"{mux.home}/{quoted}", program, columns=250)
    terminal.wait_for(f'"{job}"')
    mux("set-buffer", job, ";", "rename-window", quoted)
    for key, shown in (("w", "(0)"), ("=", "buffer0"), (",", "(rename-"), ("$", "(rename-")):
        terminal.type(f"\x02{key}")
        terminal.wait_for(shown)
        terminal.type("\r" if shown[1] == "r" else "q")
        terminal.wait_until(lambda shown=shown: shown not in terminal.text)
    for key, shown in (("<", "Rename"), (">", "Respawn"), ("&", "(y/n)"), ("i", "current pane")):
        terminal.type(f"\x02{key}")
        terminal.wait_for(shown)
        terminal.type("q")
        terminal.wait_until(lambda shown=shown: shown not in terminal.text)
    mux("split-window", "-c", "#{pane_current_path}", "cat", ";", "run", "true")
    mux.wait_for_format("#{pane_current_path}", str(folder))
    assert "drawn" in os.listdir(mux.home) and "ran" not in os.listdir(mux.home)
