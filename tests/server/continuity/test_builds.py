"""Upgrades between separate copies of the package, each in an environment of its own."""

import re
import shutil
import site
import venv
from pathlib import Path

import psutil
import pytest

from compat.harness import Server, wait_until
from compat.harness.lifecycle import pane_pids, server_pid
from herdrmux import __version__
from herdrmux.native import why_not_compiled

pytestmark = pytest.mark.real_start

ROOT = Path(__file__).parents[3]


def install(folder, version):
    """Laid out as the wheel is. The dependencies are borrowed, so that no network is needed."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    package = shutil.copytree(ROOT / "herdrmux", packages / "herdrmux")
    for data in ("keymaps", "man"):
        shutil.copytree(ROOT / data, package / "data" / data)
    shutil.copytree(ROOT / "manifests", package / "data/agents")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    start = package / "__init__.py"
    start.write_text(start.read_text().replace(f'"{__version__}"', f'"{version}"'))
    launcher = folder / "bin/herdrmux"
    launcher.write_text(
        re.sub("#!.*", f"#!{folder}/bin/python", (ROOT / "bin/herdrmux").read_text())
    )
    launcher.chmod(0o755)
    return package, str(launcher)


def test_a_newer_build_takes_over_from_one_whose_files_are_gone(tmp_path):
    (old_package, old), (_, new) = install(tmp_path / "a", "1.0"), install(tmp_path / "b", "1.1")
    with Server(old) as mux:
        terminal = mux.terminal("new", "sh")
        terminal.wait_for("[0]")
        mux("reload-agent-manifests")
        known = mux.api("server.agent_manifests")
        pids, mux.argv[0] = pane_pids(mux), new
        terminal.type("echo $((6 * 7))=answer\r")
        terminal.wait_for("42=answer")  # by now the client's thread is loading the rest of it
        wait_until(lambda: psutil.Process(terminal.process.pid).num_threads() == 1)
        wait_until(lambda: "every module is loaded" in mux.log)
        shutil.rmtree(old_package)

        mux("reload-agent-manifests")
        assert "claude" in str(known) and mux.api("server.agent_manifests") == known

        # The old server and its client import nothing late.
        mux("copy-mode", ";", "send", "-X", "search-backward", "x", ";", "choose-tree")
        mux("copy-mode", "-q", ";", "run", "true", ";", "display", "-p", "#{t:start_time}")
        terminal.type("\x02:new-\t")
        terminal.wait_for("new-window")
        terminal.type("\x03")
        terminal.wait_until(lambda: "new-window" not in terminal.text)
        terminal.type("\x02G")
        terminal.wait_for("No agent is running")
        terminal.type("q")

        mux.terminal("nonsense", columns=120).wait_for("runs herdrmux 1.0, not 1.1")
        assert mux("upgrade") == "the server now runs herdrmux 1.1, not 1.0"
        assert (
            psutil.Process(server_pid(mux))
            .environ()["PYTHONEXECUTABLE"]
            .startswith(str(tmp_path / "b"))
        )
        terminal.type("tmux splitw cat\r")
        mux.wait_for_format("#{window_panes}", "2")
        assert pids.items() < pane_pids(mux).items()
        assert "Traceback" not in mux.log, mux.log


@pytest.mark.skipif(bool(why_not_compiled()), reason="no compiled core")
def test_each_core_takes_a_long_history_over_from_the_other(tmp_path):
    (package, python), (_, compiled) = install(tmp_path / "a", "1"), install(tmp_path / "b", "2")
    (package / "terminal/compiled/unbuilt.pxd").touch()
    with Server(compiled) as mux:
        (mux.home / "log").write_text(
            "".join(
                f"\x1b[38;5;{n % 200}m{n}\x1b[m e\u0301终 {'x' * (n % 99)}\n" for n in range(5000)
            )
        )
        mux("start", ";", "set", "-g", "history-limit", "9000", ";", "new", "-d", "cat log -")
        mux.wait_for_text("4999")
        mux("resize-window", "-x", "50")
        captures = []
        for launcher, core in ((python, "Python"), (compiled, "compiled")):
            mux.argv[0] = launcher
            mux("upgrade")
            mapped = [each.path for each in psutil.Process(server_pid(mux)).memory_maps()]
            assert any("herdrmux_native/core" in path for path in mapped) == (core == "compiled")
            captures.append(mux("capture-pane", "-peJ", "-S", "-"))
        numbers = [int(number) for number in re.findall(r"m(\d+)\x1b\[39m e\u0301终", captures[0])]
        assert numbers == list(range(5000)) and captures[0] == captures[1]
