import pytest

from compat.harness.injection import own_packages
from herdrmux.system.paths import data_path


def install(mux, name, code, folder=None):
    folder = folder or own_packages(mux)
    (record := folder / f"{name}-1.dist-info").mkdir()
    (record / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[herdrmux]\n{name} = plugin_{name}\n")
    (folder / f"plugin_{name}.py").write_text(code)


def install_example(mux):
    install(mux, "guard", (data_path("examples") / "plugins/guard/herdrmux_guard.py").read_text())


def report(mux, state):
    mux("pane", "report-agent", "%1", "--source=t", "--agent=x", f"--state={state}")


def test_the_example_vetoes_adds_a_command_and_draws(mux):
    install_example(mux)
    terminal = mux.terminal("new", "cat", ";", "splitw", "cat", ";", "bind", "U", "unguard")
    terminal.wait_for("[0]")
    mux("upgrade")
    for state in ("working", "idle", "working"):
        report(mux, state)
    terminal.wait_for("turns: 1")
    assert mux.format("#{agent_turns}") == "1"
    assert mux.run("killp").stderr == "guard: its agent is at work; run `unguard` first\n"
    assert "guard: its agent" in mux.run("pane", "close", "w1:p2").stderr
    assert mux("lsk", "-Tprefix", "U").endswith("unguard")
    mux("unguard", ";", "killp")
    assert mux.format("#{window_panes}") == "1"


@pytest.mark.parametrize(
    ("body", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("time.sleep(999)", "held the server"), ("(", "SyntaxError")],
)
def test_one_that_fails_is_switched_off_and_the_others_go_on(mux, body, cause):
    install_example(mux)
    hook = f"@hookimpl\ndef herdrmux_pane_created(pane):\n    {body}"
    install(mux, "bad", f"import time\nfrom herdrmux.plugins.hooks import hookimpl\n{hook}")
    mux("new", "-d", "cat", ";", "splitw", "cat")
    (record,) = mux.json("plugin", "log", "list")["logs"]
    assert record["plugin_id"] == "bad" and cause in record["error"]
    report(mux, "working")
    assert mux.run("killp").returncode == 1


def test_a_plugin_on_pythonpath_loads_and_its_neighbours_hide_nothing(mux):
    (folder := mux.home / "mine").mkdir()
    code = (data_path("examples") / "plugins/guard/herdrmux_guard.py").read_text()
    install(mux, "guard", code, folder)
    for name in ("json", "tomllib", "yaml"):
        (folder / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    mux.env["PYTHONPATH"] = str(folder)
    mux("new", "-d", "cat")
    assert mux.format("#{agent_turns}") == "0"
    assert mux.api("plugin.list")["plugins"] == []
