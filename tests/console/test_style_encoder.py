import pytest

from herdrmux.console.style_encoder import StyleEncoder
from herdrmux.language.styles import apply_style
from herdrmux.model.clients.terminal_features import FEATURES
from herdrmux.terminal.terminfo import expand, unescape

RGB = {"colors": "256", "RGB": ""}


@pytest.mark.parametrize(
    ("capabilities", "style", "expected"),
    [
        (RGB, "fg=#ff8000", "\x1b[0;38;2;255;128;0m"),
        ({"Tc": ""}, "bg=#010203", "\x1b[0;48;2;1;2;3m"),
        ({"colors": "256"}, "fg=#ff8000", "\x1b[0;38;5;208m"),
        ({"colors": "256"}, "fg=#303030", "\x1b[0;38;5;236m"),
        (RGB, "fg=colour2,bg=colour12", "\x1b[0;32;104m"),
        ({"colors": "16"}, "fg=#ff0000", "\x1b[0;91m"),
        ({"colors": "8"}, "fg=brightred,bg=colour21", "\x1b[0;1;31;44m"),
        ({"colors": "0"}, "fg=black,bg=green", "\x1b[0;7m"),
        (RGB, "italics,strikethrough", "\x1b[0m"),
        (RGB, "curly-underscore,us=#010203", "\x1b[0m\x1b[4m"),
        (FEATURES["usstyle"], "curly-underscore,us=#010203", "\x1b[0m\x1b[58:2::1:2:3m\x1b[4:3m"),
    ],
)
def test_a_style_is_reduced_to_what_the_terminal_has(capabilities, style, expected):
    assert StyleEncoder(capabilities).select(*apply_style(style)[:4]) == expected


def test_without_utf8_lines_are_still_lines_and_columns_still_line_up():
    assert StyleEncoder({}, utf8=False).respelled("a─┐终é") == "a\x1b(0qk\x1b(B___"


@pytest.mark.parametrize(
    ("written", "parameters", "expected"),
    [
        (r"\E[%p1%d q", [5], "\x1b[5 q"),
        (r"\E]52;%p1%s;%p2%s\7", ["c", "YQ=="], "\x1b]52;c;YQ==\a"),
        (r"\E]52;c%p1%.0s;%p2%s\007", ["", "YQ=="], "\x1b]52;c;YQ==\a"),
        (r"\E[?2026%?%p1%{1}%-%tl%eh%;", [1], "\x1b[?2026h"),
        (r"\E[?2026%?%p1%{1}%-%tl%eh%;", [2], "\x1b[?2026l"),
        (
            r"\E[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%d%;m",
            [0x010203],
            "\x1b[58:2::1:2:3m",
        ),
        (r"%p1%{0}%/%d%", [1], "0"),
    ],
)
def test_overrides_as_people_write_them(written, parameters, expected):
    assert expand(unescape(written), *parameters) == expected
