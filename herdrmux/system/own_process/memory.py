"""Giving freed memory back to the system."""

import sys


def release_free_memory() -> None:
    """glibc keeps what is freed below anything that is still in use. Other allocators do not."""
    if sys.platform == "linux":
        import ctypes  # here, since a server with little history never needs it

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
