"""Type at real agents: python -m compat.agents.live_typing LIVE [-n STARTS] [-j JOBS] [AGENT...]

LIVE is as in compat.agents.live, and takes `--untrusted`. No hook is installed. The checks:

    first      the prompt of `start --prompt` is sent once the trust dialog has been answered
    refusals   text and refusals at an approval never approve, and the text is the next prompt
    own words  text at a question is its answer, or the next prompt if no option takes text
    long       prompts that the agent folds or scrolls arrive
    interrupt  a turn ends, and the next prompt is taken
    stop       the agent ends, and its shell works
    starts     in a new folder, a prompt that follows a start at once never answers the trust dialog
"""

import re
import subprocess
import tempfile
import time
from pathlib import Path

from compat.agents.live import (
    AGENTS,
    FAILED,
    give_pi_dialogs,
    isolated_server,
    mock_log,
    print_row,
    result_of,
    run_cases,
)
from compat.harness import wait_until
from herdrmux.agents.choices import is_write_in
from herdrmux.cli.herdr.connection import ApiClient, connect_to
from herdrmux.errors import CodedError

CHECKS = ("first", "refusals", "own_words", "long", "interrupt", "stop", "starts")
REFUSALS = ("no, do not run that", "yes, but not now", "1 more thing first")
PATIENCE = 120
# How long a wrongly pressed key is given to show its effect.
_EFFECT_SECONDS = 1.0


def turns():
    return sum(each["event"] == "start" and each["reply"] != "side" for each in mock_log())


class Trial:
    def __init__(self, mux, kind, count):
        self.mux, self.kind, self.count = mux, kind, count
        self.asks_trust = kind != "opencode"
        self.pane = self.folder = None

    def until(self, condition):
        return wait_until(lambda: condition() or time.sleep(0.1), self.screen, PATIENCE)

    def screen(self):
        return self.mux.api("pane.read", pane_id=self.pane, source="visible")["read"]["text"]

    def call(self, method, **params):
        path = f"{self.mux.socket}.api"
        api = ApiClient(path, lambda: connect_to(path))
        return api.exchange(f"agent.{method}", {"target": self.pane, **params}, PATIENCE)

    def state(self):
        pane = self.mux.api("pane.get", pane_id=self.pane)["pane"]
        return pane["agent_status"] if "agent" in pane else ""

    def settle(self):
        self.until(lambda: self.state() in ("idle", "done"))

    def new_pane(self):
        self.folder = Path(tempfile.mkdtemp())
        subprocess.run(["git", "init", "-q", self.folder], check=True)
        if self.kind == "pi":  # it asks only about a folder that has settings
            (self.folder / ".pi").mkdir()
            (self.folder / ".pi/settings.json").write_text("{}")
        self.pane = self.mux("neww", "-dPF#D", "-c", str(self.folder))
        self.until(lambda: self.screen().strip())

    def start(self, *flags):
        words = ["agent", "start", "a", "--pane", self.pane, f"--timeout={PATIENCE}s", *flags]
        argv = [*self.mux.argv, *words, "--", self.kind]  # the harness would not wait so long
        return subprocess.run(argv, env=self.mux.env, capture_output=True, text=True)

    def prompt(self, text):
        """Its error's code, if it has one."""
        try:
            self.call("prompt", text=text)
        except CodedError as error:
            return error.code
        return None

    def say(self, text, expected):
        assert (code := self.prompt(f"say {text}")) is None, code
        self.until(lambda: expected in self.screen())
        self.settle()

    def starts(self):
        """Every other one is typed at the shell, and prompted as soon as its process is seen."""
        for number in range(self.count):
            self.new_pane()
            before = turns()
            if number % 2:
                self.mux("send-keys", "-t", self.pane, self.kind, "Enter")
                self.until(self.state)
            else:
                error = self.start().stderr
                assert "agent_not_ready" in error if self.asks_trust else not error, error
            assert bool(code := self.prompt("hello")) == self.asks_trust, code
            if self.asks_trust:
                self.until(lambda: self.state() == "blocked")
                time.sleep(_EFFECT_SECONDS)
                assert "trust" in " ".join(self.call("question")["lines"]).lower()
                assert turns() == before
            else:
                self.until(lambda before=before: turns() > before)
            self.mux("kill-pane", "-t", self.pane)
        return f"{self.count}/{self.count}"

    def first(self):
        self.new_pane()
        started = self.start("--prompt", r"say first\nprompt")
        if self.asks_trust:
            assert "agent_not_ready" in started.stderr, started
            assert [each["status"] for each in self.call("queue")["prompts"]] == ["held"]
            self.call("answer", decision="approve")
        self.until(lambda: self.screen().count("first") > 1 and not self.call("queue")["prompts"])
        self.settle()

    def ask(self, text):
        assert (code := self.prompt(text)) is None, code
        self.until(lambda: self.state() == "blocked")

    def has_reply_to(self, text):
        return re.search("All done|Hello from|I will run", self.screen().partition(text)[2])

    def refusals(self):
        (kept := self.folder / "kept").touch()
        for text in (*REFUSALS, None):
            self.ask("run rm -rf kept")
            self.call("answer", **({"text": text} if text else {"decision": "deny"}))
            if text:
                self.until(lambda text=text: self.has_reply_to(text))
            if self.until(lambda: self.state() != "working" and self.state()) == "blocked":
                self.call("answer", decision="deny")  # the model has tried once more
            self.settle()
            assert kept.exists(), f"{text} approved"
        self.ask("run rm -rf kept")
        self.call("answer", decision="approve")
        self.until(lambda: not kept.exists())
        self.settle()
        return f"{len(REFUSALS) + 1}/{len(REFUSALS) + 1}"

    def own_words(self):
        self.ask("ask")
        has_field = any(map(is_write_in, self.call("question")["options"]))
        self.call("answer", text="a shade of mauve")
        self.until(lambda: self.has_reply_to("a shade of mauve"))
        self.settle()
        # The first reply only: Qwen may suggest "Hello from the mock" as the next prompt.
        assert not has_field or self.has_reply_to("a shade of mauve")[0] == "All done"
        return "ok" if has_field else "as prompt"

    def long(self):
        lines = "".join(f"\nline {n}" for n in range(60))
        words = " ".join(f"w{n * n}" for n in range(400))
        for text in (lines, words[:700], words):
            before = turns()
            assert (code := self.prompt(f"hello {text}")) is None, code
            self.until(lambda before=before: turns() > before)
            self.settle()

    def interrupt(self):
        for text in ("think", "long"):
            before = turns()
            assert (code := self.prompt(text)) is None, code
            self.until(lambda before=before: turns() > before)
            assert self.call("interrupt")["agent"]["agent_status"] in ("idle", "done")
        self.say(r"taken\nagain", " again")

    def stop(self):
        assert self.prompt("long") is None
        self.call("stop")
        assert self.state() == ""
        self.mux("send-keys", "-t", self.pane, "echo $((6 * 7))=shell", "Enter")
        self.until(lambda: "42=shell" in self.screen())


def inside(kind, count):
    if kind == "pi":
        give_pi_dialogs()
    results = dict.fromkeys(CHECKS, "not run")
    with isolated_server() as mux:
        mux("new", "-d", "-x100", "-y32")
        trial = Trial(mux, kind, count)
        for check in CHECKS:
            if FAILED in results.values() and check != "starts":
                continue  # the others share one agent
            results[check] = result_of(trial, check)
            if results[check] == FAILED:
                mux("kill-pane", "-t", trial.pane)
    print_row(kind, results.values())
    return FAILED in results.values()


if __name__ == "__main__":
    starts = {"dest": "count", "type": int, "default": 20, "metavar": "STARTS"}
    run_cases(inside, AGENTS, CHECKS, ["--untrusted"], {"-n": starts})
