"""The sequences with which a program asks for more exact keys: xterm's, and kitty's."""

from collections.abc import Callable

from herdrmux.terminal.input.kitty_keys import SUPPORTED_FLAGS
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.signals import Signal, SignalKind

MAX_KITTY_STACK = 16


def _stack(screen: Screen) -> list[int]:
    declared = screen.declared
    return declared.kitty_flags if screen.main_screen is None else declared.alternate_kitty_flags


def kitty_flags(screen: Screen) -> int:
    stack = _stack(screen)
    return stack[-1] if stack else 0


def has_keyboard_requests(screen: Screen) -> bool:
    """On either of its screens."""
    declared = screen.declared
    stacks = declared.kitty_flags[-1:] + declared.alternate_kitty_flags[-1:]
    return bool(declared.modify_other_keys) or any(stacks)


class KeyboardRequests:
    """`handlers` is keyed by a CSI sequence's private marker and final character."""

    def __init__(self, screen: Screen, signal: Callable[[Signal], None]) -> None:
        self._screen, self._signal = screen, signal
        self.handlers: dict[str, Callable[..., None]] = {
            ">m": self._modify_keys,
            ">n": lambda resource, *_: self._modify_keys(resource),
            ">u": self._push,
            "<u": self._pop,
            "=u": self._set,
            "?u": lambda *_: signal(Signal(SignalKind.REPLY, f"\x1b[?{kitty_flags(screen)}u")),
        }

    def _modify_keys(self, resource: int, level: int = 0, *_: int) -> None:
        if resource == 4:
            self._screen.declared.modify_other_keys = level if level <= 2 else 0
            self._signal(Signal(SignalKind.KEYBOARD))

    def _push(self, flags: int, *_: int) -> None:
        stack = _stack(self._screen)
        stack[:] = [*stack, flags & SUPPORTED_FLAGS][-MAX_KITTY_STACK:]
        self._signal(Signal(SignalKind.KEYBOARD))

    def _pop(self, count: int, *_: int) -> None:
        del _stack(self._screen)[-min(count or 1, MAX_KITTY_STACK) :]
        self._signal(Signal(SignalKind.KEYBOARD))

    def _set(self, flags: int, how: int = 1, *_: int) -> None:
        stack = _stack(self._screen)
        current = stack.pop() if stack else 0
        self._push({2: current | flags, 3: current & ~flags}.get(how, flags))
