"""What every start of a server would work out anew, kept beside Python's bytecode.

Each value is kept under the whole text that it was made from, so none can be out of date. Where
bytecode cannot be written, neither can this, and the start only takes longer.
"""

import collections
import dataclasses
import marshal
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.util import MAGIC_NUMBER, cache_from_source
from typing import Any, TypeVar

T = TypeVar("T")

_PATH = f"{cache_from_source(__file__).removesuffix('.pyc')}.{MAGIC_NUMBER.hex()}.marshal"
_used: dict[tuple[str, str | bytes], Any] = {}


@cache
def _kept() -> dict[tuple[str, str | bytes], Any]:
    try:
        with open(_PATH, "rb") as file:
            return dict(marshal.loads(file.read()))
    except (OSError, EOFError, ValueError, TypeError):
        return {}


def remembered(kind: str, text: str | bytes, make: Callable[[], T]) -> T:
    """The value is shared, and must be one that `marshal` takes."""
    if (key := (kind, text)) not in _used:
        _used[key] = _kept()[key] if key in _kept() else make()
    value: T = _used[key]
    return value


@contextmanager
def remembering_generated_code() -> Iterator[None]:
    """Dataclasses and named tuples compile their methods from text: a fifth of our imports."""
    compilers = ((dataclasses, exec), (collections, eval))
    for module, run in compilers:
        setattr(module, run.__name__, partial(_run_remembered, run))
    try:
        yield
    finally:
        for module, run in compilers:
            delattr(module, run.__name__)


def _run_remembered(run: Callable[..., Any], text: object, *namespaces: Any, **named: Any) -> Any:
    if not isinstance(text, str):  # how the library calls it is no promise of Python's
        return run(text, *namespaces, **named)
    make = partial(compile, text, "<string>", run.__name__, dont_inherit=True)
    return run(remembered(run.__name__, text, make), *namespaces, **named)


def save_start_cache() -> None:
    """It keeps what this start has used, and so sheds what earlier versions did."""
    if _used.keys() - _kept().keys():
        unfinished = f"{_PATH}.{os.getpid()}"
        with suppress(OSError):
            try:
                with open(unfinished, "wb") as file:
                    marshal.dump(_used, file)
                os.replace(unfinished, _PATH)
            except OSError:
                os.unlink(unfinished)
    _kept.cache_clear()
    _used.clear()
