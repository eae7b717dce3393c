"""One line of text with a cursor, and the edits that a prompt's keys make."""

from dataclasses import dataclass


@dataclass
class LineEditor:
    """A word is a run of `separators`, or of other characters; spaces part words."""

    text: str = ""
    cursor: int = 0

    def set(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def move_to(self, position: int) -> None:
        self.cursor = min(max(position, 0), len(self.text))

    def replace(self, start: int, end: int, text: str = "") -> str:
        """Returns what was there."""
        start = max(start, 0)
        removed = self.text[start:end]
        self.text, self.cursor = self.text[:start] + text + self.text[end:], start + len(text)
        return removed

    def insert(self, text: str) -> None:
        self.replace(self.cursor, self.cursor, text)

    def transpose(self) -> None:
        end = min(self.cursor + 1, len(self.text))
        if end >= 2:
            self.replace(end - 2, end, self.text[end - 2 : end][::-1])

    def word_start(self, separators: str) -> int:
        """Of the word before the cursor."""
        position = len(self.text[: self.cursor].rstrip(" "))
        kind = self._kind(position - 1, separators)
        while position and self._kind(position - 1, separators) == kind:
            position -= 1
        return position

    def after_word(self, separators: str) -> int:
        return self._past_word(self._past_spaces(self.cursor), separators)

    def next_word(self, separators: str) -> int:
        on_space = self.text[self.cursor : self.cursor + 1] == " "
        return self._past_spaces(
            self.cursor if on_space else self._past_word(self.cursor, separators)
        )

    def word_end(self, separators: str) -> int:
        """The last character of the word that ends after the cursor."""
        start = self._past_spaces(self.cursor + 1)
        return self._past_word(start, separators) - 1 if start < len(self.text) else len(self.text)

    def _past_spaces(self, position: int) -> int:
        return len(self.text) - len(self.text[position:].lstrip(" "))

    def _past_word(self, position: int, separators: str) -> int:
        kind = self._kind(position, separators)
        while position < len(self.text) and self._kind(position, separators) == kind:
            position += 1
        return position

    def _kind(self, position: int, separators: str) -> str:
        char = self.text[position : position + 1]
        return "space" if char in " " else "separator" if char in separators else "other"
