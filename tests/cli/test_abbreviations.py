from pathlib import Path

from herdrmux.cli.verbs import VERBS
from herdrmux.commands.running.registry import declarations


def test_a_verb_that_takes_an_abbreviation_of_tmuxs_is_listed_as_a_difference():
    signatures = [each.signature for each in declarations().values() if not each.signature.own]
    taken = {v for v in VERBS for s in signatures if s.name.startswith(v) or s.alias == v}
    page = (Path(__file__).parents[2] / "docs/differences.md").read_text()
    assert "load" in taken
    assert [verb for verb in taken if f"`herdrmux {verb}" not in page] == []


def test_load_is_load_buffer_for_all_but_a_project(mux):
    (mux.home / "notes").write_text("plain")
    (mux.home / "p.yml").write_text("name: demo")
    mux("new", "-d", "cat")
    mux("load", "-", stdin="piped")
    mux("load", "-b", "x", "p.yml")
    mux("load", "notes")
    assert mux("lsb", "-F#{buffer_sample}").split("\n") == ["plain", "name: demo", "piped"]
    assert "load-buffer puts" in mux.run("load", "-d", "notes").stderr
