import json
import subprocess

import pytest

from compat.harness import wait_until
from herdrmux.errors import CodedError
from herdrmux.plugins.manifest import read_manifest
from herdrmux.system.paths import data_path

HEAD = 'id = "t"\nname = "T"\nversion = "1"\nmin_herdr_version = "0.9.0"\n'
HEAD += 'platforms = ["linux", "macos"]\n'


def table(kind, script, **fields):
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in fields.items())
    return f"[[{kind}]]\ncommand = {json.dumps(['sh', '-c', script])}\n{''.join(lines)}"


def action(name, script):
    return table("actions", script, id=name, title=name)


def write(mux, text, name="t"):
    (mux.home / name).mkdir(exist_ok=True)
    (mux.home / name / "herdr-plugin.toml").write_text(HEAD.replace('"t"', f'"{name}"') + text)
    return mux.home / name


def logs(mux, **wanted):
    return [each for each in mux.api("plugin.log.list")["logs"] if wanted.items() <= each.items()]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (HEAD + "[[actions]", "plugin_manifest_parse_failed"),
        (HEAD + "[[actions]]\nid = 1", "plugin_manifest_parse_failed"),
        (HEAD.replace('"t"', '".."'), "invalid_plugin_id"),
        (HEAD.replace("0.9.0", "0.10.0"), "plugin_requires_newer_herdr"),
        (HEAD.replace("macos", "plan9"), "invalid_plugin_platform"),
        (HEAD + "[[build]]\ncommand = []", "invalid_plugin_command"),
        (HEAD + action("a", "") * 2, "duplicate_plugin_action_id"),
        (HEAD + table("panes", "", id="p", title="p", width="wide"), "invalid_plugin_pane_size"),
    ],
)
def test_a_broken_manifest_gives_its_file_and_code(tmp_path, text, code):
    (path := tmp_path / "m.toml").write_text(text)
    with pytest.raises(CodedError, match=str(path)) as raised:
        read_manifest(path)
    assert raised.value.code == code


def test_a_manifest_as_windows_saves_it_reads_the_same(tmp_path):
    (path := tmp_path / "m.toml").write_text(HEAD + action("a", "x"))
    clean = read_manifest(path)
    path.write_text("\ufeff" + path.read_text().replace("\n", " \r\n"))
    assert read_manifest(path) == clean


def test_the_example_notes_events_and_a_key_shows_them_in_a_popup(mux):
    mux("plugin", "link", str(data_path("examples") / "plugins/agent-log"))
    terminal = mux.terminal(
        "new", "cat", ";", "bind", "A", "plugin-action", "example.agent-log.show"
    )
    terminal.wait_for("[0]")
    mux("pane", "report-agent", "%0", "--source=t", "--agent=x", "--state=blocked")
    wait_until(lambda: logs(mux, status="succeeded"))
    terminal.type("\x02A")
    terminal.wait_for("w1:p1 blocked")
    mux.api("popup.close")
    terminal.wait_until(lambda: "Agent log" not in terminal.text)


def test_startup_links_and_panes(mux):
    handler = '[[link_handlers]]\nid = "l"\ntitle = "l"\npattern = "^https://x"\naction = "open"\n'
    opening = action("open", 'printf %s "$HERDR_PLUGIN_CLICKED_URL $HERDR_PANE_ID"')
    pane = table("panes", "echo $HERDR_PLUGIN_ENTRYPOINT_ID; read x", id="view", title="V")
    mux("plugin", "link", str(write(mux, table("startup", "pwd") + opening + handler + pane)))
    terminal = mux.terminal("new", "echo '字 https://x/$(a);b.'; cat", ";", "set", "mouse")
    terminal.wait_for("https")
    assert (
        wait_until(lambda: logs(mux, event="startup", status="succeeded"))[0]["stdout"]
        == f"{mux.home}/t\n"
    )
    terminal.type("\x1b[<16;4;1M\x1b[<16;4;1m")
    assert (
        wait_until(lambda: logs(mux, action_id="open", status="succeeded"))[0]["stdout"]
        == "https://x/$(a);b w1:p1"
    )
    mux("splitw", "cat", ";", "resizep", "-Z")
    mux("plugin", "pane", "open", "--plugin", "t", "--entrypoint", "view")
    terminal.wait_for("view")
    assert "plugin_pane_not_found" in mux.run("plugin", "pane", "close", "w1:p1").stderr
    terminal.type("\r")
    mux.wait_for_format("#D #{window_panes} #{window_zoomed_flag}", "%1 2 1")


def test_one_that_hangs_floods_crashes_or_breaks_harms_nothing_and_the_log_says_why(mux):
    scripts = {"hang": "exec sleep 999", "flood": "exec yes", "crash": "echo bye >&2; kill -9 $$"}
    folder = write(mux, "".join(action(*each) for each in scripts.items()))
    mux("new", "-d", "cat")
    for each in (folder, write(mux, action("fine", "true"), "other")):
        mux("plugin", "link", str(each))
    mux.api("plugin.action.invoke", action_id="crash")
    assert wait_until(lambda: logs(mux, error="ended by signal 9"))[0]["stderr"] == "bye\n"
    for name in ["flood"] + ["hang"] * 31:
        mux.api("plugin.action.invoke", action_id=name)
    assert "plugin_command_limit_reached" in mux.run("plugin", "action", "invoke", "t.hang").stderr
    flood = wait_until(lambda: logs(mux, error="only the first 64 KiB of stdout are kept"))
    assert len(flood[0]["stdout"]) == 64 << 10
    (folder / "herdr-plugin.toml").write_text("id = ")
    mux("plugin", "action", "invoke", "fine")
    wait_until(lambda: logs(mux, plugin_id="other", status="succeeded"))
    assert "herdr-plugin.toml: Invalid value" in logs(mux, event="load")[0]["error"]
    mux("plugin", "disable", "t")
    wait_until(lambda: not logs(mux, status="running"))


def test_install_shows_its_commands_and_runs_none_without_consent(mux):
    folder = write(mux, table("build", f"touch {mux.home}/built"))
    git = "git init -q; git add .; git -c user.name=t -c user.email=t@t commit -qm x; git tag v1"
    subprocess.run(git, shell=True, cwd=folder, env=mux.env, check=True)
    refused = mux.run("plugin", "install", f"file://{folder}")
    assert f"now: sh -c 'touch {mux.home}/built'" in refused.stdout and refused.returncode == 1
    assert not (mux.home / "built").exists()
    for flags in ([], ["--ref", "v1"]):
        assert mux("plugin", "install", f"file://{folder}", "--yes", *flags).endswith(
            "installed t 1"
        )
    checkouts = mux.home / ".config/herdrmux/plugins/checkouts"
    assert (mux.home / "built").exists() and len(list(checkouts.iterdir())) == 1
    mux("plugin", "uninstall", "t")
    assert mux.json("plugin", "list", "--json")["plugins"] == list(checkouts.iterdir()) == []
