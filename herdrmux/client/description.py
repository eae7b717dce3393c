"""What the terminfo database says about the user's terminal."""

import curses

_STRINGS = ("Cr", "Cs", "Hls", "Ms", "Se", "Setulc", "Smulx", "Ss", "Sync")
_FLAGS = ("RGB", "Tc")


def read_terminfo(descriptor: int) -> dict[str, str]:
    """The capabilities that herdrmux uses; none for a terminal that the database lacks."""
    try:
        curses.setupterm(None, descriptor)
    except curses.error:
        return {}
    strings = {name: curses.tigetstr(name) for name in _STRINGS}
    return {
        "colors": str(max(curses.tigetnum("colors"), 0)),
        **{name: "" for name in _FLAGS if curses.tigetflag(name) > 0},
        **{name: value.decode("latin-1") for name, value in strings.items() if value},
    }
