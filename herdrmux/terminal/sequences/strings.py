"""Control strings: OSC, DCS, APC and screen's window rename."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from herdrmux.late import LateModule
from herdrmux.terminal.colours import NONE
from herdrmux.terminal.graphics.images import place_image
from herdrmux.terminal.line import OUTPUT_START, PROMPT_START
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.sequences import queries
from herdrmux.terminal.sequences.program_status import with_report
from herdrmux.terminal.signals import Signal, SignalKind

if TYPE_CHECKING:
    from herdrmux.terminal.graphics import sixel
    from herdrmux.terminal.sequences import osc_colours
else:
    osc_colours = LateModule("herdrmux.terminal.sequences.osc_colours")
    sixel = LateModule("herdrmux.terminal.graphics.sixel")

MAX_LINK_LENGTH = 4096
MAX_TITLE_LENGTH = 4096

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_OSC = re.compile(r"([0-9]{1,9})(?:;(.*))?", re.DOTALL)
_SHELL_MARKS = {"A": PROMPT_START, "C": OUTPUT_START}
_DYNAMIC_COLOURS = {10: "foreground", 11: "background", 12: "cursor_colour"}


class ControlStrings:
    def __init__(self, screen: Screen, signal: Callable[[Signal], None]) -> None:
        self._screen, self._signal = screen, signal

    def run(self, sequence: str) -> None:
        kind, body = sequence[1], sequence[2:]
        if len(body) > self._screen.settings.max_string_length:
            return
        if kind == "P":
            self._device_control(body.removesuffix("\x1b\\"))
            return
        text = _CONTROLS.sub("", body)
        if kind == "_":
            self.set_title(text)
        elif kind == "k":
            self._signal(Signal(SignalKind.RENAME_WINDOW, text[:MAX_TITLE_LENGTH]))
        elif kind == "]" and (match := _OSC.fullmatch(text)):
            terminator = "\a" if body.endswith("\a") else "\x1b\\"
            self._operating_system_command(int(match[1]), match[2] or "", terminator)

    def set_title(self, title: str) -> None:
        declared, title = self._screen.declared, title[:MAX_TITLE_LENGTH]
        declared.program_title = title
        if self._screen.settings.allow_set_title and title != declared.title:
            declared.title = title
            self._signal(Signal(SignalKind.TITLE, title))

    def reply(self, text: str) -> None:
        if text:
            self._signal(Signal(SignalKind.REPLY, text))

    def _device_control(self, body: str) -> None:
        if body.startswith("tmux;"):
            self._signal(Signal(SignalKind.PASSTHROUGH, body[5:].replace("\x1b\x1b", "\x1b")))
        elif body.startswith("$q"):
            self.reply(queries.setting(self._screen, body[2:]))
        elif body in ("=1s", "=2s"):  # the older spelling of mode 2026
            self._screen.synchronize(body == "=1s")
        elif image := sixel.parse_sixel(body):
            place_image(self._screen, image)

    def _operating_system_command(self, number: int, text: str, terminator: str) -> None:
        screen, declared = self._screen, self._screen.declared
        if number in (0, 2):
            self.set_title(text)
        elif number == 4:
            self._palette_colours(text.split(";"), terminator)
        elif number == 7:
            declared.directory_url = text[:MAX_TITLE_LENGTH]
        elif number == 8:
            self._hyperlink(text)
        elif number == 9 and text.partition(";")[0] == "4":
            declared.progress = text[:MAX_TITLE_LENGTH]
        elif number in (9, 99, 777):
            self._signal(Signal(SignalKind.NOTIFICATION, f"{number};{text}"))
        elif number in _DYNAMIC_COLOURS:
            self._dynamic_colour(number, text, terminator)
        elif number == 52:
            self._signal(Signal(SignalKind.CLIPBOARD, text + terminator * text.endswith(";?")))
        elif number == 104:
            for index in (
                [_palette_index(field) for field in text.split(";")]
                if text
                else list(declared.colours)
            ):
                declared.colours.pop(index, None)
        elif number - 100 in _DYNAMIC_COLOURS:
            setattr(declared, _DYNAMIC_COLOURS[number - 100], NONE)
        elif number == 7501 and text == "?":
            self.reply(f"\x1b]7501;?{terminator}")
        elif number == 7501:
            declared.program_status = with_report(declared.program_status, text)
        elif number == 7577:
            self._signal(Signal(SignalKind.RESUME, text))
        elif number == 133:
            screen.grid.mark(screen.cursor.y, _SHELL_MARKS.get(text[:1], 0))

    def _hyperlink(self, text: str) -> None:
        parameters, separator, uri = text.partition(";")
        if separator and len(text) <= MAX_LINK_LENGTH:
            link_id = next((p for p in parameters.split(":") if p.startswith("id=")), "")
            link = f"{link_id};{uri}" if uri else ""
            self._screen.set_style(self._screen.pen.style._replace(link=link))

    def _palette_colours(self, fields: list[str], terminator: str) -> None:
        colours = self._screen.declared.colours
        for index, value in zip(map(_palette_index, fields[::2]), fields[1::2], strict=False):
            if index == NONE:
                return
            if value == "?":
                self.reply(queries.colour(f"4;{index}", colours.get(index, NONE), terminator))
            elif (colour := osc_colours.parse_x11_colour(value)) is not None:
                colours[index] = colour

    def _dynamic_colour(self, number: int, text: str, terminator: str) -> None:
        screen = self._screen
        if text == "?":
            current = (
                queries.foreground(screen),
                queries.background(screen),
                screen.declared.cursor_colour,
            )
            self.reply(queries.colour(str(number), current[number - 10], terminator))
        elif (colour := osc_colours.parse_x11_colour(text)) is not None:
            setattr(screen.declared, _DYNAMIC_COLOURS[number], colour)


def _palette_index(text: str) -> int:
    return int(text) if re.fullmatch("[0-9]{1,3}", text) and int(text) < 256 else NONE
