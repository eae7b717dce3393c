"""The names under which records are stored and sent. A released name never changes.

    @stored("id name", title="label", transient="process")

stores `id` and `name` as they are called, stores the attribute `label` as `title`, and leaves
`process` out. To rename an attribute or to move it into a part, keep its stored name as a keyword.
"""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T", bound=type)


class StoredNames(NamedTuple):
    paths: Mapping[str, str]  # from a stored name to its attribute, as `label` or `part.label`
    transient: frozenset[str]


DECLARED: dict[type, StoredNames] = {}


def stored(names: str = "", /, *, transient: str = "", **renamed: str) -> Callable[[T], T]:
    def declare(record: T) -> T:
        paths = {name: name for name in names.split()} | renamed
        DECLARED[record] = StoredNames(paths, frozenset(transient.split()))
        return record

    return declare


def stored_values(record: object) -> dict[str, Any]:
    return {name: attrgetter(path)(record) for name, path in DECLARED[type(record)].paths.items()}


def by_attribute(record: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Names that this version does not know are dropped."""
    paths = DECLARED[record].paths
    return {paths[name]: value for name, value in values.items() if name in paths}
