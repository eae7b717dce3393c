"""Importing hundreds of modules at once, with their code from one file.

Python would look for each module in its folder, read a file of bytecode for it, and compile the
methods of each of its records from text. That is nearly half of what the server's imports take.
"""

import collections
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType
from typing import Any

from herdrmux.system.own_process.start_cache import StartCache


@contextmanager
def quick_imports(cache: StartCache) -> Iterator[None]:
    """The same modules are imported as without it."""
    finder = _Finder(cache)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        with _remembering_text(collections, eval, cache):
            import dataclasses  # only now, since it brings in a dozen more

            with _remembering_text(dataclasses, exec, cache):
                yield
    finally:
        sys.meta_path.remove(finder)


class _Finder:
    def __init__(self, cache: StartCache) -> None:
        self._cache = cache

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path and name.startswith("herdrmux."):  # we know how ours lie, so nothing is searched
            stem = f"{path[0]}/{name.rpartition('.')[2]}"
            for source, folders in ((f"{stem}.py", None), (f"{stem}/__init__.py", [stem])):
                if loader := self._loader(name, source):
                    return spec_from_file_location(
                        name, source, loader=loader, submodule_search_locations=folders
                    )
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader:
            spec.loader = self._loader(name, spec.loader.path) or spec.loader
        return spec

    def _loader(self, name: str, source: str) -> "_Loader | None":
        try:
            return _Loader(name, source, self._cache)
        except OSError:
            return None


class _Loader(SourceFileLoader):
    def __init__(self, name: str, source: str, cache: StartCache) -> None:
        super().__init__(name, source)
        status = os.stat(source)
        # As for Python's own bytecode, a source has changed if its time or its size has.
        self._cache, self._key = cache, (source, status.st_mtime_ns, status.st_size)

    def get_code(self, fullname: str) -> CodeType | None:
        return self._cache.remembered(self._key, partial(super().get_code, fullname))


@contextmanager
def _remembering_text(
    module: ModuleType, run: Callable[..., Any], cache: StartCache
) -> Iterator[None]:
    """Hides `exec` or `eval` from that module, behind one that compiles no text twice.

    That the module calls it is no promise of Python's. If it stops, the start only takes longer.
    """

    def run_remembered(text: object, /, *namespaces: Any, **named: Any) -> Any:
        if isinstance(text, str):
            make = partial(compile, text, "<string>", run.__name__, dont_inherit=True)
            text = cache.remembered((run.__name__, text), make)
        return run(text, *namespaces, **named)

    setattr(module, run.__name__, run_remembered)
    try:
        yield
    finally:
        delattr(module, run.__name__)
