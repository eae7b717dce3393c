"""A command is a declaration and a body. Parsing, usage, targets and hooks follow from it."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from herdrmux.commands import families
from herdrmux.language.syntax import BlockRule, Signature
from herdrmux.model.targets.syntax import TargetKind

if TYPE_CHECKING:
    from herdrmux.commands.running.call import Call

Body = Callable[["Call"], Awaitable[None] | None]
B = TypeVar("B", bound=Body)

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
        return body

    return declare


@cache
def declarations() -> dict[str, Declaration]:
    for module in pkgutil.iter_modules(families.__path__):
        importlib.import_module(f"{families.__name__}.{module.name}")
    # tmux lists its commands by name, but for this one.
    order = {"display-popup": "display-pa"}
    return dict(sorted(_DECLARED.items(), key=lambda item: order.get(item[0], item[0])))
