import pytest

from compat.agents.detection import bundled_library
from herdrmux.agents.detection.identify import AgentProcess
from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.agents.reports import Report
from herdrmux.agents.state import SETTLE_SECONDS, AgentState, Observation
from herdrmux.agents.transcripts.binding import CandidateTranscript, Claimant, bind
from herdrmux.agents.transcripts.digest import Account
from herdrmux.agents.transcripts.entries import UserMessage
from herdrmux.agents.turns import BEGUN_SECONDS, OWED_SECONDS
from herdrmux.errors import CodedError
from herdrmux.model.operations import agents
from herdrmux.model.pane import Pane
from herdrmux.model.world import ServerFacts, World

LIBRARY = bundled_library()


class Scene:
    """One unwatched pane, and a clock that moves only when told to."""

    def __init__(self):
        self.now, self.announced = 0, []
        self.world = World(lambda: self.now, ServerFacts())
        self.world.manifests = LIBRARY
        self.pane = self.world.panes[0] = Pane(0, window=None, options=None, emulator=None)
        self.world.events.subscribe(
            lambda event: self.announced.append(event.name), "agent-blocked", "agent-done"
        )

    def start(self, kind, pid=1):
        agents.agent_arrived(self.world, self.pane, AgentProcess(kind, pid))
        self.see("idle")
        self.now += 10

    def see(self, state, after=0, **details):
        self.now += after
        agents.observe_agent(self.world, self.pane, Observation(AgentState(state), **details))
        return self.pane.agent.state

    def report(self, source, label, state=None, **details):
        report = Report(source, label, state and AgentState(state), **details)
        return agents.report_agent(self.world, self.pane, report)


@pytest.fixture
def scene():
    return Scene()


def test_a_start_is_no_turn(scene):
    agents.agent_arrived(scene.world, scene.pane, AgentProcess("codex", 1))
    assert scene.see("idle", guessed=True) == "unknown"
    assert scene.see("working", after=0.5) == "working"
    assert scene.see("idle", after=0.5, certain=True) == "idle"
    assert scene.announced == []


def test_a_turn_is_done_until_it_is_seen(scene):
    scene.start("claude")
    scene.see("working")
    assert scene.see("idle", after=5) == "working"
    assert scene.see("idle", after=SETTLE_SECONDS + 0.01) == "done"
    since = scene.now
    assert scene.see("idle", after=5) == "done"
    agents.mark_seen(scene.world, [scene.pane])
    assert (scene.pane.agent.state, scene.pane.agent.since) == ("idle", since)
    assert scene.announced == ["agent-done"]


def test_a_spinner_that_blinks_off_does_not_end_the_turn(scene):
    scene.start("claude")
    assert {scene.see(state, after=0.3) for state in ["working", "idle", "idle"] * 4} == {"working"}
    assert scene.announced == []


def test_permission_and_escape_need_no_hook(scene):
    scene.start("claude")
    scene.report("herdr:claude", "claude", "blocked", conversation_id="a")
    assert [scene.see("blocked"), scene.see("blocked"), scene.see("working")][-1] == "working"
    scene.see("idle")
    assert scene.see("idle", after=0.5) == "done"
    assert scene.announced == ["agent-blocked", "agent-done"]


def test_a_subagents_end_is_not_the_agents(scene):
    scene.start("claude")
    scene.report("herdr:claude", "claude", conversation_id="main", start_source="startup")
    scene.see("working")
    scene.report("herdr:claude", "claude", "idle", conversation_id="main")
    scene.report("herdr:claude", "claude", "idle", conversation_id="sub", start_source="startup")
    assert (scene.pane.agent.state, scene.announced) == ("working", [])
    assert scene.pane.tracking.conversation.value == "main"
    scene.report("herdr:claude", "claude", conversation_id="next", start_source="clear")
    assert scene.pane.tracking.conversation.value == "next"


def test_the_newest_report_wins_and_a_restarted_agent_counts_afresh(scene):
    scene.start("kimi")
    assert scene.report("herdr:kimi", "kimi", "blocked", seq=2**63 + 1)
    assert not scene.report("herdr:kimi", "kimi", "working", seq=2**63)
    assert not scene.report("herdr:kimi", "kimi", "working")
    assert scene.see("working") == "blocked"
    agents.agent_left(scene.world, scene.pane)
    scene.start("kimi", pid=2)
    assert scene.report("herdr:kimi", "kimi", "working", seq=1)
    assert scene.pane.agent.state == "working"


def test_an_agents_end_clears_its_badge_name_and_authority(scene):
    scene.start("kimi")
    scene.report("herdr:kimi", "kimi", "working", conversation_id="a")
    agents.rename_agent(scene.world, scene.pane, "tester")
    agents.agent_left(scene.world, scene.pane)
    assert not scene.report("herdr:kimi", "kimi", "working", conversation_id="a")
    known = scene.pane.tracking
    assert (scene.pane.agent, known.name, known.holder, known.conversation) == (
        None,
        "",
        None,
        None,
    )


def test_a_suspended_agent_comes_back_with_its_name_and_conversation(scene):
    scene.start("claude")
    scene.report("herdr:claude", "claude", conversation_id="a")
    agents.rename_agent(scene.world, scene.pane, "tester")
    agents.agent_left(scene.world, scene.pane)
    scene.start("claude")
    assert (scene.pane.agent.name, scene.pane.tracking.conversation.value) == ("tester", "a")


def test_a_custom_source_outranks_the_screen_but_not_a_newer_dialog(scene):
    scene.start("claude")
    assert not scene.report("mine", "codex", "working")
    scene.report("mine", "claude-code", "working")
    assert scene.see("idle", certain=True) == "working"
    assert scene.see("blocked", certain=True) == "blocked"
    assert not agents.release_agent(scene.world, scene.pane, "other", "claude", None)
    assert agents.release_agent(scene.world, scene.pane, "mine", "claude", None)
    assert scene.see("idle", certain=True) == "done"


def test_a_reporter_needs_no_known_process_and_its_words_are_inert(scene):
    scene.report("mine", " bot\x1b ", "blocked", message="may\nI\x9b?")
    assert (scene.pane.agent.kind, scene.pane.agent.message) == ("bot", "may I?")


@pytest.mark.parametrize(
    ("label", "state", "resume", "code"),
    [
        (" ", "idle", None, "invalid_agent"),
        ("bot", "done", None, "invalid_request"),
        ("bot", "idle", ("/bin/bot",), "invalid_resume_argv"),
        ("bot", "idle", ("bot", "a\nb"), "invalid_resume_argv"),
        ("bot", None, ("bot",), "resume_not_accepted"),
    ],
)
def test_bad_reports_change_nothing(scene, label, state, resume, code):
    with pytest.raises(CodedError) as raised:
        scene.report("mine", label, state, resume_argv=resume)
    assert (raised.value.code, scene.pane.agent) == (code, None)


def read(scene, started=0, outcome=None, at=None):
    """A reading of the transcript, which has an ending if there is an outcome."""
    ending = outcome and Ending(Outcome(outcome), scene.now if at is None else at, "why")
    account = Account(scene.now, started=started, ending=ending)
    agents.take_account(scene.world, scene.pane, "a", "/a.jsonl", account)
    agent = scene.pane.agent
    return agent.state, agent.ending and agent.ending.outcome


def submit(scene):
    scene.now += 1
    scene.pane.tracking.keys.note("go\r", scene.now, list)
    return scene.now


def test_an_earlier_turns_ending_does_not_end_this_one(scene):
    scene.start("claude")
    first = submit(scene)
    assert read(scene, first, "ok") == ("working", None)  # too short for the screen
    assert read(scene, first, "ok") == ("done", "ok")
    second = submit(scene)
    scene.see("working")
    scene.see("idle", after=1, certain=True)
    scene.now += 5
    assert read(scene, first, "ok", at=first) == ("working", None)
    assert read(scene, second, "failed") == ("done", "failed")
    assert scene.announced == ["agent-done"]


def test_an_ending_that_never_comes_is_not_called_ok_and_a_late_one_counts(scene):
    scene.start("claude")
    started = submit(scene)
    read(scene, started)
    scene.see("working")
    scene.see("idle", certain=True)
    scene.now += BEGUN_SECONDS
    assert read(scene, started) == ("done", "unconfirmed")
    agents.mark_seen(scene.world, [scene.pane])
    assert read(scene, started, "failed") == ("done", "failed")


def test_an_error_that_is_retried_is_the_reason_for_working(scene):
    scene.start("pi")
    started = submit(scene)
    scene.see("working", after=1)
    assert read(scene, started, "failed") == ("working", None)
    assert scene.pane.agent.remark == "retrying: why"
    scene.see("idle", after=1, certain=True)
    assert read(scene, started, "ok") == ("done", "ok")


def test_unseen_trouble_ranks_with_a_question(scene):
    scene.start("claude")
    scene.see("working")
    scene.see("idle", certain=True, outcome=Outcome.FAILED)
    agents.agent_left(scene.world, scene.pane)
    ((_, agent),) = agents.agents_by_urgency([scene.pane])
    assert (agent.condition, agent.urgency) == ("failed", AgentState.BLOCKED.urgency)


def test_a_kill_after_a_second_prompt_does_not_get_the_firsts_outcome(scene):
    scene.start("claude")
    first = submit(scene)
    scene.see("working")
    read(scene, first, "ok")
    submit(scene)
    agents.agent_left(scene.world, scene.pane)
    assert scene.pane.listed_agent.condition == "exited"


def rest(scene, account, seconds):
    """The screen is idle for that long, and then the transcript is as `account` has it."""
    scene.see("idle", certain=True)
    scene.now += seconds
    agents.take_account(scene.world, scene.pane, "a", "/a.jsonl", account(scene.now))
    agent = scene.pane.agent
    return agent.state, agent.ending and agent.ending.outcome


@pytest.mark.parametrize(
    ("has_start", "account", "outcome"),
    [
        (False, lambda now: Account(now, started=5), "unconfirmed"),
        (True, lambda now: Account(now, "it cannot be read"), "unconfirmed"),
        (False, lambda now: Account(now, "two fit", is_contested=True), "unconfirmed"),
        (False, lambda now: Account(now, "its format is not known"), None),
        (False, lambda now: Account(now, "it is not written", is_unwritten=True), None),
    ],
    ids=["no prompt", "deleted in mid-turn", "two fit", "another format", "none is kept"],
)
def test_the_screen_alone_ends_only_a_turn_that_nothing_records(scene, has_start, account, outcome):
    scene.start("claude")
    read(scene, submit(scene) * has_start)
    scene.see("working")
    assert rest(scene, account, OWED_SECONDS) == ("done", outcome)
    assert scene.pane.agent.condition == ("stopped" if outcome else "done")


def test_a_transcript_that_is_read_afresh_does_not_end_a_long_wait(scene):
    scene.start("claude")
    read(scene, started := submit(scene))
    scene.see("working")
    assert rest(scene, lambda now: Account(now, started=started), 20) == ("working", None)
    assert rest(scene, lambda now: Account(0), 1) == ("working", None)
    assert read(scene, started, "failed") == ("done", "failed")


def escape(scene, rests_after):
    """Returns when the turn started."""
    scene.start("qwen")
    read(scene, started := submit(scene))
    scene.see("working")
    scene.now += 5
    scene.pane.tracking.keys.note("\x1b", scene.now, list)
    scene.now += rests_after
    return started


def test_an_unrecorded_interruption_shows_within_a_second_of_its_key(scene):
    started = escape(scene, rests_after=0.6)
    assert rest(scene, lambda now: Account(now, started=started), 0.1) == ("working", None)
    assert rest(scene, lambda now: Account(now, started=started), 0.1) == ("done", "interrupted")


def test_a_turn_that_went_on_after_escape_may_record_its_end_late(scene):
    started = escape(scene, rests_after=3)
    assert rest(scene, lambda now: Account(now, started=started), 0.8) == ("working", None)
    assert read(scene, started, "ok") == ("done", "ok")


def test_a_hooks_question_ends_with_its_dialog(scene):
    scene.start("mastracode")
    scene.report("herdr:mastracode", "mastracode", "blocked")
    assert scene.see("idle", after=5) == "blocked"  # no rule has known its dialog
    scene.see("blocked", certain=True)
    assert scene.see("idle") == "blocked"
    assert scene.see("idle", after=1) == "done"
    scene.report("herdr:mastracode", "mastracode", "working")
    assert scene.see("idle", after=1) == "working"


def test_keys_at_a_dialog_are_not_taken_for_a_prompt(scene):
    scene.start("codex")
    keys, neighbours = (
        scene.pane.tracking.keys,
        [CandidateTranscript("B", "", [UserMessage(11, "run it")])],
    )

    def bound_after(answer):
        scene.see("blocked", certain=True)
        keys.note(answer, scene.now, lambda: ["› run it", "› 1. Yes"])
        scene.see("idle", certain=True)
        return bind([Claimant([], list(keys.submissions))], neighbours)

    assert bound_after("\r") == bound_after("1") == {}
    keys.note("run it\r", scene.now, lambda: ["› run it"])
    assert bound_after("") == {0: "B"}
