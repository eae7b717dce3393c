"""Nothing that a release accepts or answers may go or change its type. More may be added."""

import importlib.util
import json
import os

import pytest

from compat.release import interface
from compat.release.schemas import breaks
from herdrmux.api.protocol.schema import schema
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.plugins import methods  # noqa: F401 (it declares the plugin methods)


def test_every_verb_takes_what_it_took(released, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PYTHON")]:
        monkeypatch.delenv(name)  # or the launcher would put a new Python in the test's place
    now = interface.verbs()
    for name, was in released("verbs").items():
        assert now[name]["needs"] <= was["needs"], name
        assert now[name]["arguments"] >= was["arguments"], name
        for flag, took in was["flags"].items():
            takes = now[name]["flags"].get(flag)
            if isinstance(took, list):
                assert takes == "a value" or set(took) <= set(takes or ()), (name, flag)
            else:
                assert takes == took, (name, flag)


def test_every_command_keeps_its_alias_and_flags(released):
    now = interface.commands()
    lost = {name: set(was) - {"", *now[name]} for name, was in released("commands").items()}
    assert {name: flags for name, flags in lost.items() if flags} == {}


@pytest.mark.parametrize(
    "flags",
    ["--session a", "--machine a", "--remote a --handoff", "--remote-keybindings=local", "-2uLa"],
)
def test_the_flags_before_a_verb_stay(flags):
    assert Invocation(["herdrmux", *flags.split(), "status"]).command == ["status"]


def test_every_stored_name_is_still_declared(released):
    assert sorted(set(released("stored-names")) - set(interface.stored_names())) == []


def test_the_api_only_grows(released):
    assert breaks(released("api-schema"), json.loads(json.dumps(schema()))) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"const": "pane.get"', '"const": "pane.fetch"'),
        ('"focused": {"type": "boolean"}', '"focused": {"type": "string"}'),
        ('"required": ["pane_id"]', '"required": ["pane_id", "more"]'),
        ('"working", ', ""),
    ],
)
def test_a_break_of_the_api_would_be_seen(released, old, new):
    was = released("api-schema")
    assert breaks(was, json.loads(json.dumps(was).replace(old, new)))


@pytest.mark.parametrize(
    "module",
    [
        "herdrmux.server.__main__",  # by a keeper after a crash, and by a server for a handoff
        "herdrmux.keeper.__main__",  # by a server that has lost its keeper
        "herdrmux.client.__main__",  # by a server, for each new client
        "herdrmux.importer.bridge",  # by a server, for a pane that is still tmux's
        "herdrmux.cli.launcher",  # by the script that installed hooks and links lead to
        "herdrmux.system.download",  # imported by a server when it first checks a catalog
        "herdrmux.cli.start",  # imported by a control client that has lost its server
        "herdrmux.plugins.hooks",  # imported by plugins
    ],
)
def test_the_modules_that_a_running_release_starts_are_there(module):
    assert importlib.util.find_spec(module)
