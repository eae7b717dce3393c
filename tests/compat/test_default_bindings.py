"""Recording a screen case notes each binding that tmux ran. Together they must be all of them."""

from compat.recorded import commands, screens
from herdrmux.language.key_names import parse_key
from herdrmux.model.keys.keymap import read_keymap
from herdrmux.system.files.yaml_files import load_yaml
from herdrmux.system.paths import data_path

OURS = {("prefix", parse_key(name)) for name in "gGB"}


def bindings_run():
    for path in screens.CASES.glob("*.txt"):
        for steps in commands.read_cases(path).values():
            for step in steps:
                if step.line.startswith("b "):
                    _, table, *names = step.line.split()
                    yield from ((table, parse_key(name)) for name in names)


def test_each_of_tmux_s_default_bindings_has_a_screen_case():
    tables = read_keymap(load_yaml(data_path("keymaps") / "tmux.yaml"))
    defaults = {(table, key) for table, keys in tables.items() for key in keys} - OURS
    assert len(defaults) == 267
    assert defaults - set(bindings_run()) == set()
