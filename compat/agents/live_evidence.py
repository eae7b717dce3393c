"""Less common turns of real agents: python -m compat.agents.live_evidence LIVE [AGENT...]

LIVE is as in compat.agents.live. No hook is installed. The checks:

    suspend    Ctrl+Z shows as suspended, and `fg` brings it back
    herdr      under that name a failed turn has status 0, and its outcome in the reply
    command    the turn of a slash command that fails does not get the last turn's answer
    subagents  it works while one runs, in the foreground or not, also through an upgrade
    resume     `/resume` is followed back to an earlier conversation
    arguments  it is tied to the conversation that its arguments name, before any prompt
    skill      each of two agents finds its own pane from a login shell with another PATH
    held       a queued prompt is not sent while it is limited
"""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compat import harness
from compat.agents import live_outcomes
from compat.agents.live import (
    FAILED,
    isolated_server,
    result_of,
    run_cases,
)
from compat.agents.live_outcomes import TIMEOUT
from compat.harness import HERDRMUX, wait_until

CHECKS = {
    "claude": ("suspend", "herdr", "command", "resume", "subagents"),
    "codex": ("skill", "suspend", "resume", "arguments", "held"),
    "pi": ("suspend", "arguments"),
}
RESUMING = {"codex": "resume", "pi": "--session"}


class Trial(live_outcomes.Trial):
    def reach(self, template, value):
        self.mux.wait_for_format(template, value, self.panes["a"])

    def suspend(self):
        self.mux("send-keys", "-t", self.panes["a"], "C-z")
        self.reach("#{agent_name} #{agent_suspended}", "a 1")
        self.mux("send-keys", "-t", self.panes["a"], "fg", "C-j")
        self.reach("#{agent_suspended} #{agent_state}", "0 idle")
        self.expect("say back", "back")

    def herdr(self):
        (link := Path.home() / "herdr").symlink_to(HERDRMUX)
        environment = self.mux.env | {"HERDR_SOCKET_PATH": f"{self.mux.socket}.api"}
        for words in (("prompt", "a", "fail", "--wait"), ("wait", "a")):
            printed = subprocess.check_output([link, "agent", *words, TIMEOUT], env=environment)
            assert json.loads(printed)["result"]["agent"]["outcome"] == "failed", printed

    def command(self):
        self.expect("say earlier", "earlier")
        self.expect_error(self.ask("/refused"), "agent_failed")
        assert self.mux.run("agent", "read", "a", "--last").stdout == ""

    def subagents(self):
        assert self.ask("delegate").returncode == 0
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(self.mux.json, "agent", "prompt", "a", "dispatch", "--wait")
            wait_until(lambda: "background: subagent" in self.mux("agent", "explain", "a"))
            self.expect_error(self.mux.run("agent", "wait", "a", "--timeout=15s"), "timeout")
            self.mux("upgrade")
            assert waiting.result()["agent"]["outcome"] == "ok"
        assert "background: subagent" not in self.mux("agent", "explain", "a")

    def resume(self):
        self.expect("say first", "first")
        first = self.shown("#{agent_conversation}")
        self.clear()
        self.mux.run("agent", "prompt", "a", f"/resume {first}", "--wait")
        self.expect("say once more", "once more")
        assert self.shown("#{agent_conversation}") == first

    def arguments(self):
        conversation, path = self.shown("#{agent_conversation} #{agent_transcript}").split()
        self.mux("agent", "stop", "a")
        words = self.kind, RESUMING[self.kind], conversation
        self.mux("agent", "start", "a", "--pane", self.panes["a"], TIMEOUT, "--", *words)
        self.reach("#{agent_transcript}", path)
        self.expect("say resumed", "resumed")

    def skill(self):
        for name, pane in self.panes.items():
            Path("own.sh").write_text(f'PATH=/bin; "$HERDR_BIN_PATH" pane current >{name}.out 2>&1')
            self.mux("agent", "prompt", name, "run bash -l own.sh", "--wait", TIMEOUT)
            if self.shown("#{agent_state}", name) == "blocked":
                self.mux("agent", "answer", name, "--approve")
            self.mux("agent", "wait", name, "--until=idle", TIMEOUT)
            assert f'"{pane}"' in (printed := Path(f"{name}.out").read_text()), printed

    def held(self):
        self.expect_error(self.ask("quota"), "agent_limited")
        late = self.mux.run("agent", "prompt", "a", "say hi", "--queue", "--wait", "--timeout=8s")
        self.expect_error(late, "timeout", "still held")
        assert "usage limit" in self.mux.json("agent", "queue", "a")["prompts"][0]["reason"]


def inside(kind):
    (commands := Path.home() / ".claude/commands").mkdir(parents=True, exist_ok=True)
    (commands / "refused.md").write_text("fail")
    harness.PATIENCE = 60
    with isolated_server() as mux:
        trial, results = Trial(mux, kind), []
        for check in CHECKS[kind]:
            results.append(result_of(trial, check))
            print(kind, check, results[-1], flush=True)
    return FAILED in results


if __name__ == "__main__":
    run_cases(inside, list(CHECKS))
