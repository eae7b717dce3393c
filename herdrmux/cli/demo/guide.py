"""What the demo tells the user to do next. It follows the agents, so the order is free."""

import re
import textwrap
from collections.abc import Mapping
from enum import Enum

from herdrmux.cli.demo.story import ASKING, FAILING
from herdrmux.cli.herdr.declarations import Json

_MOST_ROWS = 5  # of a status line


class Step(Enum):
    """A title, and words in which keys stand between backticks."""

    STARTING = "starting", "Three stand-in agents are starting, each on a branch of its own."
    QUESTION = (
        "1 of 3",
        f"{ASKING.task} has a question. Press {{inbox}} for the inbox. "
        "With its line selected, `y` approves.",
    )
    FAILURE = (
        "2 of 3",
        f"{FAILING.task} has failed. In the inbox, select it to see why. "
        "Press `r`, type `again` and press `Enter`.",
    )
    REVIEW = (
        "3 of 3",
        f"In the inbox, select {ASKING.task} and press `d` to review its work. "
        "There, `M` and then `m` merges it.",
    )
    MERGED = (
        "done",
        f"{ASKING.task} is merged into main. Look around: {{inbox}} is the inbox, "
        "and `?` there lists its keys.",
    )
    GONE = "done", f"The agent of {ASKING.task} has gone. Look around: {{inbox}} is the inbox."


def next_step(step: Step, agents: Mapping[str, Json], is_merged: bool) -> Step:
    """`agents` are by name. All have had their prompts."""
    asking, failing = agents.get(ASKING.task), agents.get(FAILING.task, {})
    state = asking and asking["agent_status"]
    if state == "blocked":
        return Step.QUESTION
    if step is Step.STARTING and state == "working":
        return step
    if step is Step.QUESTION and failing.get("agent_status") == "working":
        return step
    if failing.get("outcome") == "failed":
        return Step.FAILURE
    return Step.MERGED if is_merged else Step.REVIEW if asking else Step.GONE


def rows(step: Step, prefix: str, width: int) -> list[str]:
    """As formats. Every step has as many, so that the screen below keeps its size."""
    inbox = f"`{prefix}` then `G`"
    texts = {each: each.value[1].replace("{inbox}", inbox) for each in Step}
    wrapped = {each: textwrap.wrap(text, max(width - 2, 1)) for each, text in texts.items()}
    height = min(1 + max(map(len, wrapped.values())), _MOST_ROWS)
    head = f"`Demo, {step.value[0]}`#[align=right]`Ctrl+C` ends it "
    lines = [head, *wrapped[step], *[""] * height][:height]
    return [" " + re.sub("`([^`]*)`", r"#[bold]\1#[nobold]", line) for line in lines]
