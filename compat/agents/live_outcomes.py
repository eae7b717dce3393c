"""How real agents' turns end, with no hooks: python -m compat.agents.live_outcomes LIVE [AGENT...]

LIVE is as in compat.agents.live. It prints a row for each agent, with these columns:

    big, same   a long answer and a repetitive one are printed exactly
    trap        an answer that quotes dialogs is ok
    tokens      they equal the mock's
    pair        two in one folder, prompted at once, are each bound to their own conversation
    fail, auth  HTTP 400 and 401 give agent_failed
    interrupt   the outcome is interrupted
    clear       a new conversation is followed
    quota       it is limited, or else working with the reason for its retries
    serve       the turn ends though a shell runs on
    kill        SIGKILL in mid-turn gives agent_not_running
"""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from compat import harness
from compat.agents.live import (
    AGENTS,
    FAILED,
    isolated_server,
    print_row,
    result_of,
    run_cases,
)
from compat.harness import wait_until

CHECKS = (
    *("big", "same", "trap", "tokens", "pair", "fail", "auth"),
    *("interrupt", "clear", "quota", "serve", "kill"),
)
BIG = "\n".join(f"- L{n:03} is a finding in the parser" for n in range(1, 301))
SAME = "\n\n".join(["The same paragraph, once more."] * 60)
TOKENS_A_REPLY = 120
BOUND_TO = "#{agent_conversation}#{agent_transcript}"
TIMEOUT = "--timeout=100s"
# For the others, the mock's `serve` is a command in the foreground.
HAVE_BACKGROUND_SHELLS = ("claude", "codex", "gemini", "qwen")


class Trial:
    def __init__(self, mux, kind):
        self.mux, self.kind = mux, kind
        mux("new", "-d", "-x100", "-y30")
        self.panes = {name: self.start(name) for name in "ab"}

    def start(self, name):
        started = self.mux.json("agent", "start", name, "--kind", self.kind, TIMEOUT)
        return started["agent"]["pane_id"]

    def shown(self, template, name="a"):
        return self.mux.format(template, self.panes[name])

    def ask(self, text, name="a"):
        return self.mux.run("agent", "prompt", name, text, "--wait", "--print", TIMEOUT)

    def expect(self, text, answer, name="a"):
        done = self.ask(text, name)
        assert (done.returncode, done.stdout, done.stderr) == (0, f"{answer}\n", ""), done

    def expect_error(self, done, code, words=""):
        error = json.loads(done.stderr or "{}").get("error", {})
        assert (done.returncode, error.get("code")) == (1, code) and words in error["message"], done

    def big(self):
        self.expect("big", BIG)
        assert self.mux("agent", "read", "a", "--last") == BIG

    def same(self):
        self.expect("same", SAME)

    def trap(self):
        assert "Do you want to proceed?" in (done := self.ask("trap")).stdout, done
        assert self.shown("#{agent_outcome}") == "ok"

    def tokens(self):
        self.mux.wait_for_format("#{agent_tokens}", str(3 * TOKENS_A_REPLY), self.panes["a"])

    def pair(self):
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda name: self.expect(f"say I am {name}", f"I am {name}", name), "ab"))
        assert len({self.shown(BOUND_TO, name) for name in "ab"} - {""}) == 2

    def fail(self):
        self.expect_error(self.ask("fail"), "agent_failed", "The mock refused")

    def auth(self):
        self.expect_error(
            self.ask("auth"), "agent_failed", "401" if self.kind == "copilot" else "not valid"
        )

    def begin_long_turn(self, name):
        log = Path(os.environ["MOCK_LOG"])
        before = log.read_text().count('"start", "reply": "long"')
        self.mux("agent", "prompt", name, "long")
        wait_until(lambda: log.read_text().count('"start", "reply": "long"') > before)
        self.mux.wait_for_format("#{agent_state}", "working", self.panes[name])

    def stop_turn(self, name):
        self.mux("agent", "interrupt", name)
        self.mux.run("agent", "wait", name, "--timeout=20s")
        self.mux("agent", "send-keys", name, "ctrl+u")  # some put the prompt back

    def interrupt(self):
        self.begin_long_turn("a")
        self.stop_turn("a")
        assert self.shown("#{agent_outcome}") == "interrupted"

    def clear(self):
        before = self.shown(BOUND_TO)
        is_new = self.kind in ("opencode", "pi")
        self.mux.run("agent", "prompt", "a", "/new" if is_new else "/clear", "--wait")
        self.expect("say afresh", "afresh")
        assert self.shown(BOUND_TO) not in ("", before)

    def quota(self):
        if self.kind == "copilot":  # it retries for minutes, and neither shows nor records why
            return "-"
        self.mux("agent", "prompt", "a", "quota")
        wait_until(
            lambda: "retrying" in self.shown("#{agent_message}") or self.is_limited(),
            lambda: self.shown("#{agent_state} #{agent_outcome} #{agent_message}"),
        )
        if self.kind in ("claude", "codex", "pi"):  # the others go on for minutes
            done = self.mux.run("agent", "wait", "a", TIMEOUT)
            self.expect_error(done, "agent_limited")
            return "limited"
        self.stop_turn("a")
        return "retries"

    def is_limited(self):
        return self.shown("#{agent_outcome}") == "limited"

    def serve(self):
        if self.kind not in HAVE_BACKGROUND_SHELLS:
            return "-"
        turn = self.mux.json("agent", "prompt", "b", "serve", "--wait", TIMEOUT)
        if turn["agent"]["agent_status"] == "blocked":
            self.mux("agent", "answer", "b", "--approve")
        self.mux("agent", "wait", "b", "--until=idle", TIMEOUT)
        assert self.shown("#{agent_outcome}", "b") == "ok"
        assert "background: shell" in self.mux("agent", "explain", "b")
        return None

    def kill(self):
        self.begin_long_turn("b")
        shell = psutil.Process(int(self.shown("#{pane_pid}", "b")))
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(self.mux.run, "agent", "wait", "b", TIMEOUT)
            os.killpg(shell.children()[0].pid, signal.SIGKILL)
            self.expect_error(waiting.result(), "agent_not_running")
        assert self.shown("#{agent_outcome}", "b") == "exited"


def prepare():
    """Claude Code would retry for minutes, and Gemini takes `same` for a loop."""
    os.environ["CLAUDE_CODE_MAX_RETRIES"] = "2"
    path = Path.home() / ".gemini/settings.json"
    settings = json.loads(path.read_text())
    settings["model"]["disableLoopDetection"] = True
    path.write_text(json.dumps(settings))


def inside(kind):
    prepare()
    harness.PATIENCE = 60  # a command gets twice that
    with isolated_server() as mux:
        trial = Trial(mux, kind)
        results = [result_of(trial, check) for check in CHECKS]
        assert "fault" not in mux.log, mux.log
    print_row(kind, results)
    return FAILED in results


if __name__ == "__main__":
    run_cases(inside, AGENTS, CHECKS)
