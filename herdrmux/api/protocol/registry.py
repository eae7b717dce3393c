"""A method is a function with typed keyword parameters. Checking and the schema follow from it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from herdrmux.api import methods
from herdrmux.api.protocol.shapes import Json
from herdrmux.checking import check_fields, fields_of
from herdrmux.late import load, load_soon

B = TypeVar("B", bound=Callable[..., Any])


@dataclass(frozen=True)
class Method:
    name: str
    body: Callable[..., Any]
    tag: str
    key: str
    fails: str
    streams: bool
    own: bool

    @property
    def summary(self) -> str:
        return (self.body.__doc__ or "").partition("\n")[0]

    @property
    def parameters(self) -> dict[str, Any]:
        others = (*self._positional, "return")
        return {name: shape for name, shape in fields_of(self.body).items() if name not in others}

    @property
    def parts(self) -> list[type]:
        return [fields_of(self.body)[name] for name in self._positional[1:]]

    @property
    def _positional(self) -> tuple[str, ...]:
        return self.body.__code__.co_varnames[: self.body.__code__.co_argcount]

    @property
    def defaults(self) -> Json:
        return self.body.__kwdefaults__ or {}

    def arguments(self, params: object) -> Json:
        return check_fields(params, self.parameters, "params", self.defaults)

    def result(self, value: Any) -> Json:
        return {"type": self.tag, **({self.key: value} if self.key else value or {})}


_DECLARED: dict[str, Method] = {}


def method(
    name: str,
    tag: str = "ok",
    key: str = "",
    *,
    fails: str = "invalid_params",
    streams: bool = False,
    own: bool = False,
) -> Callable[[B], B]:
    """Declare `def body(api: Api, *, parameter: type, ...)`, which may be async.

    A positional parameter after `api` gets the server's part of that class.
    The result is `{"type": tag}` with the body's value under `key`, or else with that value's own
    fields. `fails` is the code for a plain UserError. With `streams` the connection stays open
    after the reply. `own` marks a method that herdr lacks.
    """

    def declare(body: B) -> B:
        _DECLARED[name] = Method(name, body, tag, key, fails, streams, own)
        return body

    return declare


_unloaded: list[str] = []


def declare_in(*modules: str) -> None:
    """These declare methods. They are loaded at the first request, if not before."""
    _unloaded.extend(modules)
    load_soon(*modules)


declare_in(
    *(
        f"{methods.__name__}.{name.removesuffix('.py')}"
        for name in sorted(os.listdir(methods.__path__[0]))
        if name.endswith(".py") and name[0].isalpha()
    )
)


def declarations() -> dict[str, Method]:
    """Live: a package above this one may declare more by using `method`."""
    while _unloaded:
        load(_unloaded[0])
        del _unloaded[0]
    return _DECLARED
