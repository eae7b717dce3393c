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
from types import GenericAlias, NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin, get_type_hints

from herdrmux.checking import Checker, Place
from herdrmux.stored import DECLARED, by_attribute, stored_values

_SCALARS = (str, int, float, bool, NoneType)
_COLLECTIONS = (list, tuple, set, frozenset, deque)


class Converter(NamedTuple):
    save: Callable[[Any], Any]
    load: Callable[[Any], Any]


class Codec(Checker):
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
        return self.check(data, hint)

    def load_fields(self, record: type, data: Any, place: Place = ()) -> dict[str, Any]:
        """By attribute."""
        hints = self.fields(record)
        return by_attribute(record, self.check_fields(data, hints, place, optional=hints))

    def check(self, value: Any, shape: Any, place: Place = ()) -> Any:
        if (shape in _SCALARS and type(value) is shape) or _is_ready(shape):
            return value
        if shape in self._converters:
            return self._converters[shape].load(value)
        if shape in DECLARED:
            return shape(**self.load_fields(shape, value, place))
        origin = get_origin(shape)
        if origin in (*_COLLECTIONS, dict, Counter):
            return self._collection(super().check(value, list, place), shape, place)
        if origin is None and issubclass(shape, Enum):
            return shape(value)
        return super().check(value, shape, place)

    def check_union(self, value: Any, union: Any, place: Place) -> Any:
        """A plain value is itself, even where it could be the id of something else."""
        is_plain = type(value) in _SCALARS and type(value) in get_args(union)
        return value if is_plain else super().check_union(value, union, place)

    def fits(self, value: Any, kind: Any, parts: tuple[Any, ...]) -> bool:
        """A field holds whatever Python lets it, such as True for a number."""
        return (kind, type(value)) == (int, bool) or super().fits(value, kind, parts)

    def _collection(self, items: list[Any], shape: Any, place: Place) -> Any:
        origin, parts = get_origin(shape), get_args(shape)
        if origin in (dict, Counter):
            pair = GenericAlias(tuple, (*parts, int)[:2])
            return origin(dict(self._collection(items, GenericAlias(list, pair), place)))
        shapes = parts if origin is tuple and parts[-1] is not ... else parts[:1] * len(items)
        pairs = enumerate(zip(items, shapes, strict=True))
        return origin(self.check(item, part, (*place, n)) for n, (item, part) in pairs)


@cache
def _is_ready(hint: Any) -> bool:
    return hint is Any or any(map(_is_ready, get_args(hint)))


@cache
def _annotations(record: type, names: tuple[tuple[str, type], ...]) -> dict[str, Any]:
    return get_type_hints(record, localns=dict(names))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
