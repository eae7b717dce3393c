"""Printing a screen at several sizes, for someone to read."""

import re
import time

from compat.harness import wait_until

_QUIET_SECONDS, _MOST_SECONDS = 0.6, 4.0


def split_sizes(words):
    """Those of the words that are sizes, such as 80x24, and the others."""
    sizes = [word for word in words if re.fullmatch(r"\d+x\d+", word)]
    others = [word for word in words if word not in sizes]
    return [tuple(map(int, size.split("x"))) for size in sizes], others


def look(terminal, title, sizes):
    """The terminal gets its own size back."""
    own = terminal.screen.columns, len(terminal.lines)
    for size in sizes:
        _resize(terminal, size)
        print_screen(f"{title}, at {size[0]}x{size[1]}", terminal.text)
    if sizes:
        _resize(terminal, own)


def print_screen(title, text):
    print(f"==== {title}", text.rstrip(), sep="\n", flush=True)


def _resize(terminal, size):
    """Returns once the screen has been drawn again, and has come to rest if it ever does."""
    if size == (terminal.screen.columns, len(terminal.lines)):
        return
    terminal.resize(*size)
    received, text, since, start = len(terminal.received), None, 0, time.monotonic()

    def is_at_rest():
        nonlocal text, since
        now, shown = time.monotonic(), terminal.text
        is_same = shown == text and len(terminal.received) > received
        text, since = shown, since if is_same else now
        return now - since > _QUIET_SECONDS or now - start > _MOST_SECONDS

    wait_until(is_at_rest)
