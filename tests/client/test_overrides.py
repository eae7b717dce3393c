import re

import pytest

from herdrmux.console.style_encoder import StyleEncoder
from herdrmux.terminal.colours import DEFAULT, rgb
from herdrmux.terminal.style import BOLD, ITALIC

COLONS = "\x1b[38:2::%p1%d:%p2%d:%p3%dm"


@pytest.mark.parametrize(
    ("capabilities", "expected"),
    [
        ({"RGB": "", "bold@": ""}, "\x1b[0;3;38;2;0;0;95m"),
        ({"RGB": "", "sitm": "\x1b[7m"}, "\x1b[0;1;38;2;0;0;95m\x1b[7m"),
        ({"RGB": "", "setrgbf@": ""}, "\x1b[0;1;3;38;5;17m"),
        ({"setrgbf": COLONS, "setrgbb": COLONS}, "\x1b[0;1;3m\x1b[38:2::0:0:95m"),
    ],
)
def test_an_override_removes_or_respells(capabilities, expected):
    encoder = StyleEncoder({"colors": "256", "sitm": ""} | capabilities)
    assert encoder.select(rgb(0, 0, 95), DEFAULT, DEFAULT, BOLD | ITALIC) == expected


def test_capabilities_are_listed_as_in_tmux_and_am_spares_the_last_cell(mux):
    (mux.home / ".tmux.conf").write_text(
        "set -as terminal-overrides '*:am@:Tc'\nset -g status-right END"
    )
    terminal = mux.terminal("new", "cat")
    terminal.wait_for("EN")
    assert terminal.lines[-1].endswith(" EN")
    terminal.wait_until(lambda: "23: cup: (string)" in mux("showmsgs", "-T"))
    # Its features come with its answer to XTVERSION.
    terminal.wait_until(lambda: terminal.read() or mux.format("#{client_termtype}"))
    title, *lines = mux("showmsgs", "-T").split("\n")
    assert re.fullmatch(r"Terminal 0: xterm-256color for \S+, flags=0x33:", title)
    assert len(lines) == 232
    assert {
        "   1: am: [missing]",
        "  13: colors: (number) 256",
        r"  82: kf10: (string) \033[21~",
        r" 210: setrgbf: (string) \033[38;2;%p1%d;%p2%d;%p3%dm",
        " 223: Sxl: [missing]",
        " 227: Tc: (flag) true",
    } <= set(lines)
