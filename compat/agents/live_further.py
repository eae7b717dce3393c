"""Drive the further agents: python -m compat.agents.live_further LIVE FOLDER [AGENT[:hook]...]

LIVE is as in compat.agents.live, and FOLDER is where compat.agents.further_agents has
installed them. Each is started, prompted, answered, interrupted and stopped with `herdrmux agent`.
With `:hook` its hook is installed first, and it is resumed at the end.
"""

import os
import subprocess
from pathlib import Path

from compat.agents.detection import bundled_library
from compat.agents.further_agents import KINDS, set_up
from compat.agents.live import (
    isolated_server,
    keep_opencode_offline,
    run_cases,
)
from compat.agents.model_adapter import heard
from compat.harness import wait_until
from herdrmux.agents.resuming.resume import resume_line

ARGUMENTS = {"cline": ["--auto-approve", "false"]}
# What declines a dialog at the first start, or else accepts it.
FIRST_ANSWERS = {"cline": "--deny"}
TIMEOUT = "--timeout=240s"


class Trial:
    def __init__(self, mux, kind):
        self.mux, self.kind = mux, kind

    def agent(self, verb, *words):
        """Its error, if any. An agent may take longer than the harness would wait."""
        command = [*self.mux.argv, "agent", verb, "a", *words]
        done = subprocess.run(command, env=self.mux.env, capture_output=True, text=True)
        return done.stderr if done.returncode else ""

    def must(self, verb, *words):
        assert not (error := self.agent(verb, *words)), (verb, words, error)

    def screen(self):
        return self.mux("capture-pane", "-p")

    def state(self):
        return self.mux.format("#{agent_state}").replace("done", "idle")

    def reach(self, state):
        wait_until(lambda: self.state() == state, self.state, timeout=90)

    def turn(self, text, state):
        self.must("prompt", text, "--wait", TIMEOUT)
        assert self.state() == state, (text, self.state())

    def expect_outcome(self, outcome):
        if bundled_library().find(self.kind).transcripts:
            self.mux.wait_for_format("#{agent_outcome}", outcome)
            if outcome == "ok":
                assert "Other tools show" in self.mux("agent", "read", "a", "--last")

    def start(self, words):
        self.mux("new-window", "-k", "-t", ":0")
        wait_until(lambda: self.screen().strip())
        if error := self.agent("start", "--pane", self.mux.format("#D"), TIMEOUT, "--", *words):
            assert self.state() == "blocked", error
            self.must("answer", FIRST_ANSWERS.get(self.kind, "--approve"))
        self.reach("idle")

    def prompts(self):
        self.turn("slow", "idle")
        assert "Part 6" in self.screen(), "the wait ended before the reply"
        self.turn("trap", "idle")
        self.expect_outcome("ok")
        self.agent("prompt", "fail", "--wait", TIMEOUT)
        self.reach("idle")
        self.expect_outcome("failed")
        assert "refused" in self.screen()

    def approvals(self):
        Path("one").touch()
        self.turn("run rm -rf one", "blocked")
        self.must("answer", "--approve")
        self.reach("idle")
        assert not Path("one").exists(), "the approved command did not run"
        for refusal in (["--deny"], ["--", "say no, do not run that"]):
            self.turn("run rm -rf README.md", "blocked")
            self.must("answer", *refusal)
            self.reach("idle")
            assert Path("README.md").exists(), "the refused command ran"

    def ask(self):
        self.must("prompt", "ask", "--queue", "--wait", TIMEOUT)
        if self.kind == "mastracode":  # it asks whether it may ask
            self.must("answer", "--approve")
            wait_until(lambda: "Enter to select" in self.screen(), timeout=30)

    def questions(self):
        self.ask()
        self.must("answer", "--option", "2")
        if self.kind == "kimi":  # it shows the answers once more
            wait_until(lambda: "Ready to submit" in self.screen(), timeout=30)
            self.must("answer", "--approve")
        self.reach("idle")
        assert any("Blue" in each and '"tool"' in each for each in heard), heard[-2:]
        self.ask()
        self.must("answer", "--", "say mauve")
        wait_until(lambda: "mauve" in "".join(heard), timeout=30)
        self.reach("idle")

    def interrupt(self):
        self.must("prompt", "think", "--queue")
        self.reach("working")
        for _ in ("working", "idle"):
            self.must("interrupt")
            self.reach("idle")

    def run(self, is_hooked):
        manifest, arguments = bundled_library().find(self.kind), ARGUMENTS.get(self.kind, [])
        if is_hooked:
            self.mux("integration", "install", self.kind)
        self.start([self.kind, *arguments])
        for step in (self.prompts, self.approvals, self.questions, self.interrupt):
            step()
        self.turn("say remember-this", "idle")
        conversation = self.mux.format("#{agent_conversation}") or None
        assert conversation or not (is_hooked and manifest.resuming.conversation), "no report"
        self.must("stop")
        if line := resume_line(manifest, conversation, arguments):
            self.start(line)
            wait_until(lambda: "remember-this" in self.screen(), timeout=60)
        return f"ok; resumed with: {' '.join(line) or 'nothing'}"


def inside(name, folder):
    kind, _, hook = name.partition(":")
    set_up(folder, kind)
    if kind == "kilo":
        keep_opencode_offline(".config/kilo", "@kilocode/plugin")
    with isolated_server() as mux:
        mux("new", "-d", "-x100", "-y40")
        print(f"{name}: {Trial(mux, kind).run(bool(hook))}")


if __name__ == "__main__":
    hooked = [f"{kind}:hook" for kind in KINDS if bundled_library().find(kind).hook]
    run_cases(inside, (*KINDS, *hooked), options={"folder": {"type": os.path.abspath}})
