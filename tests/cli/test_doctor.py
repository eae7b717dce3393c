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
