"""Splits text at its control sequences, and has a screen draw the one and carry out the other."""

import re

from herdrmux.terminal.compiled import prefer_compiled
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.sequences import bulk
from herdrmux.terminal.sequences.dispatch import ASIDE, ERASE, PEN, SequenceDispatcher, Step
from herdrmux.terminal.storage.style_table import PLAIN_PEN

# Each alternative also matches a sequence that is cut short, so that none of it is drawn as text.
_AFTER_ESCAPE = "|".join(
    (
        r"\[[^\x18\x1a\x1b@-~]{0,256}+[@-~]?",
        r"\][^\x07\x18\x1a\x1b]*+\x07?",
        r"P(?:[^\x1b]++|\x1b[^\\])*+(?:\x1b\\?)?",
        r"[_k^X][^\x18\x1a\x1b]*+",
        r"[ -/]{0,8}+[0-~]?",
    )
)
_FINISHED = (
    r"(?s)[^\x1b].*|\x1b(?:\[.*[@-~]|\].*\x07|P(?:[^\x1b]++|\x1b[^\\])*+\x1b\\"
    r"|[ -/]+[0-~]|[0-OQ-WYZ\\`-jl-~])"
)


def _tokenizer(after_line_break: str) -> re.Pattern[str]:
    # Starting with a character class lets `re` skip plain text at C speed. The usual kind of
    # sequence comes first and is matched with no nested choice, which saves a third of the time.
    usual = r"(?<=\x1b)\[[0-?]{0,256}+[@-~]"
    others = rf"(?<=\x1b)(?:{_AFTER_ESCAPE})|(?<=\r)\n{after_line_break}"
    return re.compile(rf"([\x00-\x1f\x7f](?:{usual}|{others}|))")


@prefer_compiled
class Scanner:
    def __init__(self, screen: Screen, dispatcher: SequenceDispatcher) -> None:
        self._screen, self._dispatcher = screen, dispatcher
        self._is_finished = re.compile(_FINISHED).fullmatch
        self._split = _tokenizer("").split
        self._split_keeping_lines = _tokenizer(f"(?:(?:{bulk.LINE_PATTERN}){{4,}}+)?").split

    def scan(self, text: str) -> str:
        """Returns the sequence that the text ends in the middle of, if any."""
        parts, unfinished = self._split_keeping_lines(text), ""
        if len(parts) > 1 and not parts[-1] and not self._is_finished(parts[-2]):
            unfinished = parts[-2]
            del parts[-2:]
        self._run(parts)
        return unfinished

    def _run(self, parts: list[str]) -> None:
        # The hot loop: `parts` alternates text and control sequences, and ends with text.
        # Text, colours, jumps and erasures make up most of what full-screen programs print, so
        # their simple cases are done here, on local copies of the cursor and pen, with no call.
        screen, steps, cursor = self._screen, self._dispatcher.steps, self._screen.cursor
        rows, style_ids = screen.grid.text, screen.grid.style_ids
        columns, lines = screen.columns, screen.lines
        x, y, pen, simple = cursor.x, cursor.y, screen.pen, screen.is_simple
        pieces = iter(parts)
        for text, sequence in zip(pieces, pieces, strict=False):
            if text:
                size, row = len(text), rows[y]
                end = x + size
                if end < columns and simple and text.isascii() and row.isascii():
                    rows[y] = f"{row[:x].ljust(x)}{text}{row[end:]}"
                    row = style_ids[y]
                    style_ids[y] = f"{row[:x].ljust(x)}{pen.id * size}{row[end:]}"
                    x = end
                else:
                    cursor.x, cursor.y, screen.pen = x, y, pen
                    screen.draw(text)
                    x, y = cursor.x, cursor.y
            try:
                shortcut, action = steps[sequence]
            except KeyError:
                shortcut, action = self._bind(sequence)
            if shortcut is PEN:
                pen = pen[sequence]
                continue
            if shortcut is ASIDE:
                action()
                continue
            if shortcut is ERASE:
                row = rows[y]
                fits = 0 < x < columns and len(row) <= columns and len(style_ids[y]) <= columns
                if fits and pen.eraser == PLAIN_PEN and row.isascii():
                    rows[y], style_ids[y] = row[:x].ljust(len(row)), style_ids[y][:x]
                    continue
            elif shortcut is not None and simple and shortcut[0] < lines and shortcut[1] < columns:
                y, x = shortcut
                continue
            cursor.x, cursor.y, screen.pen = x, y, pen
            action()
            x, y, pen, simple = cursor.x, cursor.y, screen.pen, screen.is_simple
        cursor.x, cursor.y, screen.pen = x, y, pen
        if parts[-1]:
            screen.draw(parts[-1])

    def _bind(self, sequence: str) -> Step:
        if sequence[0] == "\r" and len(sequence) > 2:
            return None, lambda: self._print_lines(sequence)
        return self._dispatcher.step(sequence)

    def _print_lines(self, lines: str) -> None:
        """Print line by line until the screen starts to scroll, then the rest at once."""
        start = 0
        while start < len(lines):
            end = lines.index("\n", start) + 1
            self._run(self._split(lines[start:end]))
            start = end
            if start < len(lines) and bulk.is_ready(self._screen):
                if not bulk.print_lines(self._screen, lines[start:]):
                    self._run(self._split(lines[start:]))
                return
