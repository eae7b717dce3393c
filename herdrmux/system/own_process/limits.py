"""Limits on this process."""

import os
import resource
from contextlib import suppress

_ENOUGH_FILES = 10240  # the most that macOS grants


def raise_file_limit() -> tuple[int, int]:
    """Every pane costs a descriptor. Returns the limit as it was, for programs to inherit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _ENOUGH_FILES if hard == resource.RLIM_INFINITY else min(hard, _ENOUGH_FILES)
    # A new pane closes every descriptor up to the limit, and on macOS one by one.
    kept = 0 if soft == resource.RLIM_INFINITY else soft
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(kept, wanted), hard))
    return soft, hard


def spare_descriptors() -> int:
    """At most how many more this process can open."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    try:
        os.close(lowest_free := os.open(os.devnull, os.O_RDONLY))
    except OSError:
        return 0
    return _ENOUGH_FILES if limit == resource.RLIM_INFINITY else limit - lowest_free
