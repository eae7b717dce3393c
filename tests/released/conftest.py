"""Each folder here was recorded from a released commit by compat.release.record. None changes."""

import json
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/handoff.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def released(request, tmp_path, monkeypatch):
    """Reads one of a release's fixtures, with its HOME moved to a temporary one."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)

    def read(name):
        text = (request.param / f"{name}.json").read_text()
        return json.loads(text.replace("/home/user", str(tmp_path)))

    return read
