"""A server with some of everything that an upgrade, a crash or a reboot could lose."""

import json
import shlex
import subprocess

from compat.harness import stand_in_agent, wait_until

HISTORY, FULL_SCREEN, DEAD, SHELL, BUSY_AGENT, ASKING_AGENT = (f"%{n}" for n in range(6))
COUNTING = "other:counter"
QUEUED = "the queued prompt"

_COUNTER = "i=0; while :; do i=$((i+1)); echo $i; sleep 0.2; done"
_CONFIG = """\
set -g default-command 'exec sh'
set -g automatic-rename off
set -g status-right ''
set -g history-limit 9000
set-environment -g PS1 '> '
"""
_SCRIPT = r"""
new -d -s work -n first -x 80 -y 23 "printf '\\033[1;32mgreen\\033[m\\n'; seq 300; cat"
splitw -t work "printf '\\033]2;a title\\007\\033[?1049h\\033[?1003h\\033[2;8r\\033[31mé漢'; cat"
set -gw remain-on-exit on
neww -d -t work: -n dead 'exit 3'
new -d -s other -n 'x y'
neww -d -t other: -n busy
neww -d -t other: -n asking
new -d -t work -s twin
linkw -d -s other:0 -t work:7
selectp -m -t %1
pipe-pane -t %3 'cat > piped'
set -t other status-left '#[fg=red]x'
set -w -t work:0 @mine 'a "b" $c'
set -p -t %0 window-style bg=blue
set -sa terminal-features 'foo*:RGB'
set -g prefix2 C-a
set-hook -g pane-died[4] { set -g @died yes ; display x }
unbind -a -T copy-mode
unbind -a -T copy-mode-vi
unbind -a -T root
bind -r -N 'a note' x { display a ; display b }
unbind '&'
setb -b named 'one'
setb 'two'
setenv -gh SECRET 1
setenv -t work -r GONE
wait-for -L held
"""
LAYOUT = "lsp -aF '#S #{session_group} #I #W #{window_layout} #D #{pane_active}'"
_LISTINGS = (
    LAYOUT,
    "lsp -aF '#D #{pane_pid} #T #{pane_marked} #{pane_dead_status} #{mouse_all_flag} "
    "#{alternate_on} #{scroll_region_upper} #{start_time} #{agent_kind} #{agent_name} "
    "#{agent_state}'",
    *("show -s", "show -g", "show -gw", "show -t other", "show -w -t work:0", "show -p -t %0"),
    *("show-hooks -g", "list-keys", "list-keys -N", "list-buffers"),
    *("showenv -g", "showenv -h -g", "showenv -t work"),
    *("capture-pane -peJ -S - -t %0", "capture-pane -pe -t %1"),
)
# The stand-in, with a child that runs the installed hook for each line written to a pipe.
_AGENT = """\
#!/bin/sh
export HERDR_AGENT=claude
echo "$@" >> ~/starts
pipe=~/hook$TMUX_PANE; rm -f "$pipe"
listen='mkfifo "$0"; while read -r event; do echo "$event" | eval "$1"; done <> "$0"'
sh -c "$listen" "$pipe" {hook} &
until [ -p "$pipe" ]; do sleep 0.05; done  # till then the child too looks like claude
exec {stand_in} "$@"
"""


class Scene:
    def __init__(self, mux):
        self.mux = mux
        self._install_agent()
        (mux.home / ".tmux.conf").write_text(_CONFIG)
        mux("start", ";", "source", "-", stdin=_SCRIPT)
        self.terminal = mux.terminal("attach", "-t", "work")
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        words = "-C", "attach", "-t", "other", "-f", "no-output"
        self.control = subprocess.Popen([*mux.argv, *words], env=mux.env, text=True, **streams)
        self._start_agents()
        mux.wait_for_text("300", HISTORY)
        mux.wait_for_format("#T", "a title", FULL_SCREEN)
        mux.wait_for_format("#{pane_dead_status}", "3", DEAD)
        self.terminal.wait_for("[work]")
        self.ask_control("refresh-client -B 'names::#S'")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.control.kill()
        self.control.wait()

    def _install_agent(self):
        mux = self.mux
        for folder in (".claude", "agents"):
            (mux.home / folder).mkdir()
        mux("integration", "install", "claude")
        settings = json.loads((mux.home / ".claude/settings.json").read_text())
        hook = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
        program = mux.home / "agents/claude"
        stand_in = shlex.join(stand_in_agent.command())
        program.write_text(_AGENT.format(hook=shlex.quote(hook), stand_in=stand_in))
        program.chmod(0o755)
        mux.env["PATH"] = f"{program.parent}:{mux.env['PATH']}"

    def _start_agents(self):
        mux = self.mux
        for pane, prompt, state in (
            (BUSY_AGENT, "work on it", "working"),
            (ASKING_AGENT, "run make", "blocked"),
        ):
            mux("send", "-t", pane, "-l", f"claude '{prompt}'\r")
            mux.wait_for_format("#{agent_state}", state, pane)
        mux("agent", "rename", BUSY_AGENT, "builder")
        self.run_hook("first-conversation", "startup")
        mux("agent", "prompt", "builder", QUEUED, "--queue")

    def start_counter(self):
        self.mux("neww", "-d", "-t", "other:", "-n", "counter", _COUNTER)

    def run_hook(self, conversation, source="clear"):
        """As the agent does, when a conversation starts."""
        event = {"hook_event_name": "SessionStart", "session_id": conversation, "source": source}
        (self.mux.home / f"hook{BUSY_AGENT}").write_text(json.dumps(event) + "\n")
        wait_until(lambda: conversation in self.agent, lambda: self.agent)

    @property
    def agent(self):
        return self.mux("agent", "get", "builder")

    def ask_control(self, command):
        """The lines that the control client gets, up to the end of this command."""
        self.control.stdin.write(f"{command}\ndisplay -p 'that was all'\n")
        self.control.stdin.flush()
        lines = []
        while (line := self.control.stdout.readline()) != "that was all\n":
            assert line, f"the control client has ended: {lines}"
            lines.append(line.rstrip("\n"))
        return lines

    def open_inbox(self, terminal):
        terminal.type("\x02G")
        terminal.wait_for("Do you want to proceed")
        terminal.type("q")
        terminal.wait_until(lambda: "Do you want to proceed" not in terminal.text)

    def listings(self):
        """By command, the lines that it prints."""
        script = "".join(f"{command}\ndisplay -p =====\n" for command in _LISTINGS)
        answers = self.mux("source", "-", stdin=script).split("=====")
        return {
            command: answer.strip().splitlines()
            for command, answer in zip(_LISTINGS, answers, strict=False)
        }
