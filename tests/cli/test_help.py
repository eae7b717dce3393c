import json
import re
import shlex

import pytest

from compat.external.configs import server_named_tmux
from compat.harness import HERDRMUX
from herdrmux import __version__
from herdrmux.cli.herdr.declarations import load_group
from herdrmux.cli.herdr.help import group_help
from herdrmux.cli.herdr.parsing import parse
from herdrmux.cli.tmux.flags import USAGE
from herdrmux.cli.verbs import GROUPS, VERBS
from herdrmux.cli.verbs.manual import read_passages, render
from herdrmux.cli.verbs.overview import fitted_usage, overview
from herdrmux.cli.verbs.summaries import SUMMARIES
from herdrmux.system.connections.sockets import marker_path


def test_every_verb_has_a_summary():
    assert sorted(SUMMARIES) == sorted(VERBS)


def test_roff_becomes_plain_text():
    page = r""".TH X 1
.\" a comment
.SH SEE ALSO
.BR tmux (1)
.TP
.BR \-a " or " \(dq
\&.dot \fBbold\fR \efB
.EX
one  two
  three
.EE
after
"""
    assert render(read_passages(page), 60).split("\n\n") == [
        "SEE ALSO\n    tmux(1)",
        '    -a or "\n        .dot bold \\fB',
        "        one  two\n          three",
        "    after\n",
    ]


def test_help_shows_the_manual_or_an_entry_with_no_server(mux):
    manual = mux("help")
    assert all(f"\n{title}\n" in manual for title in ("VERBS", "COMMANDS", "OPTIONS", "FILES"))
    assert "\\f" not in manual
    assert mux("help", "splitw").split()[0] == "split-window"
    assert "status-left" not in mux("help", "status")
    assert re.findall(r"(?m)^    (\S+)", mux("help", "main-")) == [
        "main-pane-height",
        "main-pane-width",
    ]
    assert mux.run("help", "mose").stderr == "no help on mose. Did you mean mouse?\n"
    assert not mux.socket.exists()


def test_only_the_name_herdrmux_has_verbs(mux):
    assert "Start here:" in mux("-h")
    with server_named_tmux(HERDRMUX) as tmux:
        assert tmux("-h").count("\n") == 1
        tmux("new", "-d", "cat")
        assert tmux.run("help").stderr == "unknown command: help\n"


def test_help_starts_with_five_commands_and_three_keys_then_lists_each_verb_once(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    start, keys, *jobs, _ = overview("herdrmux").split("\n\n")
    first = re.findall(r"(?m)^  herdrmux ?(\w*)", start)
    assert first == ["", "demo", "task", "task", "doctor"]
    assert re.findall(r"(?m)^  (\S)  ", keys) == ["G", "g", "B"]
    listed = re.findall(r"(?m)^  (\S+)", "\n".join(jobs))
    left_out = ["completions", "relay", "channel", "update"]
    assert sorted([*listed, *left_out, "demo", "doctor", "help"]) == sorted(VERBS)


@pytest.mark.parametrize("width", [45, 80])
def test_help_fits_the_terminal(monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    commands = group_help("herdrmux task", load_group("task")).partition("Commands:")[2]
    usage = fitted_usage(USAGE.format(name="herdrmux"))
    assert usage.split() == USAGE.format(name="herdrmux").split()
    assert max(map(len, f"{usage}\n{overview('herdrmux')}\n{commands}".splitlines())) <= width


def test_every_example_is_a_valid_command():
    examples = [(g, shlex.split(e)) for g in map(load_group, GROUPS) for e, _ in g.examples]
    assert examples
    for group, words in examples:
        command = group.find(words)
        assert "help" not in parse(command, words[len(command.name.split()) :])


def test_status_tells_our_version_from_herdrs(mux):
    assert json.loads(mux("status", "--json"))["server"]["herdrmux_version"] is None
    mux("new", "-d", "cat")
    for member in ("client", "server"):
        said = json.loads(mux("status", member, "--json"))
        assert (said["herdrmux_version"], said["version"]) == (__version__, "0.9.3")
    assert "  status: running\n  version: 0.9.3\n" in mux("status")
    marker = mux.home / marker_path(str(mux.socket))
    marker.write_text(marker.read_text().replace(f"\n{__version__}", "\n0.0.1"))
    terminal = mux.terminal("status")
    for line in ("herdrmux 0.0.1, running", "tmux 3.6a; herdr 0.9.3", f"moves it to {__version__}"):
        terminal.wait_for(line)
