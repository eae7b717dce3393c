"""The user's terminal: taking it over, and leaving it as it was found."""

import os
import sys
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from herdrmux.client.description import read_terminfo
from herdrmux.console.questions import Questions
from herdrmux.system.tty import TtySize, get_size
from herdrmux.wire.screen_protocol import InputSettings

_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"
_APPLICATION_KEYS, _NORMAL_KEYS = "\x1b[?1h\x1b=", "\x1b[?1l\x1b>"
_ALTERNATE_SCREEN, _MAIN_SCREEN = "\x1b[?1049h\x1b[H", "\x1b[?1049l"
_MARK_PASTES, _PLAIN_PASTES = "\x1b[?2004h", "\x1b[?2004l"
# Which program it is, its default colours, and whether it has kitty's keys and mode 2026.
_QUESTIONS = "\x1b[>q\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b[?u\x1b[?2026$p"
_WATCH_THEME, _IGNORE_THEME = "\x1b[?2031h\x1b[?996n", "\x1b[?2031l"
_CELL_QUESTION = "\x1b[16t"  # its size in pixels, which some leave off the tty
_LAST_QUESTION = "\x1b[c"  # its attributes, which say whether it has sixel
# How to ask for exact keys, and how to stop. 5 is kitty's flags for no ambiguity and alternates.
_KEYBOARDS = {"": ("", ""), "xterm": ("\x1b[>4;2m", "\x1b[>4m"), "kitty": ("\x1b[>5u", "\x1b[<u")}
_UNDO_FRAMES = (
    "\x1b[?2026l\x1b]8;;\x1b\\\x1b[0m\x1b[0 q\x1b]112\a\x1b[?25h"
    "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l"
)
_CLEAR = "\x1b[H\x1b[2J"
_PLAIN_TERMINALS = ("linux", "vt1", "vt2", "dumb")


class UserTerminal:
    """Like tmux, it draws on the terminal that is its standard input."""

    def __init__(self) -> None:
        self.descriptor = sys.stdin.fileno()
        self._found = termios.tcgetattr(self.descriptor)
        self.erase = os.fsdecode(self._found[6][termios.VERASE]).strip("\0") or "\x7f"
        self._settings: InputSettings | None = None
        self._on_alternate_screen = False
        self.questions = Questions()
        self._is_modern = not os.environ.get("TERM", "").startswith(_PLAIN_TERMINALS)
        self.terminfo = read_terminfo(self.descriptor)

    def size(self) -> TtySize:
        return get_size(self.descriptor)

    def open_again(self) -> int:
        """A descriptor that never blocks. A duplicate would make the user's shell's the same."""
        return os.open(os.ttyname(self.descriptor), os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)

    def write(self, text: str) -> None:
        self.questions.note_output(text, time.monotonic())
        self.draw(text)

    def draw(self, text: str) -> None:
        """What asks the terminal nothing."""
        self.send(text.encode(errors="replace"))

    def send(self, data: bytes) -> None:
        while data:
            try:
                data = data[os.write(self.descriptor, data) :]
            except BlockingIOError:  # another program that has this terminal made it so
                os.set_blocking(self.descriptor, True)

    def apply(self, settings: InputSettings) -> None:
        """The first settings open the screen, since `smcup@` decides which screen that is."""
        if self._settings is None:
            self._open_screen(settings)
        self._switch_input_modes(self._settings or InputSettings(), settings)
        self._settings = settings

    def _switch_input_modes(self, old: InputSettings, new: InputSettings) -> None:
        if new.focus_events != old.focus_events:
            self.write("\x1b[?1004h" if new.focus_events else "\x1b[?1004l")
        if new.keyboard != old.keyboard and self._is_modern:
            self.write(_KEYBOARDS[old.keyboard][1] + _KEYBOARDS[new.keyboard][0])

    @contextmanager
    def taken(self) -> Iterator[None]:
        self._take()
        try:
            yield
        finally:
            with suppress(OSError, termios.error):  # the terminal itself may be gone
                self._give_back()

    @contextmanager
    def given_back(self) -> Iterator[None]:
        self._give_back()
        yield
        self._take()

    def _take(self) -> None:
        os.set_blocking(self.descriptor, True)
        tty.setraw(self.descriptor, termios.TCSANOW)
        if self._settings is not None:
            self._open_screen(self._settings)
            self._switch_input_modes(InputSettings(), self._settings)

    def _open_screen(self, settings: InputSettings) -> None:
        capabilities = dict(settings.capabilities)
        self._on_alternate_screen = "smcup" in capabilities
        modes = _ALTERNATE_SCREEN * self._on_alternate_screen
        modes += _MARK_PASTES * ("Enbp@" not in capabilities)
        questions = _QUESTIONS + _CELL_QUESTION * (not self.size().cell_width)
        opening = (_SAVE_TITLE + questions + _WATCH_THEME + _LAST_QUESTION) * self._is_modern
        # A terminal may print the part of a question that it does not understand.
        self.write(modes + opening + _APPLICATION_KEYS * ("smkx@" not in capabilities) + _CLEAR)

    def _give_back(self) -> None:
        try:
            if self._settings is not None:
                self._switch_input_modes(self._settings, InputSettings())
                self._close_screen()
        finally:
            termios.tcsetattr(self.descriptor, termios.TCSANOW, self._found)

    def _close_screen(self) -> None:
        undo = _UNDO_FRAMES + _IGNORE_THEME + _RESTORE_TITLE
        undo = (undo if self._is_modern else "\x1b[0m\x1b[?25h") + _PLAIN_PASTES + _CLEAR
        self.write(undo + _MAIN_SCREEN * self._on_alternate_screen + _NORMAL_KEYS)
