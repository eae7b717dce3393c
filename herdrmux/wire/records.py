"""Typed values as JSON-ready data, and back, led by their annotations.

A record travels by its declared names: a reader ignores names that it does not know and gives
missing ones their defaults, so one version can read another's. A field with Any in its type is
JSON-ready already.
"""

import base64
from collections import Counter, deque
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache, reduce
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin, get_type_hints

from herdrmux.stored import DECLARED, by_attribute, stored_values

_SCALARS = (str, int, float, bool, NoneType)
_COLLECTIONS = (list, tuple, set, frozenset, deque)


class Converter(NamedTuple):
    save: Callable[[Any], Any]
    load: Callable[[Any], Any]


class Codec:
    """Loading raises TypeError or ValueError on data of the wrong shape."""

    def __init__(
        self,
        converters: Mapping[type, Converter] | None = None,
        names: Mapping[str, type] | None = None,
    ) -> None:
        """`names` are those that the records' modules import only for type checking."""
        self._converters = {bytes: Converter(_base64, base64.b64decode), **(converters or {})}
        self._names = dict(names or {})
        self._fields: dict[type, dict[str, Any]] = {}

    def including(self, kind: type, converter: Converter) -> "Codec":
        return Codec({**self._converters, kind: converter}, self._names)

    def fields(self, record: type) -> dict[str, Any]:
        """The annotation of each stored name."""
        if record not in self._fields:
            paths = DECLARED[record].paths.items()
            self._fields[record] = {
                name: reduce(self.annotation, path.split("."), record) for name, path in paths
            }
        return self._fields[record]

    def annotation(self, record: type, attribute: str) -> Any:
        return _annotations(record, tuple(self._names.items()))[attribute]

    def can_save(self, hint: Any) -> bool:
        if get_origin(hint) in (*_COLLECTIONS, dict, Counter, Union, UnionType):
            return all(part is ... or self.can_save(part) for part in get_args(hint))
        if hint in _SCALARS or hint in self._converters or hint in DECLARED or hint is Any:
            return True
        return isinstance(hint, type) and issubclass(hint, Enum)

    def save(self, value: Any) -> Any:
        kind = type(value)
        if kind in _SCALARS:
            return value
        if kind in self._converters:
            return self._converters[kind].save(value)
        if isinstance(value, Enum):
            return value.value
        if kind in DECLARED:
            return self.save_fields(value)
        if isinstance(value, dict):
            return [[self.save(key), self.save(item)] for key, item in value.items()]
        return [self.save(item) for item in value]

    def save_fields(self, record: Any) -> dict[str, Any]:
        hints = self.fields(type(record))
        return {
            name: value if _is_ready(hints[name]) else self.save(value)
            for name, value in stored_values(record).items()
        }

    def load(self, hint: Any, data: Any) -> Any:
        origin, parts = get_origin(hint), get_args(hint)
        if _is_ready(hint):
            return data
        if origin in (Union, UnionType):
            return self._load_one_of(parts, data)
        if origin is not None:
            return self._load_collection(origin, parts, _checked(data, list))
        if hint in _SCALARS:
            return _checked(data, *{float: (float, int), int: (int, bool)}.get(hint, (hint,)))
        if hint in self._converters:
            return self._converters[hint].load(data)
        return hint(data) if issubclass(hint, Enum) else hint(**self.load_fields(hint, data))

    def load_fields(self, record: type, data: Any) -> dict[str, Any]:
        """By attribute."""
        hints = self.fields(record)
        given = _checked(data, dict).items()
        known = {name: self.load(hints[name], item) for name, item in given if name in hints}
        return by_attribute(record, known)

    def _load_one_of(self, hints: tuple[Any, ...], data: Any) -> Any:
        if type(data) in hints and type(data) in _SCALARS:
            return data
        return self.load(next((hint for hint in hints if hint not in _SCALARS), hints[0]), data)

    def _load_collection(self, origin: Any, parts: tuple[Any, ...], items: list[Any]) -> Any:
        if origin in (dict, Counter):
            key, value = (*parts, int)[:2]
            return origin({self.load(key, name): self.load(value, item) for name, item in items})
        if origin is tuple and parts[-1] is not ...:
            return tuple(self.load(*pair) for pair in zip(parts, items, strict=True))
        return origin(self.load(parts[0], item) for item in items)


@cache
def _is_ready(hint: Any) -> bool:
    return hint is Any or any(map(_is_ready, get_args(hint)))


@cache
def _annotations(record: type, names: tuple[tuple[str, type], ...]) -> dict[str, Any]:
    return get_type_hints(record, localns=dict(names))


def _checked(data: Any, *kinds: type) -> Any:
    if type(data) not in kinds:
        raise TypeError(f"expected {kinds[0].__name__}, not {type(data).__name__}")
    return data


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
