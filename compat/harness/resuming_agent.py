"""The recording agent, installed under an agent's own name, with `--resume` and `--fork-session`.

It notes each start in ~/starts, and has these prompts too:

    /exit     end
    recall    answer with the conversation's earlier prompts
    spawn     start a child that its transcript does not tell of
    cron      schedule a wake-up
    limit N   meet a usage limit that lifts in N seconds, as any prompt does with ~/limited

While ~/hold exists it does not come to its prompt. With ~/ask it opens with a dialog.
With ~/slow it shows its prompt box at once, but ignores prompts for its first seconds.
With ~/sticky an interrupt leaves that file's text in the box, and C-u erases one character.
"""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

if __package__:
    from compat.harness import recording_agent, stand_in_agent, wait_until
else:  # the agent itself, which starts much sooner without the rest of the harness
    import recording_agent
    import stand_in_agent

_FOLDER = str(Path(__file__).parent)
_SLOW_SECONDS = 5
_ARGUMENTS = sys.argv[1:]


class ResumingAgent(recording_agent.RecordingAgent):
    def __init__(self):
        super().__init__()
        if "--resume" in _ARGUMENTS:
            named = _ARGUMENTS[_ARGUMENTS.index("--resume") + 1]
            if "--fork-session" in _ARGUMENTS:
                self._path(self.id).write_text(
                    self._path(named).read_text().replace(named, self.id)
                )
            else:
                self.id = named
                record = json.dumps({"sessionId": named})
                (self.folder / f"sessions/{os.getpid()}.json").write_text(record)
        if (Path.home() / "ask").exists():
            self.asking, self.asked_at = ["trust"], 0
        if (Path.home() / "slow").exists():
            self.said = ["Opening"]
            threading.Timer(_SLOW_SECONDS, lambda: (self.said.clear(), self.draw())).start()

    def _path(self, conversation):
        return self.folder / f"projects/here/{conversation}.jsonl"

    def interrupt(self):
        super().interrupt()
        if (sticky := Path.home() / "sticky").exists():
            self.draft = sticky.read_text()

    def press(self, key):
        super().press("\x7f" if key == "\x15" and (Path.home() / "sticky").exists() else key)

    def prompt(self, text):
        verb, _, rest = text.partition(" ")
        if self.said == ["Opening"]:
            return None
        if verb == "/exit":
            os.write(1, b"\x1b[?1049l\x1b[?2004l")
            subprocess.run(["stty", "sane"], check=False)
            sys.exit()
        if verb == "recall":
            records = map(json.loads, self._path(self.id).read_text().splitlines())
            said = (each["message"]["content"] for each in records if each["type"] == "user")
            self.record("user", {"content": text})
            return self.reply("; ".join(said))
        if verb == "cron":
            self.record("user", {"content": text})
            return self.leave_running(humanSchedule="hourly", recurring=True, id="cron")
        if verb == "limit" or (Path.home() / "limited").exists():
            self.record("user", {"content": text})
            lifts = {"resetsAt": time.time() + (float(rest) if verb == "limit" else 1)}
            return self.reply("429", isApiErrorMessage=True, error="rate_limit", quotaLimits=lifts)
        if verb == "spawn":
            subprocess.Popen(["sleep", "500"])
            text = "say spawned"
        return super().prompt(text)


def main():
    start = {"pid": os.getpid(), "cwd": os.getcwd(), "argv": sys.argv, "env": dict(os.environ)}
    with (Path.home() / "starts").open("a") as log:
        print(json.dumps(start), file=log)
    while (Path.home() / "hold").exists():
        time.sleep(0.05)
    del sys.argv[1:]
    stand_in_agent.Agent = ResumingAgent
    stand_in_agent.main()


class Agents:
    """Make it before the server starts."""

    def __init__(self, mux):
        self.mux = mux
        mux.env["PATH"] = f"{self.install('bin').parent}:{mux.env['PATH']}"
        (mux.home / ".tmux.conf").write_text("set -g default-command 'exec sh'\n")

    def install(self, folder):
        (path := self.mux.home / folder / "claude").parent.mkdir()
        lines = f"import sys; sys.path.insert(0, {_FOLDER!r})", "import resuming_agent as agent"
        path.write_text("\n".join((f"#!{sys.executable} -I", *lines, "agent.main()\n")))
        path.chmod(0o755)
        return path

    def start(self, name, line="claude", talks=True):
        """Typed at a new session's shell."""
        mux = self.mux
        pane = mux("new", "-dPF#D", "-s", name, "-x100", "-y30", "-c", str(mux.home))
        mux("send", "-t", pane, "-l", f"{line}\r")
        return self.adopt(name, pane, talks)

    def adopt(self, name, pane, talks=True):
        self.mux.wait_for_text("? for shortcuts", pane)
        self.mux.wait_for_format("#{agent_state}", "idle", pane)
        self.mux("agent", "rename", pane, name)
        if talks:
            self.ask(name, f"say I am {name}")
        return pane

    def ask(self, name, text):
        return self.mux("agent", "prompt", name, text, "--wait", "--print")

    def pane(self, name):
        return self.mux.format("#D", f"{name}:")

    def starts(self, count=0):
        path = self.mux.home / "starts"
        wait_until(lambda: path.exists() and path.read_text().count("\n") >= count)
        return list(map(json.loads, path.read_text().splitlines()))

    def forget_starts(self):
        (self.mux.home / "starts").write_text("")
