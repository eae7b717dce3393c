"""Keys that come too fast to have been typed: a paste from a terminal that does not bracket it."""

# A prefix and its key may well arrive together, over ssh for one.
_MOST_TYPED_AT_ONCE = 2


class KeyBurst:
    def __init__(self) -> None:
        self._keys = 0
        self._last_read = 0.0
        self._is_on = False

    def start_read(self, now: float, paste_milliseconds: int) -> None:
        # A busy server takes in separate reads back to back, so at the finest setting only keys
        # of one read can start a paste.
        may_go_on = paste_milliseconds > 1 or self._keys > _MOST_TYPED_AT_ONCE
        if not (may_go_on and (now - self._last_read) * 1000 < paste_milliseconds):
            self._keys = 0
        self._is_on = paste_milliseconds > 0

    def count_key(self) -> bool:
        """True if it is to be taken as pasted."""
        self._keys += 1
        return self._is_on and self._keys > _MOST_TYPED_AT_ONCE

    def end_read(self, now: float) -> None:
        self._last_read = now
