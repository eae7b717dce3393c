import json
import re
import subprocess
import tomllib

import pytest
import yaml

from compat.agents.detection import bundled_library
from herdrmux.agents.settings import json_text
from herdrmux.errors import UserError
from herdrmux.system.files.integrations import hookable, install, status, uninstall

LIBRARY = bundled_library()
HOOKED = [manifest for manifest in LIBRARY if manifest.hook]
THEIRS = '{"hooks": [{"type": "command", "command": "say é"}]}'


def folder_of(manifest):
    folder = status(manifest).path.parent
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def round_trip(kind, text):
    """The settings with the hook in them."""
    manifest = LIBRARY.find(kind)
    path = folder_of(manifest) / manifest.hook.settings
    path.write_bytes(text.encode())
    install(manifest, "herdrmux")
    hooked = path.read_bytes()
    assert install(manifest, "herdrmux") == [f"{kind}: already installed"]
    uninstall(manifest)
    assert path.read_bytes().decode() == text
    return hooked.decode("utf-8-sig")


@pytest.mark.parametrize("manifest", HOOKED, ids=lambda manifest: manifest.id)
def test_installing_is_repeatable_and_leaves_no_trace(home, manifest):
    folder_of(manifest)
    before = contents(home)
    assert status(manifest).state == "not installed"
    install(manifest, "herdrmux")
    installed = contents(home)
    install(manifest, "herdrmux")
    assert (status(manifest).state, contents(home)) == ("current", installed)
    uninstall(manifest)
    assert contents(home) == before


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        '{"a":1e400,"b":["\\u00e9", "}]"]}',
        '\ufeff{\r\n\t"a": [1, 2]\r\n}\r\n',
        f'{{\n    "hooks": {{\n        "Stop": [{THEIRS}]\n    }},\n    "z": null\n}}\n',
        f'{{"hooks": {{"SessionStart": [\n  {THEIRS}\n]}}}}',
    ],
)
def test_json_settings_keep_all_else_to_the_byte(home, text):
    settings, before = json.loads(round_trip("claude", text)), json.loads(text.lstrip("\ufeff"))
    ours = settings["hooks"]["SessionStart"].pop()
    assert ours["hooks"][0]["command"] == f"sh {home}/.claude/herdrmux-hook.sh SessionStart"
    before.setdefault("hooks", {}).setdefault("SessionStart", [])
    assert settings == before


@pytest.mark.parametrize(
    "text",
    [
        "// mine\n{}",
        '{\n  // a "quote, }\n  "url": "http://a/*b" // why\n}\n// end',
        '{\r\n  /* one\r\n two */ "a": 1 /* , */\r\n  // "b": 2\r\n}\r\n',
        '{"a": 1 // why\n}',
        '{\n  "hooks": { // none yet\n  }\n}',
        '{"hooks": {"SessionStart": [ /* herdrmux-hook.sh */ ]}}',
        f'{{"hooks": {{"SessionStart": [\n  {THEIRS} // mine\n]}}}}',
    ],
)
def test_comments_in_json_stay_on_their_lines(home, text):
    hooked = round_trip("gemini", text)
    assert "herdrmux-hook.sh" in str(json_text.loads(hooked)["hooks"]["SessionStart"][-1])
    for line in filter(re.compile("// ").search, text.splitlines()):
        assert line.replace(",", "") in hooked.replace(",", "").splitlines()


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('{"h": [{"c": "ours"}, // a\n 1]}', '{"h": [// a\n 1]}'),
        ('{"h": [1, // a\n {"c": "ours"}]}', '{"h": [1 // a\n ]}'),
        ('{"h": [1, {"c": "ours"} /* a */, 2]}', '{"h": [1 /* a */, 2]}'),
        ('{"h": [{"c": "ours"} /* a */]}', '{"h": [ /* a */]}'),
    ],
)
def test_a_comment_beside_our_entry_outlives_it(text, left):
    assert json_text.without(text, "ours") == left


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_read_only_file_is_left_alone(home, is_linked):
    claude = LIBRARY.find("claude")
    path = folder_of(claude) / "settings.json"
    if is_linked:
        path.symlink_to(home / "store.json")
    path.write_text("{}")
    for change in (lambda: install(claude, "herdrmux"), lambda: uninstall(claude)):
        path.chmod(0o444)
        before = contents(home)
        with pytest.raises(UserError, match=f"{path}: left as it is: it .*is read-only"):
            change()
        assert contents(home) == before
        path.chmod(0o644)
        install(claude, "herdrmux")
    path.chmod(0o444)
    assert install(claude, "herdrmux") == ["claude: already installed"]


@pytest.mark.parametrize("text", ["", "a = 1", '# mine\r\n[[hooks]]\r\nevent = "Mine"\r\n'])
def test_toml_settings(home, text):
    events = [hook["event"] for hook in tomllib.loads(round_trip("kimi", text))["hooks"]]
    assert events.count("PreToolUse") == 1
    assert ("Mine" in events) == ("Mine" in text)


@pytest.mark.parametrize(
    "text",
    [
        "# nothing yet\n",
        "model: big  # why\n",
        "model: big",
        "plugins:\n    disabled: [a]\n",
        "plugins:\n  enabled: []\n",
        "plugins:\n  enabled: [mine]\n",
        "plugins:\r\n  enabled:\r\n  - mine\r\nmodel: big\r\n",
    ],
)
def test_yaml_settings(home, text):
    enabled = yaml.safe_load(round_trip("hermes", text))["plugins"]["enabled"]
    assert enabled == ["herdrmux"] + ["mine"] * ("mine" in text)


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("claude", b'{"a": 1,}', "line 1 column"),
        ("claude", b"// mine\n{} /* open", "line 2 column 4"),
        ("claude", b"[]", "not a JSON object"),
        ("claude", b'{"hooks": []}', "hooks is not an object"),
        ("claude", b'{"hooks": {"SessionStart": 1}}', "hooks.SessionStart is not a list"),
        ("claude", "{}".encode("utf-16"), "not UTF-8"),
        ("kimi", b"a = ", "Invalid value"),
        ("kimi", b"hooks = 1", "Cannot overwrite"),
        ("hermes", b"a: [", "expected"),
        ("hermes", b"plugins: 1", "plugins.enabled is not a list"),
    ],
)
def test_settings_that_cannot_be_edited_are_left_alone(home, kind, content, cause):
    manifest = LIBRARY.find(kind)
    path = folder_of(manifest) / manifest.hook.settings
    path.write_bytes(content)
    before = contents(home)
    with pytest.raises(UserError, match=f"{path}: left as it is: .*{cause}"):
        install(manifest, "herdrmux")
    assert contents(home) == before


def test_the_hook_follows_a_file_that_overrides_the_settings(home):
    droid = LIBRARY.find("droid")
    folder, theirs = folder_of(droid), f'{{"Stop": [{THEIRS}]}}'
    install(droid, "herdrmux")
    assert not (folder / "hooks.json").exists()  # it would switch the user's own hooks off
    (folder / "hooks.json").write_text(theirs)
    assert status(droid).state == "needs repair"
    install(droid, "herdrmux")
    assert list(json.loads((folder / "hooks.json").read_text())) == ["Stop", "SessionStart"]
    assert status(droid).state == "current"
    uninstall(droid)
    assert contents(folder) == {folder / "hooks.json": theirs.encode()}


@pytest.mark.parametrize(
    ("kind", "event", "fields", "state"),
    [
        ("kimi", "StopFailure", {}, "idle"),
        ("kimi", "PostCompact", {"trigger": "manual"}, "idle"),
        ("kimi", "PostCompact", {"trigger": "auto"}, "working"),
        ("mastracode", "AgentEnd", {"stop_reason": "suspended"}, "blocked"),
        ("mastracode", "AgentEnd", {"stop_reason": "error"}, "idle"),
    ],
)
def test_only_a_real_end_of_a_turn_is_idle(kind, event, fields, state):
    assert LIBRARY.find(kind).hook.event_for(event, fields).state == state


def test_what_the_user_adds_later_stays(home):
    claude = LIBRARY.find("claude")
    path = folder_of(claude) / "settings.json"
    install(claude, "herdrmux")
    settings = json.loads(path.read_text())
    settings["hooks"]["SessionStart"][0]["hooks"] += json.loads(THEIRS)["hooks"]
    path.write_text(json.dumps(settings))
    uninstall(claude)
    assert json.loads(path.read_text()) == {"hooks": {"SessionStart": [json.loads(THEIRS)]}}


def test_a_linked_file_stays_linked_and_keeps_its_mode(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "it's here"))
    claude, real = LIBRARY.find("claude"), home / "dotfiles.json"
    real.write_text("{}")
    real.chmod(0o640)
    (folder_of(claude) / "settings.json").symlink_to(real)
    install(claude, "herdrmux")
    assert real.stat().st_mode & 0o777 == 0o640
    command = json.loads(real.read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    assert subprocess.run(command, shell=True, input=b"{}").returncode == 0


def test_status_tells_a_damaged_or_old_installation(home):
    claude = LIBRARY.find("claude")
    folder = folder_of(claude)
    install(claude, "herdrmux")
    (folder / "settings.json").write_text("{}")
    assert status(claude).state == "needs repair"
    script = status(claude).path
    script.write_text(script.read_text().replace("VERSION=1", "VERSION=0"))
    assert status(claude)[:2] == ("outdated", 0)
    install(claude, "herdrmux")
    assert status(claude).state == "current"


@pytest.mark.parametrize("socket", ["", "plain-tmux,1,0"])
def test_outside_herdrmux_the_hook_runs_nothing(home, socket):
    agy, program = hookable(LIBRARY, "antigravity_cli"), home / "program"
    program.write_text("#!/bin/sh\ntouch ran\n")
    program.chmod(0o700)
    folder_of(agy)
    install(agy, str(program))
    line = ["env", f"TMUX={socket}", "sh", status(agy).path, "PreInvocation"]
    assert subprocess.check_output(line, input=b"{}", cwd=home) == b"{}\n"
    assert not (home / "ran").exists()


def test_an_agent_that_is_not_there_is_refused(home):
    with pytest.raises(UserError, match="does not exist: run claude once first"):
        install(LIBRARY.find("claude"), "herdrmux")
    with pytest.raises(UserError, match="no integration for amp; there is one for agy, claude"):
        hookable(LIBRARY, "amp")
