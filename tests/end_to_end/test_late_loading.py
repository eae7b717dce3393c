"""What the server does without until its first answer, and the client until its first paint."""

import json
import subprocess
import sys

import pytest

from compat.harness import wait_until
from compat.harness.injection import inject
from herdrmux.commands.running import registry

pytestmark = pytest.mark.real_start

BEYOND_KEYS = (
    *("prompt_toolkit.", "pygments.", "pyte.", "wcwidth.", "yaml.", "psutil.", "platformdirs."),
    *("herdrmux.model.", "herdrmux.agents.", "herdrmux.machines.", "herdrmux.terminal.screen."),
)
# Notes the modules that the main thread has asked for, by the first write that holds MARK.
SPY = """
import json, os, sys, threading
asked, write = [], os.write

def note(event, arguments):
    if event == "import" and threading.current_thread() is threading.main_thread():
        asked.append(arguments[0])
    if loading := sys.modules.get("herdrmux.server.lifecycle.late_loading"):
        loading._LATEST_START_SECONDS = 30  # however slow the first answer is

def spy(descriptor, data):
    if MARK in bytes(data):
        os.write = write
        found = [name for name in sys.modules if name in asked or name.startswith("herdrmux")]
        with open(os.path.expanduser("~/modules"), "w") as file:
            json.dump(found, file)
    return write(descriptor, data)

if PROCESS in sys.orig_argv:
    sys.addaudithook(note)
    os.write = spy
    if PROCESS == "herdrmux.client":  # a busy machine is no reason to give up
        from herdrmux.client import first_paint
        first_paint._PATIENCE_SECONDS = 30
"""


def spy_on(mux, process, mark):
    inject(mux, f"PROCESS, MARK = 'herdrmux.{process}', {mark!r}\n{SPY}")


def loaded_among(mux, *packages):
    modules = json.loads((mux.home / "modules").read_text())
    assert "herdrmux.wire.frames" in modules
    return {name for name in modules for each in packages if f"{name}.".startswith(each)}


def test_the_server_answers_with_little_loaded_and_then_loads_the_rest(mux):
    spy_on(mux, "server", b"the first answer")
    mux("start")  # fills the start cache
    wait_until(lambda: not mux.socket.exists() or mux.run("ls").stderr.startswith("no server"))
    mux("set", "-g", "@a", "b", ";", "display", "-p", "the first answer", ";", "new", "-d", "cat")
    families = loaded_among(mux, "herdrmux.commands.families.") - {"herdrmux.commands.families"}
    assert len(families) <= 4, families
    assert not loaded_among(
        mux,
        *("herdrmux.api.methods.a", "herdrmux.plugins.methods.", "herdrmux.tasks.methods."),
        *("herdrmux.view.modes.pickers.", "herdrmux.client.", "herdrmux.cli.", "libtmux."),
        *("importlib.metadata.", "email.", "urllib.request.", "prompt_toolkit.", "pygments."),
        *("wcwidth.", "yaml.", "sqlite3.", "herdrmux.tasks.work.", "herdrmux.system.transcripts."),
        *("pluggy.", "tomllib.", "html."),
    )
    wait_until(lambda: "every module is loaded" in mux.log)


def test_a_build_with_a_broken_late_module_takes_nothing_over(bare_mux):
    inject(
        bare_mux,
        "import sys\n"
        "class Broken:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'herdrmux.api.methods.tabs': raise ImportError('it is broken')\n"
        "if '--take-over' in sys.orig_argv: sys.meta_path.insert(0, Broken)",
    )
    before = bare_mux("new", "-dPF#{pid}", "cat")
    assert "it is broken" in bare_mux.run("upgrade-server").stderr
    assert bare_mux.format("#{pid}") == before


def test_the_client_paints_before_it_loads_its_event_loop(mux):
    spy_on(mux, "client", b"the first picture")
    mux("new", "-d", "echo the first picture; cat")
    mux.wait_for_text("the first picture")
    terminal = mux.terminal("attach")
    terminal.wait_for("the first picture")
    assert not loaded_among(mux, "asyncio.", "dataclasses.", *BEYOND_KEYS)
    terminal.type("\x02:new-\t")
    terminal.wait_for("new-window")


def test_the_client_takes_keys_before_it_loads_its_panels():
    code = "import sys, herdrmux.client.application\nprint(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [name for name in modules if f"{name}.".startswith(BEYOND_KEYS)]


def test_each_command_is_found_in_its_own_family_alone():
    for name, declaration in registry.declarations().items():
        if declaration.body.__module__.startswith("herdrmux.commands.families."):
            for word in filter(None, (name, declaration.signature.alias)):
                assert registry._family_of()[word] == declaration.body.__module__


def test_a_command_that_the_sources_do_not_show_is_found_all_the_same():
    code = (
        "from herdrmux.commands.running import registry\n"
        "registry._family_of = dict\n"
        "print(*(registry.DeclaredSignatures().find(each).name for each in ('neww', 'kill-ser')))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == b"new-window kill-server\n"


def test_the_launcher_starts_a_server_with_little_loaded():
    code = "import sys\n{}\nprint(*sys.modules)"
    before, after = (
        set(subprocess.check_output([sys.executable, "-c", code.format(line)], text=True).split())
        for line in ("", "import herdrmux.cli.tmux.start")
    )
    assert not (after - before) & {"collections", "contextlib", "enum", "re", "socket", "typing"}
