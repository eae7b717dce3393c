"""Real programs in panes, typed at through the real client."""

import shutil

import pytest

PREFIX = "\x02"


@pytest.fixture
def attached(mux):
    (mux.home / ".tmux.conf").write_text("set -g default-command 'PS1=ready: bash --norc'\n")
    terminal = mux.terminal(columns=160, rows=48)
    terminal.wait_until(lambda: count_prompts(terminal))
    return terminal


def count_prompts(terminal):
    """The status line is left out, since a new window is named after its command."""
    return "".join(terminal.lines[:-1]).count("ready:")


def split(terminal, key):
    prompts = count_prompts(terminal)
    terminal.type(PREFIX + key)
    terminal.wait_until(lambda: count_prompts(terminal) > prompts)


@pytest.mark.skipif(
    not all(map(shutil.which, ["vim", "less", "htop"])), reason="needs vim, less, htop"
)
def test_four_programs_in_splits_survive_detach_and_reattach(mux, attached):
    (mux.home / "numbers").write_text("".join(f"line {n} of text\n" for n in range(1, 501)))
    attached.type("echo $((6 * 7))=answer\r")
    attached.wait_for("42=answer")
    split(attached, "%")
    attached.type("vim -u NONE -N note\r")
    attached.wait_for('"note"')
    attached.type("iunsaved 终端 words")
    attached.wait_for("unsaved 终端 words")
    split(attached, '"')
    attached.type("less numbers\r")
    attached.wait_for("line 1 of text")
    attached.type("G")
    attached.wait_for("line 500 of text")
    attached.type(PREFIX + "\x1bOD")
    mux.wait_for_format("#{pane_id}", "%0")  # keys that come all at once count as a paste
    split(attached, '"')
    attached.type("htop\r")
    attached.wait_for("F10Quit")
    pids = mux("list-panes", "-F", "#{pane_pid}")

    attached.type(PREFIX + "d")
    assert attached.wait_for_exit() == 0
    assert "[detached (from session 0)]" in attached.text

    again = mux.terminal(columns=160, rows=48)
    for text in ("42=answer", "unsaved 终端 words", "line 500 of text", "F10Quit"):
        again.wait_for(text)
    assert mux("list-panes", "-F", "#{pane_pid}") == pids
    again.type("q")
    again.wait_until(lambda: "F10Quit" not in again.text)
    again.type(PREFIX + "o\x0f:wq\r")  # after Ctrl+C, vim would drop the keys that came with it
    again.wait_until((mux.home / "note").exists)
    mux.wait_for_format("#{pane_current_command}", "bash", "%1")
    assert (mux.home / "note").read_text() == "unsaved 终端 words\n"


def test_two_clients_see_each_other_s_typing_and_the_latest_sets_the_size(mux, attached):
    small = mux.terminal("attach", columns=50, rows=10)
    small.wait_for("ready:")
    small.type("stty size\r")
    attached.wait_for("9 50")
    attached.type("stty size\r")
    attached.wait_for("47 160")


def test_a_resize_reaches_the_program(mux, attached):
    attached.resize(70, 20)
    mux.wait_for_format("#{pane_width}x#{pane_height}", "70x19")
    attached.type("stty size\r")
    attached.wait_for("19 70")
    assert attached.lines[-1].startswith("[0] 0:")


def test_a_repeatable_key_needs_the_prefix_once(mux, attached):
    mux("set", "-g", "repeat-time", "20000")
    split(attached, "%")
    attached.type(PREFIX)
    for width in ("80", "81", "82"):  # keys that come all at once count as a paste
        attached.type("\x1b[1;5D")
        mux.wait_for_format("#{pane_width}", width)


def test_the_last_pane_s_exit_ends_client_and_server(mux, attached):
    attached.type("exit\r")
    assert attached.wait_for_exit() == 0
    assert "[exited]" in attached.text
    attached.wait_until(lambda: "no server running" in mux.run("ls").stderr)
