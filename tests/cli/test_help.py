import re

from compat.external.configs import server_named_tmux
from compat.harness import HERDRMUX
from herdrmux.cli.verbs import VERBS
from herdrmux.cli.verbs.manual import read_passages, render
from herdrmux.cli.verbs.summaries import SUMMARIES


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
    assert re.findall(r"(?m)^  (\S+)", mux("-h")) == sorted(VERBS)
    with server_named_tmux(HERDRMUX) as tmux:
        assert tmux("-h").count("\n") == 1
        tmux("new", "-d", "cat")
        assert tmux.run("help").stderr == "unknown command: help\n"
