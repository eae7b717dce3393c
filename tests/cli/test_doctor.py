import re

import pytest

from herdrmux.cli.doctor.config_check import ConfigCheck
from herdrmux.server.lifecycle.setup import new_world


@pytest.fixture
def findings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(text):
        (tmp_path / "conf").write_text(text)
        checker = ConfigCheck(new_world("socket", {"HOME": str(tmp_path)}))
        checker.check(str(tmp_path / "conf"))
        found = (f"{f.line} {f.verdict}: {f.reason} | {f.advice}" for f in checker.findings)
        return [line.replace(f"{tmp_path}/", "") for line in found]

    return check


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\nset -g mose on", ["2 fails: invalid option: mose | Did you mean mouse?"]),
        ("set -g status-attr dim", ["1 fails: invalid option: status-attr | Write `set -ga st"]),
        ("set -g mode-mouse on", ["1 fails: invalid option: mode-mouse | Use `set -g mouse on`"]),
        ("bind -t vi-copy v x", ["1 fails: command bind-key: unknown flag -t | Write `bind -T"]),
        ("nope\nbind x splitt", ["1 fails: unknown command: nope", "2 fails: unknown command"]),
        ("set -g a 1 ; set -g mouse on", ["1 fails: ambiguous", "1 is skipped: set-option"]),
        ("bind Nope last", ["1 fails: unknown key: Nope"]),
        ("split-window", ["1 fails: no current target"]),
        ("source nope", ["1 fails: No such file or directory: nope"]),
        ("source conf", ["1 fails: conf sources itself"]),
        ("run ~/tpm", ["1 fails: tpm is missing"]),
        ("if true 'set -g nope 1'", ["1 may fail: invalid option: nope"]),
        ("if -F 0 'set -g nope 1' 'set -g nada 1'", ["1 fails: invalid option: nada"]),
        ("set -g xterm-keys on", ["1 has no effect: xterm-keys: tmux ignores it too"]),
        (
            "set -g get-clipboard off",
            ["1 fails: invalid option: get-clipboard | It needs tmux 3.7"],
        ),
        ("bind * new-pane", ["1 fails: unknown command: new-pane | It needs tmux 3.7"]),
        (
            "bind x splitw -B",
            ["1 fails: command split-window: unknown flag -B | It needs tmux 3.8"],
        ),
        ("set-hook -g pane-bell ''", ["1 fails: invalid option: pane-bell | It needs tmux 3.8"]),
        ("bind x send -X refresh-on", ["1 has no effect: copy mode lacks refresh-on | It needs"]),
        ("if -F '#{>=:#{version},3.7}' 'bind * new-pane'", []),
        ("set -g @keymap nope", ["1 fails: "]),
        ("set -gq nope 1\nsource -q nope\nif 'test -f nope' 'source nope'", []),
        ("new -d\nsplit-window\nset status off", []),
        ("%if 0\nset -g nope 1\n%endif\nset -g @keymap screen", []),
    ],
)
def test_findings(findings, text, expected):
    found = findings(text + "\n")
    assert len(found) == len(expected) and all(map(str.startswith, found, expected)), found


def test_no_shell_command_runs(findings, tmp_path):
    touch = "touch ~/ran"
    text = f"""run '{touch}'\nif '{touch}' ''\nset -gF @a '#({touch})'\nnew '{touch}'
        set-hook -g after-set-option "run '{touch}'"\nset -g mouse on\nset-hook -R after-set-option
    """
    assert findings(text) == []
    assert not (tmp_path / "ran").exists()


def section(report, title):
    return re.search(rf"(?m)^{title}\n((?:  .*\n?)*)", report)[1]


def test_the_report_names_files_lines_terminal_and_tmux(mux):
    (mux.home / ".tmux.conf").write_text("set -g default-command sh\nsource ~/more\n")
    (mux.home / "more").write_text("set -as terminal-features 'xterm*:RGB'\nset -g utf8 on\n")
    done = mux.run("doctor")
    report = done.stdout.replace(f"{mux.home}/", "")
    assert (done.returncode, done.stderr) == (1, "")
    assert section(report, "Config files").split()[-2:] == [".tmux.conf", "more"]
    assert section(report, "Config lines").startswith("  more:2: fails: invalid option: utf8\n")
    assert re.match(r"  xterm-256color: 256, .*RGB", section(report, "Terminal"))
    assert section(report, "`tmux` in panes") == "  herdrmux itself.\n"
    assert not mux.socket.exists()


@pytest.mark.parametrize(("version", "verdict"), [("3.3a", "reach herdrmux"), ("2.8", "too old")])
def test_a_login_shell_that_resets_path_is_noticed(mux, version, verdict):
    (mux.home / "tmux").write_text(f"#!/bin/sh\necho tmux {version}")
    (mux.home / "tmux").chmod(0o755)
    (mux.home / ".profile").write_text("PATH=$HOME:/usr/bin:/bin\n")
    said = section(mux("doctor"), "`tmux` in panes")
    assert f"{mux.home}/tmux (tmux {version})" in said and verdict in said


def install_agents(mux, *names):
    (mux.home / "bin").mkdir()
    for name in names:
        (mux.home / "bin" / name).write_text("#!/bin/sh\ntouch ~/ran\n")
        (mux.home / "bin" / name).chmod(0o755)
    mux.env["PATH"] = f"{mux.home}/bin:{mux.env['PATH']}"


def test_each_installed_agent_gets_one_command_that_mends_it(mux):
    install_agents(mux, "claude", "codex", "pi", "droid")
    (mux.home / ".factory").mkdir()
    (config := mux.home / ".config/herdrmux/herdrmux.conf").parent.mkdir(parents=True)
    config.write_text("set -g extended-keys always")
    said = section(mux("doctor"), "Agents")
    agents = dict(re.findall(r"(?m)^  (\w+): .*\n((?:    .*\n?)*)", said))
    assert list(agents) == ["claude", "codex", "droid", "pi"]
    assert "errors and usage, resuming" in agents["codex"] and "mend" not in agents["codex"]
    assert "`set -g focus-events on`; that is off now" in agents["claude"]
    assert re.findall(r"set -g (\S+)", agents["pi"]) == ["extended-keys-format"]
    assert "Not checked" in agents["droid"] and "needs its hook" in agents["droid"]
    mends = re.findall(r"To mend that: herdrmux -S \S+ (.*)", said)
    assert mends == [f"doctor --fix {name}" for name in ("claude", "droid", "pi")]

    mux("doctor", "--fix", "pi")
    mux("new", "-d", "cat")
    mux("doctor", "--fix", "claude", "--fix", "droid")
    assert mux("doctor", "--fix", "claude") == "claude: nothing to mend"
    assert mux("show", "-gv", "focus-events") == "on"
    assert config.read_text().splitlines() == [
        "set -g extended-keys always",
        "set -g extended-keys-format csi-u",
        "set -g focus-events on",
    ]
    assert "mend" not in section(mux("doctor"), "Agents")
    assert mux.run("doctor", "--fix", "nope").stderr == "no agent is called nope\n"
    assert not (mux.home / "ran").exists()
