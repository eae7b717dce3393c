"""A command is a declaration and a body. Parsing, usage, targets and hooks follow from it."""

from __future__ import annotations

import os
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from herdrmux.commands import families
from herdrmux.language.arguments import Signatures
from herdrmux.language.syntax import BlockRule, Signature
from herdrmux.late import load, load_soon
from herdrmux.model.targets.syntax import TargetKind

if TYPE_CHECKING:
    from herdrmux.commands.running.call import Call

Body = Callable[["Call"], Awaitable[None] | None]
B = TypeVar("B", bound=Body)
T = TypeVar("T")

SESSION, WINDOW, PANE, INDEX = (
    TargetKind.SESSION,
    TargetKind.WINDOW,
    TargetKind.PANE,
    TargetKind.INDEX,
)


@dataclass(frozen=True)
class Declaration:
    signature: Signature
    body: Body
    target: TargetKind | None  # what -t names
    source: TargetKind | None  # what -s names
    source_is_marked: bool  # without -s, the marked pane is the source if there is one
    client_flag: str  # the flag that names a client
    client_optional: bool
    lenient: bool  # the target need not exist
    after_hook: bool
    read_only: bool  # a read-only client may run it
    differs: str  # from tmux 3.6a, for the manual

    @property
    def summary(self) -> str:
        return (self.body.__doc__ or "").partition("\n")[0]


_DECLARED: dict[str, Declaration] = {}
_BY_ALIAS: dict[str, Declaration] = {}


def command(
    name: str,
    alias: str = "",
    *,
    flags: str = "",
    args: tuple[int, int | None] = (0, 0),
    usage: str = "",
    blocks: bool | BlockRule = False,
    target: TargetKind | None = None,
    source: TargetKind | None = None,
    source_is_marked: bool = False,
    client_flag: str = "",
    client_optional: bool = False,
    lenient: bool = False,
    after_hook: bool = False,
    read_only: bool = False,
    own: bool = False,
    differs: str = "",
) -> Callable[[B], B]:
    """The first line of the body's docstring describes the command in the manual."""

    def declare(body: B) -> B:
        signature = Signature(name, alias, flags, args, usage, blocks, own)
        _DECLARED[name] = Declaration(
            signature,
            body,
            target,
            source,
            source_is_marked,
            client_flag,
            client_optional,
            lenient,
            after_hook,
            read_only,
            differs,
        )
        if alias:
            _BY_ALIAS[alias] = _DECLARED[name]
        _all_signatures.cache_clear()
        return body

    return declare


_FAMILIES = {
    f"{families.__name__}.{name.removesuffix('.py')}": os.path.join(families.__path__[0], name)
    for name in sorted(os.listdir(families.__path__[0]))
    if name.endswith(".py") and name[0].isalpha()
}
load_soon(*_FAMILIES)


@cache
def _family_of() -> dict[str, str]:
    """By name and alias, as read off the sources, which takes a fiftieth of their import."""
    found: dict[str, str] = {}
    for family, path in _FAMILIES.items():
        with suppress(OSError), open(path, encoding="utf-8") as source:
            for names in re.findall(r'@command\(\s*"([^"]+)"(?:,\s*"([^"]+)")?', source.read()):
                found |= dict.fromkeys(filter(None, names), family)
    return found


@cache
def _load_all() -> None:
    for family in _FAMILIES:
        load(family)


def _declared_as(name: str) -> Declaration | None:
    """By its whole name or its alias. Only its own family is loaded, if that can be told."""
    if name not in _DECLARED and name not in _BY_ALIAS:
        if name in _family_of():
            load(_family_of()[name])
        if name not in _DECLARED and name not in _BY_ALIAS:
            _load_all()
    return _DECLARED.get(name) or _BY_ALIAS.get(name)


class _ByName(Mapping[str, T]):
    def __init__(self, part: Callable[[Declaration], T]) -> None:
        self._part = part

    def __getitem__(self, name: str) -> T:
        _declared_as(name)
        return self._part(_DECLARED[name])

    def __iter__(self) -> Iterator[str]:
        _load_all()
        # tmux lists its commands by name, but for this one.
        return iter(
            sorted(_DECLARED, key=lambda name: {"display-popup": "display-pa"}.get(name, name))
        )

    def __len__(self) -> int:
        _load_all()
        return len(_DECLARED)


def declarations() -> Mapping[str, Declaration]:
    """Live. Looking one up loads its family, and going through them loads all."""
    return _ByName(lambda declaration: declaration)


def declared_signatures() -> Mapping[str, Signature]:
    return _ByName(lambda declaration: declaration.signature)


@cache
def _all_signatures() -> Signatures:
    return Signatures(declared_signatures().values())


class DeclaredSignatures(Signatures):
    """Only an abbreviation has to be held against every command."""

    def __init__(self) -> None:
        super().__init__(())

    def find(self, name: str) -> Signature:
        if declaration := _declared_as(name):
            return declaration.signature
        return _all_signatures().find(name)
