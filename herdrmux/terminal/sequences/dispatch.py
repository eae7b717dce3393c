"""From the text of one control sequence to the call that carries it out."""

import re
from collections.abc import Callable
from functools import partial

import pyte

from herdrmux.terminal import modes
from herdrmux.terminal.graphics.images import graphics_attributes
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.sequences import queries
from herdrmux.terminal.sequences.keyboard_requests import KeyboardRequests
from herdrmux.terminal.sequences.sgr import MAX_PARAMETER_TEXT, MAX_PARAMETERS
from herdrmux.terminal.sequences.strings import ControlStrings
from herdrmux.terminal.signals import Signal, SignalKind

Action = Callable[[], object]
# With its action, a sequence may have a shortcut for the scanner: PEN, ERASE, the row and column
# that it moves to, or ASIDE if the action has nothing to do with how or where text is drawn.
Step = tuple[tuple[int, int] | None, Action]
PEN, ERASE, ASIDE = (-1, 0), (-1, 1), (-1, 2)

STEP_CACHE_SIZE = 8192
_LONGEST_CACHED = 128
MAX_TITLE_STACK = 10

_CSI = re.compile(r"\x1b\[([<=>?]?)([0-9;:]*)([ -/]*[@-~])")
_NOT_PART_OF_CSI = re.compile(r"[^\x1b -~]")

# pyte's tables name the screen's methods; ours add what tmux has and pyte lacks.
_CONTROLS = {**pyte.Stream.basic, "\r\n": "next_line"}
_ESCAPES = {
    **pyte.Stream.escape,
    **{f"#{final}": name for final, name in pyte.Stream.sharp.items()},
    "E": "next_line",
}
_CSI_METHODS = {
    **{final: name for final, name in pyte.Stream.csi.items() if final not in "acemn'"},
    "`": "cursor_to_column",
    "S": "scroll_up",
    "T": "scroll_down",
    "Z": "tab_back",
    "b": "repeat_character",
    "s": "save_cursor",
    "u": "restore_cursor",
}
_PARAMETER_COUNTS = {"r": 2, "s": 0, "u": 0, "h": None, "l": None}
# Editors hide and show the cursor around each change.
_CURSOR_LOOKS = {("?h", 25), ("?l", 25), ("?h", 12), ("?l", 12), ("?h", 12, 25), ("h", 34)}
_QUERIES: dict[str, Callable[[Screen, int], str]] = {
    "c": queries.primary_attributes,
    ">c": queries.secondary_attributes,
    ">q": queries.version,
    "n": queries.status,
    "?n": queries.theme,
    "?$p": queries.private_mode,
}


def ignore() -> None:
    """The action of a sequence that means nothing here."""


class SequenceDispatcher:
    def __init__(self, screen: Screen, signal: Callable[[Signal], None]) -> None:
        self._screen, self._signal = screen, signal
        self.steps: dict[str, Step] = {}
        self._strings = ControlStrings(screen, signal)
        self._handlers: dict[str, Callable[..., None]] = {
            "?h": partial(screen.set_mode, private=True),
            "?l": partial(screen.reset_mode, private=True),
            "?S": lambda *numbers: self._strings.reply(graphics_attributes(*numbers)),
            "t": self._window_operation,
            " q": self._set_cursor_style,
            **KeyboardRequests(screen, signal).handlers,
        }

    def step(self, sequence: str) -> Step:
        """For one that is not in `steps`, where it may be next time."""
        shortcut, action = self._bind(sequence)
        step = ASIDE if action is ignore else shortcut, action
        if len(sequence) <= _LONGEST_CACHED:
            if len(self.steps) >= STEP_CACHE_SIZE:
                self.steps.clear()
            self.steps[sequence] = step
        return step

    def _bind(self, sequence: str) -> Step:
        if not sequence.startswith("\x1b["):
            return None, self._bind_other(sequence)
        match = _CSI.fullmatch(sequence)
        if match is None:
            return None, self._bind_interrupted_csi(sequence)
        private, parameters, final = match.groups()
        screen, name, fields = self._screen, private + final, parameters.split(";")
        if len(parameters) > MAX_PARAMETER_TEXT or len(fields) > MAX_PARAMETERS:
            return None, ignore
        if name == "m":
            return PEN, partial(self._change_pen, sequence)
        if ":" in parameters:
            return None, ignore
        numbers = [int(field or 0) for field in fields]
        if name in ("H", "f"):
            row, column = (*numbers, 0)[:2]
            position = max(row - 1, 0), max(column - 1, 0)
            return position, partial(screen.move_to, *position)
        if name == "K" and numbers[0] == 0:
            return ERASE, screen.erase_to_end_of_line
        if name == "r" and not any(fields[1:2]):  # a foot of 0 is row 1, unlike a missing one
            del numbers[1:]
        is_aside = (name, *numbers) in _CURSOR_LOOKS
        return ASIDE if is_aside else None, self._bind_csi(name, numbers)

    def _bind_other(self, sequence: str) -> Action:
        if sequence == "\a":
            return partial(self._signal, Signal(SignalKind.BELL))
        if sequence[0] != "\x1b":
            return self._method(_CONTROLS.get(sequence))
        kind = sequence[1:2]
        if kind and kind in "]P_k":
            return partial(self._strings.run, sequence)
        if kind and kind in "()" and len(sequence) == 3:
            return partial(self._screen.define_charset, sequence[2], kind)
        if kind in ("=", ">"):
            return partial(self._set_keypad, kind == "=")
        return self._method(_ESCAPES.get(sequence[1:]))

    def _method(self, name: str | None) -> Action:
        return ignore if name is None else getattr(self._screen, name)

    def _bind_csi(self, name: str, numbers: list[int]) -> Action:
        screen = self._screen
        if name in _CSI_METHODS:
            method = getattr(screen, _CSI_METHODS[name])
            return partial(method, *numbers[: _PARAMETER_COUNTS.get(name, 1)])
        if name in _QUERIES:
            return lambda: self._strings.reply(_QUERIES[name](screen, numbers[0]))
        return partial(self._handlers[name], *numbers) if name in self._handlers else ignore

    def _bind_interrupted_csi(self, sequence: str) -> Action:
        """Controls inside a sequence take effect, and the sequence goes on around them."""
        strays = _NOT_PART_OF_CSI.findall(sequence)
        if not strays:
            return ignore
        steps = [*map(self._bind, strays), self._bind(_NOT_PART_OF_CSI.sub("", sequence))]
        return lambda: [action() for _, action in steps]

    def _change_pen(self, sequence: str) -> None:
        self._screen.pen = self._screen.pen[sequence]

    def _set_keypad(self, on: bool) -> None:
        (self._screen.mode.add if on else self._screen.mode.discard)(modes.KEYPAD)

    def _set_cursor_style(self, style: int, *_: int) -> None:
        if style <= 6:
            self._screen.declared.cursor_style = style
            if style:
                mode = self._screen.mode
                (mode.add if style % 2 else mode.discard)(modes.CURSOR_BLINK)

    def _window_operation(self, operation: int, which: int = 0, *_: int) -> None:
        declared = self._screen.declared
        if operation == 22 and which in (0, 2):
            declared.title_stack = [*declared.title_stack, declared.title][-MAX_TITLE_STACK:]
        elif operation == 23 and which in (0, 2) and declared.title_stack:
            self._strings.set_title(declared.title_stack.pop())
        else:
            self._strings.reply(queries.size(self._screen, operation))
