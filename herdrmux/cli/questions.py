"""Asking the user for consent."""

from contextlib import suppress


def says_yes(question: str) -> bool:
    with suppress(EOFError):
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    return False
