import pytest

from herdrmux.agents.detection.reading import read_state
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.manifests.library import ManifestSelection
from herdrmux.errors import UserError
from herdrmux.system.files.manifest_catalog import last_update, update_from_catalog
from herdrmux.system.files.manifest_files import manifest_files

OURS = ".config/herdrmux/manifests"
HERDRS = ".config/herdr/agent-detection"
YAML = "id: robot\nrules:\n  - id: asks\n    state: blocked\n    contains: [may I]\n"
TOML = r"""id = "claude-code"
version = "3000.1"
min_engine_version = 3
updated_at = "2026-01-01T00:00:00Z"
aliases = ["claude"]

[[rules]]
id = "spinner"
state = "working"
priority = -5
region = "top_non_empty_lines(1)"
visible_working = true
any = [{ line_regex = ['^[\x{2800}-\x{28FF}] \p{Alphabetic}+(?i)ING\z'] }]

[[rules.not]]
contains = ["paused"]
"""


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(before=None):
    return ManifestSelection.of(manifest_files(), before)


def state(selection, kind, text):
    return read_state(selection.find(kind).manifest, Evidence.of_text(text)).observation.state


def test_herdrs_toml_replaces_the_rules_and_keeps_the_rest(home):
    save(home / HERDRS / "claude.toml", TOML)
    selection = load()
    assert selection.problems == []
    assert state(selection, "claude", "⠋ Thinking\nmore") == "working"
    assert state(selection, "claude", "⠋ Paused thinking") == "idle"
    manifest = selection.find("claude").manifest
    assert [rule.id for rule in manifest.rules] == ["spinner"]
    assert manifest.resuming.conversation == ("claude", "--resume", "{id}")


@pytest.mark.parametrize(
    ("name", "text", "kind", "screen", "expected"),
    [
        ("robot.yaml", YAML, "robot", "May I?", "blocked"),
        ("Claude.TOML", TOML, "claude", "⠋ Going", "working"),
    ],
)
def test_a_file_saved_on_windows_reads_the_same(home, name, text, kind, screen, expected):
    save(home / OURS / name, "\ufeff" + text.replace("\n", "  \r\n"))
    assert state(load(), kind, screen) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (YAML + "    regex: ['(']\n", "rule asks: bad pattern '(': unclosed group"),
        (YAML + "    colour: red\n", "rule asks: unknown key: colour"),
        (YAML + "    region: top\n", "rule asks: unknown region: top"),
        (YAML + "    priority: high\n", "rule asks: priority must be a whole number"),
        (YAML + "    skip_state_update: true\n", "rule asks: skip_state_update goes with no state"),
        (YAML + "    state: idle\n", ":6: state is given twice"),
        (YAML + "    any: [{not: [{contains: [a]}]}]\n", "rule asks: a gate needs contains"),
        (YAML + "    all: &loop [{all: *loop}]\n", "rule asks: more than 8 levels of gates"),
        (YAML + f"    regex: [{'a' * 513}]\n", "more than 512 characters"),
        (YAML.replace("blocked", "done"), "rule asks: the state is idle, working, blocked or"),
        (YAML.replace("[may I]", "may I"), "rule asks: contains must be a list of texts"),
        (YAML + "version: 1.10\n", "version must be text (put it in quotes)"),
        (YAML + "min_engine_version: 4\n", "it needs engine version 4"),
        (YAML + "answer: {deny: [Nope]}\n", "answer: unknown key name: Nope"),
        (YAML + "resume: {conversation: [robot]}\n", "resume: conversation needs {id}"),
        (
            YAML + "hook: {folder: [~/a], settings: ../b.json, events: [{event: E}]}\n",
            "hook: ../b.json must be a plain path below the folder",
        ),
        ("id: robot.", "no final dot: robot."),
        ("id: [", ":1: expected the node content"),
        ("", "expected a mapping"),
        (b"id: \xff", "save the file as UTF-8"),
        pytest.param("#" * 300_000, "at most 256 KiB", id="large"),
        pytest.param("- " * 2000, "recursion", id="deep"),
    ],
)
def test_a_broken_file_is_named_and_the_one_before_stays(home, content, message):
    path = save(home / OURS / "robot.yaml", YAML)
    before = load()
    path.unlink()
    save(path, content)
    selection = load(before)
    (problem,) = selection.problems
    assert problem.startswith(str(path))
    assert message in problem
    assert state(selection, "robot", "May I?") == "blocked"


def test_a_file_named_for_another_agent_is_refused(home):
    save(home / HERDRS / "codex.toml", TOML)
    entry = load().find("codex")
    assert entry.origin == "bundled"
    assert "its id is claude-code, but its name says codex" in entry.warning


def publish(home, manifest, path="agents/claude.toml"):
    save(home / "catalog/agents/claude.toml", manifest)
    index = f'schema_version = 1\n[[agents]]\nid = "claude"\npath = "{path}"\n'
    return update_from_catalog(save(home / "catalog/index.toml", index).as_uri())


def test_the_users_file_outranks_the_catalogs_which_outranks_an_older_bundled_one(home):
    assert publish(home, TOML.replace("3000.1", "1")) == [("claude", "updated", "1", "")]
    assert load().find("claude").origin == "bundled"
    assert publish(home, TOML)[0].result == "updated"
    assert load().find("claude").origin.startswith("remote:")
    assert publish(home, TOML)[0].result == "current"
    own = save(home / OURS / "claude.yaml", YAML.replace("robot", "claude"))
    entry = load().find("claude")
    assert (entry.origin, entry.catalog_version) == (str(own), "3000.1")


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (TOML.replace("3000.1", "3000.0.9"), "older than 3000.1"),
        (TOML.replace("paused", "halted"), "its version is still 3000.1"),
        (TOML.replace("3000.1", "3001").replace("ING", "("), "rule spinner: bad pattern"),
        (TOML.replace("min_engine_version = 3", ""), "min_engine_version is missing"),
        (TOML.replace("claude-code", "codex").replace('"claude"', ""), "its id is codex"),
        (TOML + "#" * 300_000, "larger than 256 KiB"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_download_leaves_the_last_good_one(home, manifest, message):
    publish(home, TOML)
    assert message in publish(home, manifest)[0].error
    assert message in last_update()[1]["claude"].error
    selection = load()
    assert selection.problems == []
    assert state(selection, "claude", "⠋ Going") == "working"


@pytest.mark.parametrize("path", ["", "/claude.toml", "../claude.toml", "file:///claude.toml"])
def test_a_catalog_may_list_only_what_lies_below_it(home, path):
    with pytest.raises(UserError, match="must lie below the catalog"):
        publish(home, TOML, path)


def test_a_catalog_needs_a_whole_address(home):
    with pytest.raises(UserError, match="must start with https:// or file:///"):
        update_from_catalog(str(home / "index.toml"))
