"""A start with the real tpm, which is Debian's tmux-plugin-manager, and eight plugins.

The plugins are ours. They call `tmux` as often as eight popular ones do, and in the same ways.
"""

import shutil
from pathlib import Path

from compat.bench.driving import Mux, milliseconds
from compat.external.tools import PLUGINS, TPM

_SETTING = """#!/usr/bin/env bash
for number in {{1..{count}}}; do
    value=$(tmux show-option -gqv "@{name}-$number")
    tmux {command} "${{value:-$number}}"
done
"""
# Beside those in PLUGINS: a theme with many options, and one that binds many keys.
_MORE = {
    "theme": _SETTING.format(name="theme", count=30, command="set-option -ga status-right"),
    "keys": _SETTING.format(name="keys", count=20, command="bind-key F1 display-message"),
}


def start_with_plugins(mux: Mux) -> float:
    if not TPM.exists():
        raise SystemExit(f"tpm is not in {TPM}: install tmux-plugin-manager")
    home = Path(mux.env["HOME"])
    folder = Path(shutil.copytree(PLUGINS, home / ".tmux/plugins"))
    for name, script in _MORE.items():
        (folder / name).mkdir()
        (folder / name / f"{name}.tmux").write_text(script)
        (folder / name / f"{name}.tmux").chmod(0o755)
    lines = [f"set -g @plugin 'bench/{each.name}'" for each in sorted(folder.iterdir())]
    (home / ".tmux.conf").write_text("\n".join([*lines, f"run {TPM}/tpm", ""]))
    (home / "bin").mkdir()
    (home / "bin/tmux").symlink_to(Path(shutil.which(mux.argv[0]) or "").absolute())
    mux.env["PATH"] = f"{home}/bin:{mux.env['PATH']}"
    mux.argv[-1] = str(home / ".tmux.conf")
    taken = milliseconds(lambda: mux.start("sleep 600"))
    assert "282930" in mux.run("show-options", "-gv", "status-right"), "a plugin did not load"
    return taken
