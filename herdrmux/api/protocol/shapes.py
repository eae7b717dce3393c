"""Checking JSON against type annotations.

A field that may be None may be left out, both in a request and in a reply.
"""

from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from herdrmux.errors import CodedError

# The number is how many bits it has.
UInt16 = Annotated[int, 16]
UInt32 = Annotated[int, 32]
UInt64 = Annotated[int, 64]

Json = dict[str, Any]

_WORDS = {str: "a string", bool: "true or false", float: "a number", list: "a list"}


class Verbatim(dict[str, Any]):
    """An object whose nulls are sent."""


def without_nulls(value: Any) -> Any:
    if type(value) is dict:
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return list(map(without_nulls, value)) if type(value) is list else value


@cache
def fields_of(declared: Any) -> dict[str, Any]:
    return get_type_hints(declared, include_extras=True)


def alternatives(shape: Any) -> tuple[Any, ...]:
    return get_args(shape) if get_origin(shape) in (Union, UnionType) else (shape,)


def is_optional(shape: Any) -> bool:
    return NoneType in alternatives(shape)


def check_fields(
    value: object, fields: Mapping[str, Any], where: str, defaults: Mapping[str, Any] | None = None
) -> Json:
    """Unknown fields are dropped."""
    if not isinstance(value, dict):
        raise _wrong(where, "an object")
    checked = dict(defaults or {})
    for name, shape in fields.items():
        if name in value:
            checked[name] = check(value[name], shape, f"{where}.{name}")
        elif name not in checked and not is_optional(shape):
            raise CodedError("invalid_request", f"{where}.{name} is missing")
        else:
            checked.setdefault(name, None)
    return checked


def check(value: Any, shape: Any, where: str) -> Any:
    origin, arguments = get_origin(shape), get_args(shape)
    if origin in (Union, UnionType):
        return _check_union(value, arguments, where)
    if is_typeddict(shape):
        return check_fields(value, fields_of(shape), where)
    if origin is Literal:
        if value not in arguments:
            raise _wrong(where, f"one of {', '.join(arguments)}")
    elif origin is Annotated:
        if type(value) is not int or not 0 <= value < 1 << arguments[1]:
            raise _wrong(where, f"a whole number from 0 to {(1 << arguments[1]) - 1}")
    elif shape is float:
        if type(value) not in (int, float) or not abs(value) < 1e308:
            raise _wrong(where, _WORDS[float])
    elif shape is not Any and type(value) is not (origin or shape):
        raise _wrong(where, _WORDS.get(origin or shape, "an object"))
    elif origin is list:
        return [check(each, arguments[0], f"{where}[{n}]") for n, each in enumerate(value)]
    elif origin is dict:
        return {
            check(key, str, where): check(each, arguments[1], f"{where}.{key[:80]}")
            for key, each in value.items()
        }
    elif shape is str and value.encode(errors="ignore").decode() != value:
        raise _wrong(where, "text without half of a surrogate pair")
    return value


def _check_union(value: Any, shapes: tuple[Any, ...], where: str) -> Any:
    if value is None and NoneType in shapes:
        return None
    shapes = tuple(shape for shape in shapes if shape is not NoneType)
    tags = [_tag(shape) for shape in shapes]
    if len(shapes) > 1 and all(tags) and isinstance(value, dict):
        for shape, (key, words) in zip(shapes, filter(None, tags), strict=True):
            if value.get(key) in words:
                return check(value, shape, where)
        known = ", ".join(word for _, words in filter(None, tags) for word in words)
        raise _wrong(f"{where}.{key}", f"one of {known}")
    for shape in shapes[:-1]:
        try:
            return check(value, shape, where)
        except CodedError:
            continue
    return check(value, shapes[-1], where)


def _tag(shape: Any) -> tuple[str, tuple[str, ...]] | None:
    """An object's first field tells it from its alternatives, if that is a literal."""
    if not is_typeddict(shape):
        return None
    name, first = next(iter(fields_of(shape).items()))
    return (name, get_args(first)) if get_origin(first) is Literal else None


def _wrong(where: str, expected: str) -> CodedError:
    return CodedError("invalid_request", f"{where} must be {expected}")
