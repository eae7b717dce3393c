"""The examples outside the guides: commands are parsed, and files are loaded."""

import importlib
import re
import shlex

import pytest

from compat.guides.reader import ROOT, blocks
from compat.harness.repository import Checkout
from herdrmux.cli.herdr.declarations import load_group
from herdrmux.cli.herdr.parsing import parse
from herdrmux.cli.verbs import GROUPS, VERBS

PAGES = sorted(ROOT.glob("docs/**/*.md"))
_CALL = re.compile(r"^herdrmux (?:--machine \w+ )?(\w[^>|&\n]*)", re.MULTILINE)


def examples(language, name=""):
    pages = (page for page in PAGES if page.match(name or "*"))
    return [each.text for page in pages for each in blocks(page) if each.language == language]


def test_the_commands_of_our_own_verbs_are_well_formed():
    lines = (line for text in examples("sh") for line in _CALL.findall(text))
    calls = [words for line in lines if (words := shlex.split(line, comments=True))[0] in VERBS]
    assert len(calls) > 50
    for verb, *words in calls:
        is_group = verb in GROUPS
        group = load_group(verb) if is_group else importlib.import_module(VERBS[verb]).main.group
        command = group.find(words)
        assert command, (verb, words)
        parse(command, words[len(command.name.split()) :])


def test_the_configs_and_the_keymap_load(mux):
    (mux.home / "keymap.yaml").write_text(*examples("yaml", "keys.md"))
    mux("new-session", "-d", "cat")
    for text in examples("tmux"):
        mux("source-file", "-", stdin=text)
    mux("set", "-g", "@keymap", str(mux.home / "keymap.yaml"))
    mux.wait_for_format("#{prefix}", "C-s")


def test_the_manifest_loads_with_its_sections(mux):
    (mux.home / "robot.yaml").write_text("".join(examples("yaml", "manifests.md")))
    assert "robot" in mux("manifest", "check", "robot.yaml")


def test_the_settings_for_tasks_load(mux):
    (settings,) = examples("yaml", "reference/tasks.md")
    project = Checkout.make(mux, "shop", {".herdrmux/tasks.yaml": settings})
    mux("new-session", "-d", "cat")
    loaded = mux.api("task.settings", cwd=str(project.path))
    assert loaded["commands"].keys() == {"setup", "check", "teardown"}


@pytest.mark.parametrize("page", ["emulator.md", "plugins.md"])
def test_the_python_runs(page):
    (text,) = examples("python", page)
    names = {}
    exec(text, names)
    assert {"emulator", "herdrmux_status_segment"} & names.keys()


def test_the_error_at_a_limit_is_the_one_shown(mux):
    ((command, shown),) = (text.splitlines() for text in examples("console", "limits.md"))
    mux("new-session", "-d", "cat")
    assert mux.run(*shlex.split(command)[2:]).stderr.strip() == shown
