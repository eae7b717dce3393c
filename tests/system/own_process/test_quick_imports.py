"""Imports through the start cache give what plain imports give, whatever the cache holds."""

import os
import subprocess
import sys

import pytest

RECORDS = """
from dataclasses import dataclass, field
from typing import NamedTuple

class Size(NamedTuple):
    width: int
    height: int = {height}

@dataclass(frozen=True, order=True, slots=True)
class Box:
    size: Size = field(default_factory=lambda: Size(80))
"""
# Prints a record, and how many texts were compiled and files of code were opened to make it.
START = """
import sys
from herdrmux.system.own_process.quick_imports import quick_imports
from herdrmux.system.own_process.start_cache import StartCache

def note(event, arguments):
    if event == "compile" or (event == "open" and "records." in str(arguments[0])):
        work.append(event)

work, cache, finders = [], StartCache("cache"), list(sys.meta_path)
sys.addaudithook(note)
with quick_imports(cache):
    import records
done = len(work)
cache.save()
assert sys.meta_path == finders
assert "exec" not in vars(sys.modules["dataclasses"])
assert records.Box() < records.Box(records.Size(81)) and records.Box() in {records.Box()}
print(records.Box(), done)
"""


def run(folder, code):
    return subprocess.check_output([sys.executable, "-EB", "-c", code], cwd=folder, text=True)


def start(folder):
    record, work = run(folder, START).rsplit(maxsplit=1)
    return record, int(work)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "records.py").write_text(RECORDS.format(height=24))
    return tmp_path


def test_a_second_start_reads_no_module_and_compiles_nothing(folder):
    record, work = start(folder)
    assert record == "Box(size=Size(width=80, height=24))" and work > 0
    written = (folder / "cache").stat().st_ino
    assert start(folder) == (record, 0)
    assert (folder / "cache").stat().st_ino == written


def test_a_source_that_has_changed_is_read_again(folder):
    start(folder)
    before = (source := folder / "records.py").stat()
    source.write_text(RECORDS.format(height=25))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns + 2_000_000_000))
    assert "height=25" in start(folder)[0]
    source.write_text(RECORDS.format(height=100))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns + 2_000_000_000))
    assert "height=100" in start(folder)[0]


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_cache_that_was_cut_short_is_made_again(folder, kept):
    record, _ = start(folder)
    os.truncate(folder / "cache", int((folder / "cache").stat().st_size * kept))
    assert start(folder)[0] == record
    assert start(folder) == (record, 0)


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    (folder / "cache").mkdir()
    assert "height=24" in start(folder)[0]
    assert sorted(each.name for each in folder.iterdir()) == ["cache", "records.py"]


def test_our_modules_are_found_where_python_finds_them(tmp_path):
    code = """
import sys
from importlib.machinery import PathFinder
from herdrmux.system.own_process.quick_imports import quick_imports
from herdrmux.system.own_process.start_cache import StartCache

with quick_imports(StartCache("cache")):
    import herdrmux.terminal.emulator
for name, module in list(sys.modules.items()):
    if name.startswith("herdrmux.") and name != "herdrmux.terminal.compiled":
        found = PathFinder.find_spec(name, sys.modules[name.rpartition(".")[0]].__path__)
        assert module.__file__ == found.origin
        assert getattr(module, "__path__", None) == found.submodule_search_locations
        print(name)
"""
    assert {"herdrmux.terminal", "herdrmux.terminal.emulator"} <= set(run(tmp_path, code).split())
