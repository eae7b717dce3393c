"""What every start of a server would work out anew, kept beside Python's bytecode.

Each value is kept under a key that changes with it, so none can be out of date. Where bytecode
cannot be written, neither can this, and the start only takes longer.
"""

import marshal
import mmap
import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from importlib.util import MAGIC_NUMBER, cache_from_source
from typing import Any, TypeVar

T = TypeVar("T")


class StartCache:
    """One file. Its keys and values must be such as `marshal` takes."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._kept: dict[Hashable, Any] | None = None
        self._used: dict[Hashable, Any] = {}

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value is shared."""
        if self._kept is None:
            self._kept = self._read()
        if key not in self._used:
            self._used[key] = self._kept[key] if key in self._kept else make()
        value: T = self._used[key]
        return value

    def save(self) -> None:
        """It keeps what this start has used, and so sheds what earlier versions did."""
        if self._used.keys() - (self._kept or {}).keys():
            self._write()
        self._kept, self._used = None, {}

    def _read(self) -> dict[Hashable, Any]:
        try:
            with (
                open(self._path, "rb") as file,
                mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content,
            ):
                return dict(marshal.loads(content))
        except (OSError, EOFError, ValueError, TypeError):
            return {}

    def _write(self) -> None:
        unfinished = f"{self._path}.{os.getpid()}"
        with suppress(OSError):
            try:
                with open(unfinished, "wb") as file:
                    marshal.dump(self._used, file)
                os.replace(unfinished, self._path)
            except OSError:
                os.unlink(unfinished)


_STEM = f"{cache_from_source(__file__).removesuffix('.pyc')}.{MAGIC_NUMBER.hex()}"
CODE, KEYMAP = StartCache(f"{_STEM}.code"), StartCache(f"{_STEM}.keymap")


def save_start_caches() -> None:
    CODE.save()
    KEYMAP.save()
