"""Modules that a process needs sooner or later, but not before it first answers or paints.

They must not wait for their first use, however late that is: by then the package may have been
upgraded or removed. So each is noted where it is named, and `load_next` works through the notes.
"""

import sys
from _thread import RLock
from importlib import import_module
from types import ModuleType

_noted: list[str] = []
# Two threads that import one package from different ends may be given half of it.
_loading = RLock()


def load(name: str) -> ModuleType:
    with _loading:
        return import_module(name)


def load_soon(*names: str) -> None:
    _noted.extend(names)


def load_next() -> bool:
    """One of those noted. False if there is none left."""
    while _noted:
        if (name := _noted.pop(0)) not in sys.modules:
            load(name)
            return True
    return False


def load_all() -> None:
    while load_next():
        continue


class LateModule:
    """Stands in for a module. For types, import the real one under `if TYPE_CHECKING`."""

    def __init__(self, name: str) -> None:
        self.__name = name
        self.__module: ModuleType | None = None
        load_soon(name)

    def __getattr__(self, attribute: str) -> object:
        self.__module = self.__module or load(self.__name)
        return getattr(self.__module, attribute)
