import base64
import json
import re
import shlex
from copy import copy

import pytest

from compat.harness import HERDRMUX
from herdrmux.cli.herdr.completing import completions
from herdrmux.cli.herdr.declarations import Misuse, load_group
from herdrmux.cli.herdr.parsing import parse
from herdrmux.cli.verbs import GROUPS
from herdrmux.system.paths import data_path


def parsed(line):
    name, *words = shlex.split(line)
    command = load_group(name).find(words)
    return parse(command, words[len(command.name.split()) :])


@pytest.mark.parametrize(
    ("line", "values"),
    [
        (
            "agent wait a --until=idle --timeout=30m",
            {"until": ["idle", "done"], "timeout_ms": 1800000},
        ),
        ("agent wait a --until idle --timeout 1800", {"until": ["idle"], "timeout_ms": 1800}),
        ("agent prompt a -- -x --wait", {"text": "-x", "wait": True}),
        ("agent prompt a --wait", {"text": "--wait"}),
        ("agent prompt a --wait hello", {"text": "hello", "wait": True}),
        (
            "agent read a --limit=5 --source recent-unwrapped",
            {"lines": 5, "source": "recent_unwrapped"},
        ),
        ("agent start a -- claude --continue", {"words": ["claude", "--continue"]}),
        ("pane split --horizontal", {"direction": "right"}),
        ("pane run w1:p1 ls --json -l", {"text": ["ls", "--json", "-l"]}),
    ],
)
def test_spellings(line, values):
    assert values.items() <= parsed(line).items()


def test_every_command_in_the_skill_parses():
    text = (data_path("skills") / "herdrmux/SKILL.md").read_text()
    lines = re.findall(r'(?m)^"\$HERDR_BIN_PATH" (.*?)(?: +#.*)?$', text)
    assert len(lines) > 10
    assert all(parsed(line) is not None for line in lines)
    with pytest.raises(Misuse):
        parsed("agent wait a --timeout soon")


def test_outputs_and_statuses_under_the_name_herdr(herd):
    herd("shim", "install", "bin", "herdr")
    herd.env["HERDR_SOCKET_PATH"] = f"{herd.socket}.api"

    named = copy(herd)
    named.argv = [herd.home / "bin/herdr"]

    def herdr(*words):
        done = named.run(*words)
        return done.returncode, done.stdout, done.stderr

    assert herdr("--version") == (0, "herdr 0.9.3\n", "")
    assert herdr("pane", "send-keys", "w1:p1", "enter") == (0, "", "")
    status, output, errors = herdr("pane", "get", "w7:p1")
    assert (status, output, json.loads(errors)["error"]["code"]) == (1, "", "pane_not_found")
    for misuse in (["agent"], ["pane", "get"], ["tab", "list", "--x"], ["ls"], ["--x"]):
        assert herdr(*misuse)[:2] == (2, "")
    assert re.search(
        r"(?s)--kind.*\[possible values: .*claude", herdr("agent", "start", "--help")[1]
    )
    assert (
        json.loads(herdr("--session", "other", "status", "--json")[1])["server"]["running"] is False
    )
    assert "pane.split" in herdr("api", "schema", "--json")[1]
    assert herdr("--skill")[1].startswith("---\nname: herdrmux")
    assert GROUPS.keys() - herdr("--help")[1].split() == {"completions"}


def test_a_terminal_gets_a_table(herd):
    herd.api("workspace.rename", workspace_id="w1", label="\x1b[2Jname")
    terminal = herd.terminal("workspace", "list")
    terminal.wait_for_exit()
    assert terminal.lines[0].startswith("WORKSPACE") and "[2Jname" in terminal.lines[1]


def test_completion_in_bash(herd):
    herd.env["HERDR_SOCKET_PATH"] = f"{herd.socket}.api"
    terminal = herd.terminal(argv=["bash", "--norc"])
    terminal.type("source <(herdrmux completion bash); echo $((6 * 7))\r")
    terminal.wait_for("42")
    terminal.type("herdrmux pane rea\tw1:\t--so\tvi\t")
    terminal.wait_for("herdrmux pane read w1:p1 --source visible")
    assert completions(HERDRMUX, ["terminal", "title", ""]) == ["clear", "set"]
    assert completions(HERDRMUX, ["set", "-g", "mou"]) == ["mouse"]


def test_one_pane_attaches_alone_and_leaves_its_window_as_it_was(herd):
    layout = herd("split-window", "-d", ";", "display", "-p", "#{window_layout}")
    terminal = herd.terminal("terminal", "attach", "w1:p1", columns=50, rows=10)
    herd.wait_for_format("#{pane_width}x#{pane_height}", "50x10")
    terminal.type("stty size\r")
    terminal.wait_for("10 50")
    assert "terminal_busy" in herd.run("terminal", "session", "control", "w1:p1").stderr
    observer = herd.terminal("terminal", "session", "observe", "w1:p1")
    observer.wait_for("terminal.frame")
    observer.wait_until(lambda: observer.read() or b"\n" in observer.received)
    assert b"10 50" in base64.b64decode(json.loads(observer.received.splitlines()[0])["bytes"])
    terminal.type("\x02q")
    assert terminal.wait_for_exit() == 0
    herd.wait_for_format("#{window_layout} #{window_zoomed_flag}", f"{layout} 0")


def test_the_skill_is_installed_but_an_edited_one_is_kept(mux):
    mux("skill", "install")
    path = mux.home / ".claude/skills/herdrmux/SKILL.md"
    path.write_text("mine")
    assert "--force" in mux.run("skill", "install").stderr
    assert path.read_text() == "mine"
