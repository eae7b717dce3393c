"""Limits on this process."""

import resource
from contextlib import suppress

_ENOUGH_FILES = 10240  # the most that macOS grants


def raise_file_limit() -> tuple[int, int]:
    """Every pane costs a descriptor. Returns the limit as it was, for programs to inherit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _ENOUGH_FILES if hard == resource.RLIM_INFINITY else min(hard, _ENOUGH_FILES)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return soft, hard
