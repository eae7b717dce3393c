"""The expected values are tmux 3.6a's. compat.fuzz.colours tries many more."""

import pytest

from herdrmux.terminal.colours import colour_name
from herdrmux.terminal.sequences.osc_colours import parse_x11_colour


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cmy:0/0.5/1", "#ff7f00"),
        ("cmyk:0.95/0x0.3/0.04/0.52", "#066375"),
        ("cmy:0/0/1.1", None),
        ("-1, 256,7 and more", "#ff0007"),
        ("rgb:1/2/3...", "#010203"),
        ("rgb:1/2/3", None),
        ("#1234abcd00FF", "#12ab00"),
        (" GRAY050 ", "#7f7f7f"),
    ],
)
def test_a_colour_is_read_as_tmux_reads_it(text, expected):
    colour = parse_x11_colour(text)
    assert (colour and colour_name(colour)) == expected
