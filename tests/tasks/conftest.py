import pytest

from compat.harness import stand_in_agent, wait_until
from compat.harness.repository import Checkout
from herdrmux.errors import CodedError

LINES = "".join(f"line {number}\n" for number in range(1, 21))


class Shop:
    """A server, and a repository to make tasks in."""

    def __init__(self, mux):
        stand_in_agent.install(mux, log=mux.home / "typed")
        self.mux, self.main = mux, Checkout.make(mux, "shop", {"a.txt": LINES, "b.txt": LINES})
        mux("new-session", "-d", "-s", "home", "-c", str(self.main.path))

    def __call__(self, verb, name=None, **params):
        return self.mux.api(f"task.{verb}", cwd=str(self.main.path), name=name, **params)

    def refusal(self, verb, name=None, **params):
        with pytest.raises(CodedError) as raised:
            self(verb, name, **params)
        return raised.value

    def new(self, name, **params):
        return Checkout(self.mux, self("new", name, **params)["tasks"][0]["path"])

    def listed(self):
        return {each["name"]: each for each in self("list")["tasks"]}

    def settings(self, text):
        self.main.commit({".herdrmux/tasks.yaml": text})
        self("approve", digest=self("settings")["digest"])

    def report(self, name, state):
        """As an agent in the task's first pane would."""
        pane = self.mux.format("#{pane_id}", f"{name}:")
        self.mux.api("pane.report_agent", pane_id=pane, source="t", agent="robot", state=state)

    def hook(self, name, script):
        self.main.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"})
        (self.main.path / ".git/hooks" / name).chmod(0o755)

    @property
    def typed(self):
        log = self.mux.home / "typed"
        return log.read_bytes().decode() if log.exists() else ""

    def wait_for_prompt(self, text):
        wait_until(lambda: "\r" in self.typed.partition(text)[2][-1:], lambda: self.typed)

    @staticmethod
    def edited(number, text):
        return LINES.replace(f"line {number}\n", f"{text}\n")

    def state(self, *checkouts):
        """All that a refusal must leave as it was."""
        listings = ("for-each-ref",), ("worktree", "list"), ("stash", "list")
        views = ("status", "--porcelain", "-uall"), ("diff",), ("diff", "--cached")
        return [self.main(*each) for each in listings] + [
            checkout(*view) for checkout in (self.main, *checkouts) for view in views
        ]


@pytest.fixture
def shop(mux):
    return Shop(mux)


@pytest.fixture
def fragile_shop(bare_mux):
    return Shop(bare_mux)
