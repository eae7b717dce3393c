"""The shape of a table of format variables. Numbers, flags and times print as whole numbers."""

from collections.abc import Callable
from typing import TypeVar

from herdrmux.model.world import World

Subject = TypeVar("Subject")
Variables = dict[str, Callable[[World, Subject], str | int | float | None]]
