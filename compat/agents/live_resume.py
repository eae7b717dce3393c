"""Real agents come back, with no hooks: python -m compat.agents.live_resume LIVE [AGENT...]

LIVE is as in compat.agents.live. Two of a kind run in one folder, and one of them is denied
its shell tool. After each step they must answer in their own conversation, and offer the model the
same tools as at first. It prints a row for each agent, with these columns:

    start       both are bound to a conversation, and their tools differ
    power cut   every process is killed, and the snapshot is restored
    restart     `agent restart`
    sleep       `agent sleep`, then a prompt: the pane's resident memory in MB, before and asleep
    typed       keys wake it, and become its next prompt
    fork        the copy has the past and the tools, in a conversation of its own
"""

from contextlib import suppress

import psutil

from compat import harness
from compat.agents.live import (
    AGENTS,
    FAILED,
    isolated_server,
    keep_opencode_offline,
    mock_log,
    print_row,
    result_of,
    run_cases,
)
from compat.harness import wait_until
from compat.harness.lifecycle import cut_power, wait_for_snapshot

CHECKS = ("start", "power_cut", "restart", "sleep", "typed", "fork")
RESTRICTED = {
    "claude": ["claude", "--disallowedTools", "Edit", "Bash"],
    "codex": ["codex", "--no-daemon", "--disable", "shell_tool"],
    "gemini": ["gemini", "--approval-mode", "plan"],
    "opencode": ["env", 'OPENCODE_PERMISSION={"bash":"deny"}', "opencode"],
    "pi": ["pi", "--exclude-tools", "bash"],
    "qwen": ["qwen", "--exclude-tools", "edit", "run_shell_command"],
    "copilot": ["copilot", "--excluded-tools", "edit", "bash"],
}
TIMEOUT = "--timeout=120s"


def started_in_panes(mux):
    """With those that have left their parent, as the daemons of Codex do."""
    ours, found = mux.format("#{socket_path}") + ",", psutil.process_iter(["environ"])
    return [each for each in found if (each.info["environ"] or {}).get("TMUX", "").startswith(ours)]


class Trial:
    def __init__(self, mux, kind):
        self.mux, self.kind, self.count = mux, kind, 0
        self.tools, self.conversations = {}, {}

    def start(self):
        mux, kind = self.mux, self.kind
        mux("new", "-d", "-x100", "-y40")
        for name, words in (("a", RESTRICTED[kind]), ("b", [kind])):
            mux("agent", "start", name, TIMEOUT, "--", *words)
            # At once, because a second Gemini deletes the first's transcript while it is unused.
            self.tools[name] = self.ask(name, f"I am agent {name}")
        self.conversations = {name: self.shown(name, "#{agent_conversation}") for name in "ab"}
        assert self.tools["b"] - self.tools["a"], self.tools
        assert len(set(self.conversations.values()) - {""}) == 2, self.conversations

    def pane(self, name):
        return self.mux.json("agent", "get", name)["agent"]["pane_id"]

    def shown(self, name, template):
        return self.mux.format(template, self.pane(name))

    def fresh_words(self):
        self.count += 1
        return f"answer number {self.count}."

    def ask(self, name, words):
        """The tools that it offered the model."""
        answer = self.mux("agent", "prompt", name, f"say {words}", "--wait", "--print", TIMEOUT)
        assert answer == words, answer
        return self.tools_for(words)

    def tools_for(self, words):
        asked = (each for each in mock_log() if words in str(each.get("prompt")))
        return {tool for each in asked for tool in each["tools"]}

    def check_same(self, name, words):
        assert self.tools_for(words) == self.tools[name], self.tools_for(words) ^ self.tools[name]
        assert self.shown(name, "#{agent_conversation}") == self.conversations[name]

    def goes_on(self, name):
        """Its answer was printed from its transcript, so that is the one that it writes."""
        self.ask(name, words := self.fresh_words())
        self.check_same(name, words)

    def memory(self, name):
        shell = psutil.Process(int(self.shown(name, "#{pane_pid}")))
        return sum(each.memory_info().rss for each in shell.children(recursive=True)) >> 20

    def power_cut(self):
        wanted = self.conversations.values()
        wait_for_snapshot(self.mux, lambda panes: all(each in str(panes) for each in wanted))
        programs = started_in_panes(self.mux)
        cut_power(self.mux)
        for process in programs:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.mux("restore")
        for name in "ab":
            self.goes_on(name)

    def restart(self):
        self.mux("agent", "restart", "b")
        self.goes_on("b")

    def sleep(self):
        before = self.memory("a")
        self.mux("agent", "sleep", "a")
        asleep = self.memory("a")
        self.goes_on("a")
        assert asleep < before / 4, (before, asleep)
        return f"ok {before}>{asleep}"

    def typed(self):
        self.mux("agent", "sleep", "b")
        self.mux("send", "-t", self.pane("b"), f"say {(words := self.fresh_words())}", "Enter")
        wait_until(lambda: self.tools_for(words), timeout=harness.PATIENCE)
        self.mux("agent", "wait", "b", TIMEOUT)
        wait_until(lambda: words in self.mux.run("agent", "read", "b", "--last").stdout)
        self.check_same("b", words)
        self.mux("agent", "stop", "b")

    def fork(self):
        forked = self.mux.run("agent", "fork", "a", "c")
        if "agent_cannot_fork" in forked.stderr:
            return "-"
        assert forked.returncode == 0, forked.stderr
        assert self.ask("c", self.fresh_words()) == self.tools["a"]
        assert self.shown("c", "#{agent_conversation}") not in ("", *self.conversations.values())
        self.mux.wait_for_text("I am agent a", self.pane("c"))
        return None


def inside(kind):
    if kind == "opencode":
        keep_opencode_offline()
    harness.PATIENCE = 90  # a command gets twice that
    with isolated_server() as mux:
        trial = Trial(mux, kind)
        results = [result_of(trial, "start")]
        results += [result_of(trial, each) if results[0] == "ok" else "-" for each in CHECKS[1:]]
    print_row(kind, results)
    return FAILED in results


if __name__ == "__main__":
    run_cases(inside, AGENTS, CHECKS)
