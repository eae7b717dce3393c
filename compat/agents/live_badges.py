"""Watch real agents' badges: python -m compat.agents.live_badges LIVE [AGENT...]

LIVE is as in compat.agents.live. Each agent has a turn, an approval, a question, a refusal and an
interrupt, in a real client, with answers given from the inbox. It is then resumed by the id that
its hook reported. A delay runs from the model's log entry, or from the key, to the badge on the
client's terminal, so it includes the agent's own.
"""

import json
import os
import re
import shlex
import time
from pathlib import Path

from compat.agents.detection import bundled_library
from compat.agents.live import (
    AGENTS,
    give_pi_dialogs,
    isolated_server,
    keep_opencode_offline,
    run_cases,
)
from compat.harness import wait_until
from herdrmux.agents.answers import read_draft, read_question
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.resuming.resume import resume_line

MOST_SECONDS = 1.0
_BADGE = re.compile(r"[!✓●○] (blocked|done|working|idle)")


class Trial:
    def __init__(self, mux, kind):
        self.mux, self.manifest = mux, bundled_library().find(kind)
        self.log = open(os.environ["MOCK_LOG"])  # noqa: SIM115
        self.terminal = mux.terminal("new-session", "sh", columns=100, rows=32)  # not a login shell
        self.shown, self.events, self.delays = [("", 0)], [], {}

    def poll(self):
        badge = _BADGE.search(self.terminal.lines[-1])
        if (state := badge[1] if badge else "") != self.shown[-1][0]:
            self.shown.append((state, time.time()))
        for entry in map(json.loads, iter(self.log.readline, "")):
            if entry["reply"] not in ("side", "other"):
                self.events.append((entry["event"], entry["time"]))

    def until(self, condition):
        return wait_until(lambda: self.poll() or condition(), lambda: self.terminal.text, 60)

    def pause(self, seconds):
        end = time.time() + seconds
        self.until(lambda: time.time() > end)

    def logged(self, event):
        """When the model next logs it."""
        self.until(lambda: event in dict(self.events))
        at = next(n for n, (name, _) in enumerate(self.events) if name == event)
        when, self.events = self.events[at][1], self.events[at + 1 :]
        return when

    def expect(self, step, state, since):
        """The badge's next change must be to that state."""
        self.until(lambda: len(self.shown) > 1)
        del self.shown[0]
        if self.shown[0][0] != state:
            raise AssertionError(f"{step}: {self.shown[0][0]}, not {state}\n{self.terminal.text}")
        self.delays[step] = max(self.shown[0][1] - since, 0)

    def settle(self):
        """Wherever the agent goes next, it ends up idle."""
        self.until(lambda: self.shown[-1][0] == "idle" and time.time() - self.shown[-1][1] > 3)
        self.shown, self.events = self.shown[-1:], []

    def keys(self, names):
        for at, name in enumerate(names):
            self.pause(0.15 * bool(at))
            self.mux("send-keys", name)
        return time.time()

    def draft(self):
        return read_draft(self.manifest, self.terminal.screen)

    def prompt(self, text):
        self.terminal.type(f"\x1b[200~{text}\x1b[201~")
        self.until(lambda: self.draft() == text)
        self.pause(1)
        self.keys(["Enter"])
        return self.logged("start")

    def number_of(self, label):
        self.until(lambda: self.shown[-1][0] == "blocked")
        self.pause(1)
        question = read_question(self.manifest, Evidence.of_text(self.mux("capture-pane", "-p")))
        return str([option.label.startswith(label) for option in question.options].index(True) + 1)

    def answer(self, key):
        """From the inbox. Returns when the key was pressed."""
        self.until(lambda: self.shown[-1][0] == "blocked")
        self.terminal.type("\x02G")
        self.until(lambda: "n deny" in self.terminal.text)
        self.pause(1.5)
        self.terminal.type(key)
        pressed = time.time()
        self.until(lambda: "Sent to" in self.terminal.text)
        self.terminal.type("q")
        return pressed

    def start(self, words):
        self.until(lambda: re.search("^[$#]", self.terminal.text))
        self.terminal.type(f"{shlex.join(words)}\r")
        self.until(lambda: self.shown[-1][0] and self.mux.format("#{agent_guessed}") == "0")
        if words == ["codex"]:  # it asks once whether to trust the hook
            self.answer(self.number_of("Trust"))
        self.settle()

    def resume(self):
        """In a new pane, while a daemon may still hold the variables of the old one."""
        conversation = self.until(lambda: self.mux.format("#{agent_conversation}"))
        self.mux("new-window", "-k", "-t", ":0", "sh")
        self.until(lambda: not self.shown[-1][0])
        self.start(resume_line(self.manifest, conversation, ()))
        self.until(lambda: re.search("Part|README", self.terminal.text))  # some load it late
        self.prompt("say again")
        self.until(lambda: self.mux.format("#{agent_conversation}") == conversation)

    def run(self):
        kind = self.manifest.id
        command = "run rm -rf build && sleep 3" if kind == "pi" else "tool"
        self.start([kind])

        self.expect("turn", "working", self.prompt("slow"))
        self.expect("end", "idle", self.logged("end"))
        self.settle()

        self.prompt(command)
        asked = self.logged("end")
        self.until(lambda: self.shown[-1][0] == "blocked")
        self.shown = self.shown[-2:]
        self.expect("approval", "blocked", asked)
        self.expect("approved", "working", self.answer("y"))
        self.settle()

        self.prompt("ask")
        self.answer(self.number_of("Blue"))
        self.settle()
        assert re.search("Blue|All done", self.terminal.text), self.terminal.text

        self.prompt("run rm -rf README.md")
        self.answer("n")
        self.settle()
        assert Path(self.mux.home, "README.md").exists(), "the refused command ran"

        self.expect("long turn", "working", self.prompt("long"))
        self.pause(2)
        self.expect("interrupt", "idle", self.keys(self.manifest.answering.interrupt))
        self.settle()
        self.resume()


def inside(kind):
    if kind == "opencode":
        keep_opencode_offline()
    if kind == "pi":
        give_pi_dialogs()
    with isolated_server() as mux:
        mux("integration", "install", kind)
        trial = Trial(mux, kind)
        trial.run()
    is_late = max(trial.delays.values()) > MOST_SECONDS
    delays = ", ".join(f"{step} {seconds:.2f}" for step, seconds in trial.delays.items())
    print(f"{kind}: {'LATE' if is_late else 'ok'}; seconds: {delays}")
    return is_late


if __name__ == "__main__":
    run_cases(inside, AGENTS)
