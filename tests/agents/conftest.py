import os

import pytest


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty HOME, and no variable that would lead elsewhere."""
    for name in list(os.environ):
        if name.endswith(("_HOME", "_DIR")) or name.startswith(("HERDR", "TMUX")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path
