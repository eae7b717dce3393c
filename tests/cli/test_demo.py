import os
import signal

import pytest

from compat.harness import wait_until
from compat.harness.demo_tour import DemoTour
from herdrmux.cli.demo import guide
from herdrmux.cli.demo.guide import Step

pytestmark = pytest.mark.real_start


def test_the_guide_leads_from_a_question_through_a_failure_to_a_merge(mux):
    mux.is_new_user = True
    (mux.home / ".tmux.conf").write_text("set -g prefix C-a\n")
    mux.env |= {"XDG_STATE_HOME": str(mux.home / "state"), "GIT_DIR": str(mux.home / "git")}
    tour = DemoTour(mux)
    tour.see("stand-ins")
    tour.follow()
    tour.end()
    assert tour.terminal.wait_for_exit() == 0
    assert {path.name for path in mux.home.rglob("*")} <= {
        ".tmux.conf",
        "tmp",
        f"tmux-{os.getuid()}",
    }


def test_inside_herdrmux_it_has_another_prefix_and_a_detach_ends_it(mux):
    tour = DemoTour(mux, *mux.argv, "new", "sh", "-c", '"$@"; cat', "sh")
    tour.see("Ctrl+O")
    tour.open_inbox("\x0f")
    tour.press("q")
    tour.end("\x0fd")
    assert mux("list-sessions", "-F", "#S #{server_agents}") in ("0 ", "0 0")


@pytest.mark.parametrize("ending", ["closed terminal", "kill", "interrupt while it starts"])
def test_nothing_is_left(mux, ending):
    tour = DemoTour(mux)
    terminal = tour.terminal
    if ending == "interrupt while it starts":
        wait_until(lambda: list(tour.folder.glob("*/shop")))
    else:
        tour.see("Demo, ")
    if ending == "closed terminal":
        os.close(terminal.master)
        terminal.master = -1
    else:
        terminal.process.send_signal(signal.SIGKILL if ending == "kill" else signal.SIGINT)
    wait_until(lambda: terminal.process.poll() is not None)
    wait_until(lambda: not tour.leftovers(), tour.leftovers)


def test_it_says_what_it_lacks(mux):
    assert mux.run("demo").stderr == "the demo needs a terminal\n"
    DemoTour(mux, "env", "PATH=/nowhere").see("the demo needs git")


@pytest.mark.parametrize("width", [45, 80, 200])
def test_every_step_is_whole_and_as_high_as_the_others(width):
    shown = {step: guide.rows(step, "Ctrl+B", width) for step in Step}
    assert len(set(map(len, shown.values()))) == 1
    for step, rows in shown.items():
        words = "".join(rows).replace("#[bold]", "").replace("#[nobold]", "").split()
        assert words[-1] == step.value[1].split()[-1].replace("`", "")


@pytest.mark.parametrize(
    ("step", "coupons", "taxes", "is_merged", "expected"),
    [
        (Step.STARTING, "working", "failed", False, Step.STARTING),
        (Step.REVIEW, "blocked", "failed", False, Step.QUESTION),
        (Step.QUESTION, "done", "working", False, Step.QUESTION),
        (Step.QUESTION, None, "failed", True, Step.FAILURE),
        (Step.FAILURE, "done", "working", False, Step.REVIEW),
        (Step.REVIEW, None, "ok", True, Step.MERGED),
        (Step.REVIEW, None, "ok", False, Step.GONE),
    ],
)
def test_the_guide_follows_what_has_happened(step, coupons, taxes, is_merged, expected):
    agents = {"taxes": {"agent_status": taxes} if taxes == "working" else {"outcome": taxes}}
    agents |= {"coupons": {"agent_status": coupons}} if coupons else {}
    assert guide.next_step(step, agents, is_merged) is expected
