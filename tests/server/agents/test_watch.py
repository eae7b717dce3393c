"""A real server, watching a program that shows and runs whatever the test asks of it."""

import json
import shlex
import sys

from compat.harness import wait_until

PUPPET = """
import json, os, subprocess, sys
for line in sys.stdin:
    screen, command = json.loads(line)
    print("\\x1b[H\\x1b[2J" + screen, end="", flush=True)
    if command:
        subprocess.run(command, shell=True)
"""
BOX = f"{'─' * 20}\n❯\n{'─' * 20}\n"
WORKING = f"✻ Thinking…\n\n{BOX}"
DIALOG = f"{'─' * 20}\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n Esc to cancel"


class Puppet:
    def __init__(self, mux, name, screen=BOX):
        self.mux = mux
        if not (mux.home / name).exists():  # another may be reading it
            (mux.home / name).write_text(PUPPET)
        self.pane = mux("new-session", "-dPF#{pane_id}", "sh")
        self.start(name, screen)

    def start(self, name, screen):
        self.type(f"stty -echo; {sys.executable} -IS {name}")
        self.wait_for("#{m:python*,#{pane_current_command}}", "1")
        self.show(screen)

    def type(self, line):
        self.mux("send-keys", "-t", self.pane, "-l", f"{line}\r")

    def show(self, screen, command=""):
        self.type(json.dumps([screen, command]))

    def wait_for(self, template, expected):
        self.mux.wait_for_format(template, expected, self.pane)

    def becomes(self, state):
        self.wait_for("#{agent_state}", state)

    def kill(self):
        wait_until(lambda: self.mux.format("#{agent_kind}", self.pane))
        self.show("", "kill -9 $PPID")
        self.wait_for("#{agent_kind}#{agent_name}#{agent_conversation}", "")


def hook_line(folder, event, **fields):
    return f"echo {shlex.quote(json.dumps(fields))} | sh {folder}/herdrmux-hook.sh {event}"


def install(mux, kind):
    (mux.home / f".{kind}").mkdir()
    mux("integration", "install", kind)
    assert mux("integration", "status", kind).startswith(f"{kind}: current (v1) (")


def test_the_state_follows_the_live_screen_with_no_client_and_when_scrolled(mux):
    claude = Puppet(mux, "claude", DIALOG)
    claude.becomes("blocked")
    assert "rule: dialog" in mux("agent", "explain", claude.pane)
    for hook in ("blocked", "done"):
        mux("set", "-g", f"@agent-{hook}", "set -gaF @log '#{hook_agent_state} '")
    claude.show("old\n" * 40 + BOX)
    claude.becomes("idle")
    claude.show(WORKING, "tmux wait-for scrolled")
    claude.becomes("working")
    claude.show(DIALOG)
    mux("copy-mode", "-u", "-t", claude.pane, ";", "wait-for", "-S", "scrolled")
    claude.wait_for("#{pane_in_mode} #{agent_state} #{session_agents_blocked}", "1 blocked 1")
    mux("copy-mode", "-q", "-t", claude.pane)
    claude.show(BOX)
    claude.wait_for("#{window_agent_state}: #{@log}", "done: blocked done ")


def test_badges_come_and_go_on_the_status_line(mux):
    claude = Puppet(mux, "claude", DIALOG)
    mux("set", "-g", "window-status-current-format", "themed")
    terminal = mux.terminal("attach")
    terminal.wait_for("themed ! blocked")
    mux("set", "-g", "@agent-badges", "off")
    terminal.wait_until(lambda: "blocked" not in terminal.text)
    mux("set", "-gu", "@agent-badges")
    terminal.wait_for("! blocked")
    claude.kill()
    terminal.wait_until(lambda: "blocked" not in terminal.text)


def test_titles_count_even_if_forbidden_but_not_those_of_an_agent_that_has_gone(mux):
    codex = Puppet(mux, "codex", "›")
    mux("set", "-g", "allow-set-title", "off")
    codex.show("›\x1b]2;[ ! ] Action Required\x07")
    codex.becomes("blocked")
    codex.kill()
    codex.start("codex", "›")
    codex.becomes("idle")


def test_any_program_may_report_its_status(mux):
    program = Puppet(mux, "deploy", "\x1b]7501;state=blocked:app=ship\x1b\\")
    program.wait_for("#{agent_kind} #{agent_state}", "ship blocked")
    program.kill()


def test_one_file_adds_an_agent_and_fixes_a_guess_with_no_restart(mux):
    path = mux.home / ".config/herdrmux/manifests/robot.yaml"
    path.parent.mkdir(parents=True)
    robot = Puppet(mux, "robot", "may I?")
    path.write_text("id: robot")
    mux("reload-agent-manifests")
    robot.wait_for("#{agent_kind} #{agent_state} #{agent_guessed}", "robot idle 1")
    path.write_text("id: robot\nrules: [{id: asks, state: blocked, contains: [may I]}]")
    robot.wait_for("#{agent_state} #{agent_guessed}", "blocked 0")
    path.write_text("id: robot\nrules: [{id: asks, state: blocked, regex: ['(']}]")
    problem = f"{path}: rule asks: bad pattern '(': unclosed group"
    assert problem in mux.run("reload-agent-manifests").stderr
    assert mux.run("manifest", "check", str(path)).stderr == f"{problem}\n"
    assert json.loads(mux("agent", "explain", robot.pane, "--json"))["state"] == "blocked"


def test_a_hook_reports_for_the_pane_that_runs_it_whatever_its_variables_say(mux):
    install(mux, "claude")
    other, claude = Puppet(mux, "claude"), Puppet(mux, "claude")
    line = hook_line(".claude", "SessionStart", session_id="a b;$(c)", source="startup")
    claude.show(BOX, f"export TMUX_PANE={other.pane}; {line}")
    claude.wait_for("#{agent_conversation}", "a b;$(c)")
    line = hook_line(".claude", "SessionStart", session_id="sub", source="resume", agent_id="x")
    claude.show(BOX, f"{line}; echo finished")
    mux.wait_for_text("finished", claude.pane)
    assert mux("list-panes", "-aF#{agent_conversation}").split("\n") == ["", "a b;$(c)"]
    for bad in ("{", "[1]"):
        done = mux.run("report-agent-hook", "claude", "SessionStart", stdin=bad)
        assert done.stderr == "a hook's input must be a JSON object\n"
    claude.kill()


def test_a_daemons_report_goes_only_to_the_one_pane_that_shows_its_prompt(mux):
    install(mux, "codex")
    turn = "› {}\n\n• Working (1s • esc to interrupt)\n\n›"
    panes = [Puppet(mux, "codex", turn.format(text)) for text in ("same", "same", "fix\n  it")]
    for each in panes:
        each.becomes("working")
    for name, prompt, folder in (
        ("twice", "same", mux.home),
        ("right", "fix it", mux.home),
        ("elsewhere", "fix it", "/"),
        ("unseen", "other", mux.home),
    ):
        fields = {"session_id": name, "prompt": prompt, "cwd": str(folder)}
        mux("report-agent-hook", "codex", "UserPromptSubmit", stdin=json.dumps(fields))
    panes[2].wait_for("#{agent_conversation}", "right")
    mux("run-shell", "-d0.5")  # comes after the reports that are still waiting
    assert mux("list-panes", "-aF#{agent_conversation}").split("\n") == ["", "", "right"]
