"""The compiled core is built, is in use, and does what the Python one does."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import herdrmux
from compat.fuzz import cores
from herdrmux.native import CHOICE_VARIABLE, why_not_compiled
from herdrmux.terminal.emulator import Emulator

CAN_COMPILE = shutil.which("cc") and Path(sysconfig.get_path("include"), "Python.h").exists()
pytestmark = pytest.mark.skipif(
    not CAN_COMPILE or os.environ.get(CHOICE_VARIABLE) == "python", reason="no compiled core"
)
REPORT = """
from herdrmux.cli.verbs.version import version_line
from herdrmux.native import why_not_compiled
from herdrmux.terminal.emulator import Emulator
(emulator := Emulator(5, 1)).feed(b"ok")
print(version_line(), why_not_compiled(), emulator.screen.text())
"""


def report(folder, **variables):
    done = subprocess.run(
        [sys.executable, "-c", REPORT], cwd=folder, env=os.environ | variables, capture_output=True
    )
    assert done.stdout.endswith(b"['ok']\n"), done.stderr
    return done.stdout.decode()


def test_the_core_in_use_was_built_from_these_sources(tmp_path):
    assert why_not_compiled() == "", "run `uv sync`"
    assert ", compiled core" in report(tmp_path)
    assert ", Python core" in report(tmp_path, **{CHOICE_VARIABLE: "python"})


def test_a_core_built_from_other_sources_is_not_loaded(tmp_path):
    package = Path(herdrmux.__file__).parent
    shutil.copytree(package, tmp_path / "herdrmux")
    with (tmp_path / "herdrmux/terminal/compiled/common.pxd").open("a") as source:
        source.write("\n")
    said = report(tmp_path)
    assert ", Python core" in said and "built from other sources" in said


def test_the_cores_agree_and_take_over_from_each_other():
    cases = [*cores.recorded_cases(), *map(cores.random_case, range(40))]
    assert cores.differences(cases) == []


@pytest.mark.parametrize(
    "edit",
    [
        lambda grid: grid.put(-1, 0, "x", " "),
        lambda grid: grid.put(0, 2, "x", " "),
        lambda grid: grid.erase(3, 1, 0, " "),
        lambda grid: grid.insert_cells(4, 0, 3, " "),
        lambda grid: grid.delete_cells(1, 0, -1, " "),
        lambda grid: grid.scroll_up(0, 5, 1, " "),
        lambda grid: grid.insert_rows(0, 1, -3, " "),
    ],
)
def test_an_edit_outside_the_screen_is_refused(edit):
    with pytest.raises(IndexError):
        edit(Emulator(5, 2).screen.grid)
