import dataclasses
import importlib
import pkgutil
from types import SimpleNamespace
from typing import NamedTuple

import pytest

import herdrmux
from herdrmux.model.saving.details import Details
from herdrmux.stored import DECLARED, stored
from herdrmux.system.loop.channel import Descriptor
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.state import load_state, save_state
from herdrmux.wire.records import Codec, Converter

for module in pkgutil.walk_packages(herdrmux.__path__, "herdrmux."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)

RECORDS = [each for each in DECLARED if each.__module__.startswith("herdrmux")]


NO_WORLD = SimpleNamespace(panes={}, windows={}, sessions={})
CODEC = Details(NO_WORLD, {}).codec.including(Descriptor, Converter(int, int))


def attributes(record, paths):
    """With those of each part that a stored name reaches into."""
    is_dataclass = dataclasses.is_dataclass(record)
    names = [each.name for each in dataclasses.fields(record)] if is_dataclass else record._fields
    for name in names:
        if any(path.startswith(f"{name}.") for path in paths):
            yield from (f"{name}.{each}" for each in attributes(CODEC.annotation(record, name), ()))
        else:
            yield name


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record.__name__)
def test_every_field_is_declared_as_stored_or_as_transient(record):
    paths, transient = DECLARED[record]
    assert sorted([*paths.values(), *transient]) == sorted(attributes(record, paths.values()))
    assert [name for name, hint in CODEC.fields(record).items() if not CODEC.can_save(hint)] == []


def test_a_renamed_attribute_keeps_its_stored_name():
    @stored(title="label", transient="cache")
    class Note(NamedTuple):
        label: str
        cache: int = 0

    assert Codec().save(Note("a", 7)) == {"title": "a"}
    assert Codec().load(Note, {"title": "a", "label": "b", "cache": 7}) == Note("a")


def test_a_terminal_setting_that_has_been_removed_is_ignored():
    saved = save_state(Emulator(10, 2))
    saved["settings"] |= {"gone": 1, "cell_width": 9}
    saved["declared"] |= {"gone": 1, "title": "kept"}
    screen = load_state(saved).screen
    assert (screen.settings.cell_width, screen.declared.title) == (9, "kept")
