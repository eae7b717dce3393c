"""What the terminfo database says about the user's terminal."""

import curses
import re

from herdrmux.terminal.capabilities import FLAGS, NUMBERS, STRINGS

_PADDING = re.compile(r"\$<[0-9.*/]+>")


def read_terminfo(descriptor: int) -> dict[str, str]:
    """None for a terminal that the database lacks."""
    try:
        curses.setupterm(None, descriptor)
    except curses.error:
        return {}
    strings = {name: curses.tigetstr(name) for name in STRINGS}
    return {
        "colors": "0",
        **{name: str(number) for name in NUMBERS if (number := curses.tigetnum(name)) >= 0},
        **{name: "" for name in FLAGS if curses.tigetflag(name) > 0},
        **{
            name: _PADDING.sub("", text.decode("latin-1")) for name, text in strings.items() if text
        },
    }
