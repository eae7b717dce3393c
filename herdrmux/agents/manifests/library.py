"""The manifests in force: for each agent the user's, else the catalog's, else the bundled one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from herdrmux.agents.manifests.manifest import Manifest
from herdrmux.errors import UserError
from herdrmux.late import LateModule

if TYPE_CHECKING:
    from herdrmux.agents.manifests import reader
else:
    reader = LateModule("herdrmux.agents.manifests.reader")


class Source(StrEnum):
    """From the weakest to the strongest, under herdr's names."""

    BUNDLED = "bundled"
    CATALOG = "remote"
    USER = "local override"


@dataclass(frozen=True)
class ManifestFile:
    source: Source
    path: str
    document: Any = field(default=None, compare=False)
    error: str = ""  # why it has no document
    stamp: object = None  # changes when the file does
    whole: Callable[[], Any] | None = None  # if the document holds only the agent's names

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0].lower()


@dataclass
class Entry:
    file: ManifestFile
    names: Manifest  # enough to know the agent by, and its version
    catalog_version: str = ""  # even if the catalog's is not the one in force
    warning: str = ""

    @cached_property
    def manifest(self) -> Manifest:
        return reader.read_manifest(self.file.whole()) if self.file.whole else self.names

    @property
    def origin(self) -> str:
        names = {Source.BUNDLED: "bundled", Source.CATALOG: f"remote:{self.file.path}"}
        return names.get(self.file.source, self.file.path)


def is_older(version: str, other: str) -> bool:
    """Missing parts are 0."""
    pairs = zip_longest(version.split("."), other.split("."), fillvalue="")
    differences = (int(part or 0) - int(other_part or 0) for part, other_part in pairs)
    return next(filter(None, differences), 0) < 0


@dataclass
class ManifestSelection:
    files: list[ManifestFile] = field(default_factory=list)
    entries: dict[str, Entry] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    good_files: dict[str, ManifestFile] = field(default_factory=dict)

    @classmethod
    def of(
        cls, files: Iterable[ManifestFile], before: "ManifestSelection | None" = None
    ) -> "ManifestSelection":
        """The weakest file comes first. One that has become broken counts as it was `before`."""
        selection = cls(list(files))
        for file in selection.files:
            try:
                selection.add(file)
            except UserError as error:
                if before is not None and file.path in before.good_files:
                    with suppress(UserError):  # what it overrode may have changed meanwhile
                        selection.add(before.good_files[file.path])
                selection._note(file, str(error))
        return selection

    def find(self, name: str) -> Entry | None:
        name = name.strip().lower()
        by_alias = (each for each in self.entries.values() if name in each.names.aliases)
        return self.entries.get(name) or next(by_alias, None)

    def add(self, file: ManifestFile) -> Manifest:
        """Raises UserError, which names the file."""
        if file.error:
            raise UserError(file.error)
        try:
            manifest, old = self._read(file)
        except UserError as error:
            raise UserError(f"{file.path}: {error}") from None
        entry = Entry(file, manifest, *((old.catalog_version, old.warning) if old else ()))
        if file.source is Source.CATALOG:
            entry = old if old and is_older(manifest.version, old.names.version) else entry
            entry.catalog_version = manifest.version
        self.entries[manifest.id], self.good_files[file.path] = entry, file
        return manifest

    def _read(self, file: ManifestFile) -> tuple[Manifest, Entry | None]:
        if file.source is Source.BUNDLED:
            return reader.read_manifest(file.document), None
        names, expected = reader.declared_names(file.document), self.entries.get(file.stem)
        named = list(filter(None, map(self.find, names)))
        if expected is not None and expected not in named:
            raise UserError(f"its id is {names[0]}, but its name says {expected.names.id}")
        old = expected or next(iter(named), None)
        needed = ["version", "min_engine_version"] if file.source is Source.CATALOG else []
        for key in needed + ["rules"] * file.path.lower().endswith(".toml"):
            if not file.document.get(key):
                raise UserError(f"{key} is missing")
        manifest = reader.read_manifest(file.document, old.manifest if old else None)
        reader.check_patterns(manifest)
        return manifest, old

    def _note(self, file: ManifestFile, problem: str) -> None:
        self.problems.append(problem)
        for kind, entry in self.entries.items():
            if file.path == entry.file.path or file.stem == kind:
                entry.warning = problem


class Library:
    """Nothing is read until an agent is asked about."""

    def __init__(self, read: Callable[[], Iterable[ManifestFile]] = tuple) -> None:
        self.read = read

    @cached_property
    def selection(self) -> ManifestSelection:
        return ManifestSelection.of(self.read())

    @property
    def is_loaded(self) -> bool:
        return "selection" in vars(self)

    def __iter__(self) -> Iterator[Manifest]:
        return (entry.manifest for entry in self.selection.entries.values())

    def names(self) -> list[Manifest]:
        """For telling agents apart, the latest added first. Their rules may be left out."""
        return [entry.names for entry in reversed(self.selection.entries.values())]

    def find(self, name: str) -> Manifest | None:
        """By kind or alias."""
        entry = self.selection.find(name)
        return entry.manifest if entry else None
