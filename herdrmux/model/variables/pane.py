"""Format variables about a pane."""

from collections.abc import Callable

from herdrmux.language.format_values import base_name
from herdrmux.language.numbers import UINT_MAX
from herdrmux.language.quoting import quote
from herdrmux.language.styles import apply_style
from herdrmux.model.operations.input import keyboard_mode
from herdrmux.model.operations.panes import is_running
from herdrmux.model.pane import Pane
from herdrmux.model.variables.table import Variables
from herdrmux.model.world import World
from herdrmux.terminal import modes
from herdrmux.terminal.colours import NONE, colour_name
from herdrmux.terminal.style import Style

_CURSOR_SHAPES = ("default", "block", "block", "underline", "underline", "bar", "bar")


def command_name(command_line: str) -> str:
    """The program of a command line, as a window is named after it."""
    word = command_line.removeprefix('"').partition('"')[0].removeprefix("exec ")
    word = word.lstrip(" -").partition(" ")[0]
    return base_name(word) if word.startswith("/") else word


def start_command(pane: Pane) -> str:
    return " ".join(map(quote, pane.launch.argv))


def _current_command(pane: Pane) -> str:
    if pane.tracking.awaited:  # and not the launcher that keeps its place
        return pane.tracking.awaited
    running = pane.process.foreground_command() if pane.process and not pane.exit else None
    return command_name(running or start_command(pane) or pane.launch.shell)


def _mode_flag(*wanted: int) -> Callable[[World, Pane], bool]:
    return lambda _, pane: not pane.screen.mode.isdisjoint(wanted)


def _cursor_character(pane: Pane) -> str:
    cursor = pane.screen.cursor
    return pane.screen.row(cursor.y).plain(cursor.x, cursor.x + 1) or " "


def _cursor_colour(pane: Pane) -> int:
    declared = pane.screen.declared.cursor_colour
    return pane.options.number("cursor-colour") if declared == NONE else declared


def _saved_cursor(pane: Pane) -> tuple[int, int]:
    saved = pane.screen.cursor_before_alternate
    return (saved.x, saved.y) if saved else (UINT_MAX, UINT_MAX)


def window_style(pane: Pane, expand: Callable[[str], str] = str) -> Style:
    style = apply_style(expand(pane.options.text("window-style")))
    if pane is pane.window.active:
        style = apply_style(expand(pane.options.text("window-active-style")), style)
    return style


def default_style(pane: Pane, style: Style) -> Style:
    """What the pane's default colours stand for: its program's choice, else the window's style."""
    declared = pane.screen.declared
    fg = style.fg if declared.foreground == NONE else declared.foreground
    return Style(fg, style.bg if declared.background == NONE else declared.background)


def _status_edge(pane: Pane) -> str:
    return pane.window.layout.status_edge


VARIABLES: Variables[Pane] = {
    "alternate_on": lambda _, pane: pane.screen.main_screen is not None,
    "alternate_saved_x": lambda _, pane: _saved_cursor(pane)[0],
    "alternate_saved_y": lambda _, pane: _saved_cursor(pane)[1],
    "cursor_blinking": _mode_flag(modes.CURSOR_BLINK),
    "cursor_character": lambda _, pane: _cursor_character(pane),
    "cursor_colour": lambda _, pane: colour_name(_cursor_colour(pane)),
    "cursor_flag": _mode_flag(modes.CURSOR_VISIBLE),
    "cursor_shape": lambda _, pane: _CURSOR_SHAPES[pane.screen.declared.cursor_style],
    "cursor_very_visible": _mode_flag(modes.CURSOR_VERY_VISIBLE),
    "cursor_x": lambda _, pane: pane.screen.cursor.x,
    "cursor_y": lambda _, pane: pane.screen.cursor.y,
    "history_all_bytes": lambda _, pane: (
        # Lines, cells and extended cells, each as a count and a size. Ours are all in one.
        f"{pane.screen.history.size + pane.height},{pane.screen.stored_size},0,0,0,0"
    ),
    "history_bytes": lambda _, pane: pane.screen.stored_size,
    "history_limit": lambda _, pane: pane.screen.history.limit,
    "history_size": lambda _, pane: pane.screen.history.size,
    "insert_flag": _mode_flag(modes.INSERT),
    "keypad_cursor_flag": _mode_flag(modes.CURSOR_KEYS),
    "keypad_flag": _mode_flag(modes.KEYPAD),
    "mouse_all_flag": _mode_flag(modes.MOUSE_MOTION),
    "mouse_any_flag": _mode_flag(*modes.MOUSE_TRACKING),
    "mouse_button_flag": _mode_flag(modes.MOUSE_DRAGS),
    "mouse_sgr_flag": _mode_flag(modes.MOUSE_SGR),
    "mouse_standard_flag": _mode_flag(modes.MOUSE_CLICKS),
    "mouse_utf8_flag": _mode_flag(modes.MOUSE_UTF8),
    "origin_flag": _mode_flag(modes.ORIGIN),
    "pane_active": lambda _, pane: pane is pane.window.active,
    "pane_at_bottom": lambda _, pane: (
        pane.y + pane.height + (_status_edge(pane) == "bottom") == pane.window.height
    ),
    "pane_at_left": lambda _, pane: pane.x == 0,
    "pane_at_right": lambda _, pane: pane.x + pane.width == pane.window.width,
    "pane_at_top": lambda _, pane: pane.y == (_status_edge(pane) == "top"),
    "pane_bottom": lambda _, pane: pane.y + pane.height - 1,
    "pane_current_command": lambda _, pane: _current_command(pane),
    "pane_current_path": lambda _, pane: (
        pane.process.foreground_directory() if pane.process and not pane.exit else None
    ),
    "pane_dead": lambda _, pane: not is_running(pane),
    "pane_dead_signal": lambda _, pane: pane.exit and pane.exit.signal,
    "pane_dead_status": lambda _, pane: pane.exit and pane.exit.status,
    "pane_dead_time": lambda _, pane: pane.exit and pane.exit.time,
    "pane_height": lambda _, pane: pane.height,
    "pane_id": lambda _, pane: f"%{pane.id}",
    "pane_in_mode": lambda _, pane: len(pane.modes),
    "pane_index": lambda _, pane: None if pane.closed else pane.index,
    "pane_input_off": lambda _, pane: pane.input_off,
    "pane_key_mode": lambda world, pane: ("VT10x", "Ext 1", "Ext 2")[
        keyboard_mode(world, pane).extended_level
    ],
    "pane_last": lambda _, pane: pane.window.last_panes[:1] == [pane],
    "pane_left": lambda _, pane: pane.x,
    "pane_marked": lambda world, pane: world.marked_pane is pane,
    "pane_marked_set": lambda world, _: world.marked_pane is not None,
    "pane_mode": lambda _, pane: pane.mode.name if pane.mode else None,
    "pane_path": lambda _, pane: pane.screen.declared.directory_url,
    "pane_pid": lambda _, pane: (
        pane.process.pid if pane.process else pane.exit.pid if pane.exit else 0
    ),
    "pane_pipe": lambda _, pane: pane.piped,
    "pane_right": lambda _, pane: pane.x + pane.width - 1,
    "pane_search_string": lambda _, pane: pane.search_string,
    "pane_start_command": lambda _, pane: start_command(pane),
    "pane_start_path": lambda _, pane: pane.launch.directory,
    "pane_synchronized": lambda _, pane: pane.options.flag("synchronize-panes"),
    "pane_tabs": lambda _, pane: ",".join(map(str, sorted(pane.screen.tabstops))),
    "pane_title": lambda _, pane: pane.screen.declared.title,
    "pane_top": lambda _, pane: pane.y,
    "pane_tty": lambda _, pane: pane.process.tty if pane.process else "",
    "pane_unseen_changes": lambda _, pane: pane.unseen_changes,
    "pane_width": lambda _, pane: pane.width,
    "scroll_region_lower": lambda _, pane: pane.screen.margins.bottom,
    "scroll_region_upper": lambda _, pane: pane.screen.margins.top,
    "wrap_flag": _mode_flag(modes.WRAP),
}
