"""Whether the terminal still owes us an answer, which may come late and in pieces."""

import re

_QUESTION = re.compile(
    r"\x1b(?:\[[>=]?0?c|\[>0?q|\[\?u|\[\??[0-9]+n|\[\??[0-9]+\$p|\[1[4689]t|\][0-9][^\a\x1b]*;\?|P[$+]q)"
)
_DEVICE_ATTRIBUTES = re.compile(r"\x1b\[\?[0-9;]*c")
_PATIENCE_SECONDS = 5.0


class Questions:
    def __init__(self) -> None:
        self.count, self.asked_at = 0, 0.0

    def note_output(self, text: str, now: float) -> None:
        if count := len(_QUESTION.findall(text)):
            self.count, self.asked_at = self.count * self.are_open(now) + count, now

    def note_reply(self, reply: str) -> None:
        """Every terminal gives its attributes, so those are asked for last."""
        self.count = 0 if _DEVICE_ATTRIBUTES.fullmatch(reply) else max(self.count - 1, 0)

    def are_open(self, now: float) -> bool:
        return self.count > 0 and now - self.asked_at < _PATIENCE_SECONDS
