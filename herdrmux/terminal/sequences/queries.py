"""Answers to a program's questions about its terminal. An empty answer is not sent."""

from herdrmux import TMUX_VERSION
from herdrmux.terminal import modes
from herdrmux.terminal.colours import NONE, components
from herdrmux.terminal.screen import Screen


def primary_attributes(screen: Screen, kind: int = 0) -> str:
    return "" if kind else "\x1b[?1;2;4c"


def secondary_attributes(screen: Screen, kind: int = 0) -> str:
    return "" if kind else "\x1b[>84;0;0c"


def version(screen: Screen, kind: int = 0) -> str:
    return "" if kind else f"\x1bP>|tmux {TMUX_VERSION}\x1b\\"


def status(screen: Screen, kind: int = 0) -> str:
    if kind == 6:
        return f"\x1b[{screen.cursor.y + 1};{screen.cursor.x + 1}R"
    return "\x1b[0n" if kind == 5 else ""


def theme(screen: Screen, kind: int = 0) -> str:
    parts = components(background(screen))
    if kind != 996 or parts is None:
        return ""
    return f"\x1b[?997;{2 if sum(parts) > 382 else 1}n"


def private_mode(screen: Screen, number: int = 0) -> str:
    mode = modes.private(number)
    if mode in modes.ALTERNATE_SCREEN:
        state = 2 if screen.main_screen is None else 1
    else:
        state = 1 if mode in screen.mode else 2 if mode in modes.FLAGS else 0
    return f"\x1b[?{number};{state}$y"


def size(screen: Screen, kind: int) -> str:
    cell_height, cell_width = screen.settings.cell_height, screen.settings.cell_width
    if kind in (14, 15):
        height, width = screen.lines * cell_height, screen.columns * cell_width
    elif kind == 16:
        height, width = cell_height, cell_width
    elif kind in (18, 19):
        height, width = screen.lines, screen.columns
    else:
        return ""
    return f"\x1b[{kind - 10};{height};{width}t"


def setting(screen: Screen, name: str) -> str:
    if name == " q":
        return f"\x1bP1$r q{screen.declared.cursor_style} q\x1b\\"
    return "\x1bP0$r\x1b\\"


def colour(prefix: str, value: int, terminator: str) -> str:
    parts = components(value)
    if parts is None:
        return ""
    return f"\x1b]{prefix};rgb:{'/'.join(f'{part:02x}' * 2 for part in parts)}{terminator}"


def foreground(screen: Screen) -> int:
    declared = screen.declared.foreground
    return screen.settings.foreground if declared == NONE else declared


def background(screen: Screen) -> int:
    declared = screen.declared.background
    return screen.settings.background if declared == NONE else declared
