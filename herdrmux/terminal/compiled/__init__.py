"""The hot path in Cython's pure Python syntax. Each name here has a twin in plain Python.

These sources are never imported as they are: the package's path leads to what was built from them.
"""

from importlib import import_module
from typing import Any, TypeVar

from herdrmux.native import core_folder

T = TypeVar("T")

_folder = core_folder()
__path__ = [] if _folder is None else [_folder]
IS_COMPILED = _folder is not None


def prefer_compiled(python: T) -> T:
    """Stands the compiled class or function of the same module and name in for this one."""
    if not IS_COMPILED:
        return python
    named: Any = python
    module = import_module(f"{__name__}.{named.__module__.rpartition('.')[2]}")
    compiled: T = getattr(module, named.__name__)
    return compiled
