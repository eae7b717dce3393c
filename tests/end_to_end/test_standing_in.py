"""What tmux's plugins and scripts take for granted, and a program in Python could get wrong.

The version, a pane's variables, signals and process, and racing starts are in test_starting.py.
Background panes are in compat/test_tools.py, and agent teams in command_cases/tools.txt.
"""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from compat.external.configs import server_named_tmux
from compat.harness import HERDRMUX, wait_until

pytestmark = pytest.mark.real_start


def imported_by(mux, *argv):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *argv], env=mux.env, capture_output=True, check=True
    )
    return set(re.findall(r"(?m)\| +([\w.]+)$", done.stderr.decode()))


def test_a_call_imports_next_to_nothing(mux):
    mux("new", "-d", "cat")
    script = Path(__file__).parents[2] / "bin/herdrmux"
    added = imported_by(mux, script, *mux.argv[1:], "ls") - imported_by(mux, "-c", "pass")
    assert {name for name in added if not name.startswith("herdrmux")} == {"_socket"}
    modules = {name for name in added if not find_spec(name).submodule_search_locations}
    assert len(modules) <= 8, modules  # a folder's __init__ is next to free


def test_tmux_in_panes_and_jobs_is_this_server_though_another_is_installed(mux):
    other = mux.home / "bin/tmux"
    other.parent.mkdir()
    other.write_text("#!/bin/sh\necho another tmux")
    other.chmod(0o755)
    mux.env["PATH"] = f"{other.parent}:{mux.env['PATH']}"
    mux("new", "-d", "tmux set -g @pane 1; cat")
    mux("run", "tmux set -g @run 1", ";", "if", "tmux set -g @if 1", "")
    mux("pipe-pane", "tmux set -g @pipe 1", ";", "set", "status-left", "#(tmux set -g @job 1)")
    mux.terminal("attach")
    mux.wait_for_format("#{@pane}#{@run}#{@if}#{@pipe}#{@job}", "11111")


def test_processes_are_named_for_people_and_counted_as_those_of_tmux(mux):
    starter = "ps -o command= -p $(cat starter) > counted"
    (mux.home / ".tmux.conf").write_text(f"run '{starter}'")
    start = ["sh", "-c", 'echo $$ > starter; exec "$@"', "sh", *mux.argv, "new"]
    mux.terminal(argv=[*start, "echo is ready; read line"]).wait_for("is ready")
    assert (mux.home / "counted").read_text().startswith("tmux ")
    server = psutil.Process(int(mux.format("#{pid}")))
    client = psutil.Process(int(mux("list-clients", "-F", "#{client_pid}")))
    family = [client, server.parent(), *server.parent().children(recursive=True)]
    counted = [each for each in family if " ".join(each.cmdline()).startswith("tmux")]
    assert counted == [client, server]
    names = [each.name() for each in family]
    assert names[:3] == ["herdrmux-client", "herdrmux-keeper", "herdrmux-server"]
    assert all(each.environ()["HOME"] == str(mux.home) for each in family)
    assert not any("SPT_NOENV" in each.environ() for each in family)


def test_a_config_that_asks_which_program_runs_it_is_not_told_python(mux):
    (mux.home / ".tmux.conf").write_text(
        "%if #{==:#{TMUX_PROGRAM},}\n"
        "run 'tmux setenv -g TMUX_PROGRAM $(readlink /proc/#{pid}/exe)'\n"
        "%endif\n"
        """run '"$TMUX_PROGRAM" -S #{socket_path} set -g @reached yes'\n"""
    )
    assert mux("new", "-d", "cat", ";", "show", "-gv", "@reached") == "yes"
    assert mux("setenv", "-g", "TMUX_PROGRAM", "mine", ";", "run", "echo $TMUX_PROGRAM") == "mine"


def test_calls_are_served_in_order_while_the_config_loads(mux):
    (mux.home / ".tmux.conf").write_text(
        "set -g @order 1\n"
        """run 'tmux start \\; set -ga @order 2; tmux set -g @sessions "[$(tmux ls)]"'\n"""
        "if 'tmux set -ga @order 3' 'set -ga @order 4'\n"
        "set -ga @order 5\n"
    )
    assert mux("new", "-dPF", "#{@order} #{@sessions}", "cat") == "12345 []"


def test_keys_and_options_print_as_text_that_sources_back(mux):
    mux("new", "-d", "cat")
    keys = mux("list-keys")
    assert len([line for line in keys.split("\n") if not re.search("prefix +[gGB] ", line)]) == 267
    mux("set", "-g", "@odd", "a 'b' \"c\" $d #{e} ~ \\ ; \t é")
    scopes = ("-s", "-g", "-gw")
    options = [mux("show", scope) for scope in scopes]
    settings = [
        f"set {scope} {line}"
        for scope, text in zip(scopes, options, strict=True)
        for line in text.split("\n")
        if " " in line and not line.endswith("colour none")  # tmux cannot read these back either
    ]
    emptying = [f"unbind -aT {table}" for table in set(re.findall(r"(?m)^.*?-T (\S+)", keys))]
    mux("source", "-", stdin="\n".join([*emptying, "set -gu @odd", keys, *settings, ""]))
    assert mux("list-keys") == keys
    assert [mux("show", scope) for scope in scopes] == options


def test_what_tmux_3_6a_lacks_fails(mux):
    mux("new", "-d", "cat")
    assert len(mux("list-commands").split("\n")) == 90
    for words, error in (
        ("list-commands new-pane", "unknown command: new-pane"),
        ("new-pane", "unknown command: new-pane"),
        ("split-window -Y", "command split-window: unknown flag -Y"),
    ):
        done = mux.run(*words.split())
        assert (done.returncode, done.stdout, done.stderr) == (1, "", f"{error}\n")


def test_a_closed_pipe_ends_a_call_quietly(mux):
    mux("new", "-d", "cat", ";", "load-buffer", "-", stdin="line\n" * 200_000)
    for words in ("show-buffer", "list-keys", "help", "doctor", "-h", "-V"):
        reading, writing = os.pipe()
        os.close(reading)
        done = subprocess.run([*mux.argv, words], env=mux.env, stdout=writing, stderr=-1)
        os.close(writing)
        assert (words, done.returncode, done.stderr) == (words, 141, b"")


def test_an_argument_that_is_not_utf_8_is_no_fault(mux):
    odd = os.fsdecode(b"caf\xe9")
    mux("new", "-d", "-s", odd, "-n", odd, "-e", f"A={odd}", "cat")
    assert mux("set-buffer", odd, ";", "save-buffer", "-") == odd
    assert mux.format("#S") == r"caf\351"
    for words in (
        [odd],
        ["has", "-t", f"{odd}x"],
        ["help", odd],
        ["-f", odd, "doctor"],
        [f"-{odd[-1]}"],
    ):
        done = mux.run(*words)
        assert done.returncode == 1 and "Traceback" not in done.stderr, ascii(done.stderr)


def test_a_throw_away_second_server_leaves_the_first_alone():
    with server_named_tmux(HERDRMUX) as tmux:
        tmux("new", "-d", "cat", ";", "set", "-g", "prefix", "C-a")
        assert tmux("run", r"tmux -f /dev/null -L scratch start \; show -gv prefix") == "C-b"
        wait_until(lambda: "no server" in tmux.run("run", "tmux -L scratch ls 2>&1").stdout)
        assert tmux("show", "-gv", "prefix") == "C-a"
