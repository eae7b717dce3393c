"""Programs that ask a lot of a terminal, through the real client."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from compat.harness import Server
from compat.harness.typing_keys import bytes_for
from compat.recorded.screens import snapshot


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def press(terminal, keys):
    terminal.type("".join(map(bytes_for, keys.split())))


def attach(mux, command):
    mux.env["COLORTERM"] = "truecolor"
    (mux.home / ".tmux.conf").write_text("set -g mouse on\nset -g assume-paste-time 0\n")
    return mux.terminal("new", "cat", ";", "split-window", "-h", "-l", "90", command, columns=100)


@needs("vim")
def test_vim_has_true_colour_and_the_mouse(mux):
    (mux.home / "text").write_text("".join(f"line {n} of text\n" for n in range(1, 100)))
    (mux.home / "vimrc").write_text(
        "set nocompatible mouse=a ttymouse=sgr termguicolors ruler mousetime=0\n"
        "hi Normal guifg=#123456 guibg=#fedcba\n"
    )
    terminal = attach(mux, "vim -u vimrc text")
    terminal.wait_until(lambda: "{fg=#123456,bg=#fedcba}line 1 of" in snapshot(terminal)[0])
    press(terminal, "Click1@15,4")
    terminal.wait_for(" 5,6 ")
    press(terminal, "Down1@10,1 Drag1@12,1 Drag1@16,1 Up1@16,1 d")
    terminal.wait_for("│of text")
    press(terminal, "WheelDown@20,5")
    terminal.wait_until(lambda: "line 4 of" in terminal.lines[0])
    assert mux.format("#{pane_in_mode}") == "0"


@needs("htop")
def test_htop_takes_function_keys_and_clicks(mux):
    terminal = attach(mux, "htop -p $$")
    terminal.wait_for("F10Quit")
    press(terminal, "F2")
    terminal.wait_for("Display options")
    press(terminal, "F10")
    terminal.wait_for("F10Quit")
    press(terminal, f"Click1@{terminal.lines[-2].index('Quit')},22")
    mux.wait_for_format("#{window_panes}", "1")


def fzf_has_popups():
    found = shutil.which("fzf")
    return found and b"--tmux" in subprocess.run([found, "--help"], capture_output=True).stdout


@pytest.mark.skipif(not fzf_has_popups(), reason="needs fzf 0.53 or later")
def test_fzf_opens_in_a_popup_and_hands_back_the_choice(mux):
    fzf = shlex.quote(shutil.which("fzf"))
    terminal = attach(mux, f"read go; echo chose $(seq 500 | {fzf} --tmux center,40,10); cat")
    terminal.wait_for("│")
    terminal.type("\r")
    terminal.wait_for("500/500")
    assert re.search("^ {9}│ {15,}[│╭┌]", terminal.text, re.MULTILINE)
    terminal.type("432")
    terminal.wait_for("1/500")
    terminal.type("\r")
    terminal.wait_for("chose 432")


TMUX = os.environ.get("REFERENCE_TMUX") or shutil.which("tmux")


@pytest.mark.skipif(not TMUX, reason="needs tmux")
@pytest.mark.parametrize("inside", ["herdrmux", "tmux"])
def test_nesting(mux, inside):
    with Server(TMUX) as tmux:
        inner, outer = (mux, tmux) if inside == "herdrmux" else (tmux, mux)
        config = "set -g mouse on\nset -g assume-paste-time 0\nset -as terminal-features ',*:RGB'\n"
        for server in (inner, outer):
            (server.home / ".tmux.conf").write_text(config)
        inner("new", "-d", "-s", "inner", "printf '\\033[38;2;1;2;3m终端\\033[m\\n'; cat")
        terminal = outer.terminal("new", "-s", "outer", shlex.join([*inner.argv, "attach"]))
        terminal.wait_until(lambda: snapshot(terminal)[0].startswith("> {fg=#010203}终端"))
        assert [line[:7] for line in terminal.lines[-2:]] == ["[inner]", "[outer]"]

        press(terminal, "C-b C-b %")
        inner.wait_for_format("#{pane_index}", "1")
        terminal.wait_for("│")
        press(terminal, "Click1@3,3")
        inner.wait_for_format("#{pane_index}", "0")
        terminal.type("\x1b[200~pasted\x1b[201~")
        inner.wait_for_text("pasted")
        terminal.resize(60, 20)
        inner.wait_for_format("#{window_width}x#{window_height}", "60x18")
        assert outer.format("#{window_panes}") == "1"
        press(terminal, "C-b C-b d")
        assert terminal.wait_for_exit() == 0 and inner.format("#{session_attached}") == "0"
