"""Checking outside data against annotations: requests, manifests, keymaps and stored records.

A mapping's shape is a TypedDict. A field that may be None may be left out, and then is None. One
that is not required (`total=False`) may be left out, and then stays out.
"""

from collections.abc import Collection, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from herdrmux.errors import CodedError

Place = tuple[str | int, ...]  # the keys and indexes that lead to a value


class ShapeError(CodedError, ValueError):
    def __init__(self, place: Place, message: str) -> None:
        super().__init__("invalid_request", message)
        self.place = place


@cache
def fields_of(declared: Any) -> dict[str, Any]:
    return {
        name: get_args(shape)[0] if get_origin(shape) in (Required, NotRequired) else shape
        for name, shape in get_type_hints(declared, include_extras=True).items()
    }


def alternatives(shape: Any) -> tuple[Any, ...]:
    return get_args(shape) if get_origin(shape) in (Union, UnionType) else (shape,)


def is_optional(shape: Any) -> bool:
    return NoneType in alternatives(shape)


class Checker:
    """For what a program sent. Unknown fields are dropped, as a later version may add some."""

    words: Mapping[Any, str] = {
        str: "a string",
        bool: "true or false",
        int: "a whole number",
        float: "a number",
        list: "a list",
        dict: "an object",
        NoneType: "null",
    }

    def check(self, value: Any, shape: Any, place: Place = ()) -> Any:
        """The value as checked. Raises ShapeError. `Annotated[int, n]` has n bits and no sign."""
        origin, parts = get_origin(shape), get_args(shape)
        if origin in (Union, UnionType):
            return self.check_union(value, shape, place)
        if is_typeddict(shape):
            return self.check_fields(value, fields_of(shape), place, shape.__optional_keys__)
        if not self.fits(value, origin or shape, parts):
            raise self.wrong(value, shape, place)
        if origin is list:
            return [self.check(each, parts[0], (*place, n)) for n, each in enumerate(value)]
        if origin is dict:
            return {
                self.check(key, parts[0], place): self.check(each, parts[1], (*place, str(key)))
                for key, each in value.items()
            }
        return value

    def check_fields(
        self, value: Any, fields: Mapping[str, Any], place: Place, optional: Collection[str] = ()
    ) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self.wrong(value, dict, place)
        checked = {}
        for name, shape in fields.items():
            if name in value:
                checked[name] = self.check(value[name], shape, (*place, name))
            elif name not in optional:
                if not is_optional(shape):
                    raise _missing((*place, name))
                checked[name] = None
        return checked

    def check_union(self, value: Any, union: Any, place: Place) -> Any:
        if value is None and is_optional(union):
            return None
        shapes = [shape for shape in get_args(union) if shape is not NoneType]
        if len(shapes) == 1:
            return self.check(value, shapes[0], place)
        tags = list(filter(None, map(_tag, shapes)))
        if len(tags) == len(shapes) and isinstance(value, dict):
            for shape, (key, words) in zip(shapes, tags, strict=True):
                if value.get(key) in words:
                    return self.check(value, shape, place)
            known = tuple(word for _, words in tags for word in words)
            raise self.wrong(value.get(key), Literal[known], (*place, key))
        failure = self.wrong(value, union, place)
        for shape in shapes:
            try:
                return self.check(value, shape, place)
            except ShapeError as error:  # one that got inside the value says more
                failure = error if error.place != place else failure
        raise failure

    def fits(self, value: Any, kind: Any, parts: tuple[Any, ...]) -> bool:
        """Whether the value itself does, whatever it holds."""
        if kind is Literal:
            return value in parts
        if kind is Annotated:
            return type(value) is int and 0 <= value < 1 << parts[1]
        if kind is float:
            return type(value) in (int, float) and abs(value) < 1e308
        if kind is str:
            return type(value) is str and value.encode(errors="ignore").decode() == value
        return kind is Any or type(value) is kind

    def describe(self, shape: Any) -> str:
        origin, parts = get_origin(shape), get_args(shape)
        if origin in (Union, UnionType):
            named = (self.describe(part) for part in parts if part is not NoneType)
            return " or ".join(dict.fromkeys(named))
        if origin is Literal:
            return f"one of {', '.join(parts)}"
        if origin is Annotated:
            return f"a whole number from 0 to {(1 << parts[1]) - 1}"
        return self.words.get(shape) or self.words.get(origin or shape, self.words[dict])

    def wrong(self, value: Any, shape: Any, place: Place) -> ShapeError:
        is_text = type(value) is str and str in alternatives(shape)
        expected = "text without half of a surrogate pair" if is_text else self.describe(shape)
        problem = f"{_spell(place)} must be {expected}" if place else f"expected {expected}"
        return ShapeError(place, problem)


class FileChecker(Checker):
    """For what a person wrote. An unknown key is a slip, and so is a needed value left blank."""

    words = Checker.words | {  # type: ignore[operator]
        str: "text",
        dict: "a mapping",
        list[str]: "a list of texts",
        list[dict[Any, Any]]: "a list of mappings",
    }

    def __init__(self, noun: str = "key") -> None:
        self._noun = noun

    def check_fields(
        self, value: Any, fields: Mapping[str, Any], place: Place, optional: Collection[str] = ()
    ) -> dict[str, Any]:
        for name in value if isinstance(value, dict) else ():
            if name not in fields:
                problem = f"unknown {self._noun}: {name} (known: {', '.join(fields)})"
                raise ShapeError(
                    (*place, name), f"{_spell(place)}: {problem}" if place else problem
                )
        checked = super().check_fields(value, fields, place, optional)
        for name, each in checked.items():
            if name not in optional and (each.strip() if type(each) is str else each) in ("", []):
                raise _missing((*place, name))
        return checked

    def wrong(self, value: Any, shape: Any, place: Place) -> ShapeError:
        error = super().wrong(value, shape, place)
        needs_quotes = shape is str and value is not None and type(value) is not str
        return ShapeError(place, f"{error} (put it in quotes)") if needs_quotes else error


def check(value: Any, shape: Any, name: str) -> Any:
    """What a program sent. Errors call it by `name`."""
    return Checker().check(value, shape, (name,))


def check_fields(
    value: Any, fields: Mapping[str, Any], name: str, defaults: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    return {**(defaults or {}), **Checker().check_fields(value, fields, (name,), defaults or ())}


def check_written(value: Any, shape: Any) -> Any:
    """What a person wrote."""
    return FileChecker().check(value, shape)


def _tag(shape: Any) -> tuple[str, tuple[str, ...]] | None:
    """A mapping's first field tells it from its alternatives, if that is a literal."""
    if not is_typeddict(shape):
        return None
    name, first = next(iter(fields_of(shape).items()))
    return (name, get_args(first)) if get_origin(first) is Literal else None


def _missing(place: Place) -> ShapeError:
    return ShapeError(place, f"{_spell(place)} is missing")


def _spell(place: Place) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in place)
    return "".join(steps).removeprefix(".")
