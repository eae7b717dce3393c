"""All that is known about the agent in one pane, and whose word decides its state."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, final

from herdrmux.agents.detection.identify import AgentProcess
from herdrmux.agents.keystrokes import Keystrokes
from herdrmux.agents.manifests.manifest import Manifest, Reporting
from herdrmux.agents.outcomes import Ending, Outcome, Usage
from herdrmux.agents.reports import START_SOURCES, Conversation, Report, ResumeCommand
from herdrmux.agents.state import AgentState, Debounced, Observation
from herdrmux.agents.transcripts.digest import Account
from herdrmux.agents.turns import Turn
from herdrmux.errors import CodedError
from herdrmux.late import LateModule
from herdrmux.stored import stored

if TYPE_CHECKING:
    from herdrmux.agents.transcripts import failures
else:
    failures = LateModule("herdrmux.agents.transcripts.failures")

# A new agent's screen may still be the shell's, and its start may look like a turn.
STARTING_SECONDS = 3.0
# An agent's last hooks may outlive it by this long.
LINGER_SECONDS = 1.0
# The source of a conversation that no hook has reported.
BY_TRANSCRIPT = "transcript"
# The fields that outlive the process of an agent that is asleep or restarting.
_KEPT_WHILE_AWAY = ("awaited", "asleep", "name", "conversation", "resume", "transcript", "turn")


@stored("source kind state message is_own_hook group")
class Holder(NamedTuple):
    """The source whose report stands."""

    source: str
    kind: str
    state: AgentState
    message: str
    is_own_hook: bool
    group: int | None  # the job that was in the foreground, unless that was the pane's own


@stored("kind started deadline takes_any")
class PendingLaunch(NamedTuple):
    kind: str
    started: float
    deadline: float | None  # none once it has asked a question
    takes_any: bool = False  # the command may be a wrapper, which starts another kind


@stored("process time name conversation resume")
class Departed(NamedTuple):
    """Kept for a process that has left the foreground, since `fg` may bring it back."""

    process: AgentProcess
    time: float
    name: str
    conversation: Conversation | None
    resume: ResumeCommand | None


@final
@stored(
    "process announced arrived has_rested screen dialog_is_newer holder sequences "
    "conversation resume name launch is_ready departed transcript turn suspended "
    "awaited asleep continued",
    transient="keys account is_dismissed",
)
@dataclass
class Tracking:
    process: AgentProcess | None = None
    announced: str = ""  # the label of a program that is known only by its OSC 7501 reports
    arrived: float = 0
    has_rested: bool = True  # False from its arrival until its first idle
    screen: Debounced = field(default_factory=Debounced)
    dialog_is_newer: bool = False  # than the holder's report
    holder: Holder | None = None
    sequences: dict[str, int] = field(default_factory=dict)
    conversation: Conversation | None = None
    resume: ResumeCommand | None = None
    name: str = ""
    launch: PendingLaunch | None = None
    is_ready: bool = False  # it was launched by us, and has come to its prompt
    departed: Departed | None = None
    transcript: str = ""  # the path of the conversation's
    turn: Turn = field(default_factory=Turn)
    suspended: bool = False
    awaited: str = ""  # the kind of an agent whose place is kept until its next process comes
    asleep: bool = False
    continued: tuple[float, ...] = ()  # the limits in a row after which we have prompted it
    is_dismissed: bool = False  # it is being ended on purpose, so that is no news
    keys: Keystrokes = field(default_factory=Keystrokes)
    account: Account | None = None  # none if the agent keeps no transcripts that we can find

    @property
    def screen_kind(self) -> str:
        return self.process.kind if self.process else self.announced

    @property
    def usage(self) -> Usage | None:
        return self.account.usage if self.account else None

    @property
    def hook_decides(self) -> bool:
        holder = self.holder
        return bool(holder and holder.is_own_hook and holder.kind == self.screen_kind)

    def verdict(self) -> tuple[str, Observation] | None:
        """The agent's kind and its state; None if there is no agent."""
        holder, shown = self.holder, self.screen.shown
        if self.awaited:
            return self.awaited, Observation(AgentState.IDLE if self.asleep else AgentState.UNKNOWN)
        if self.suspended:
            return self.screen_kind, Observation(AgentState.UNKNOWN)
        if holder is not None and (self.hook_decides or not holder.is_own_hook):
            overruled = self.dialog_is_newer and holder.kind == self.screen_kind
            if holder.is_own_hook or not overruled:
                return holder.kind, Observation(holder.state, True, message=holder.message)
        kind = self.screen_kind or (self.launch.kind if self.launch else "")
        return (kind, shown) if kind else None

    def arrive(self, process: AgentProcess | None, announced: str, now: float) -> None:
        self.process, self.announced, self.screen = process, announced, Debounced()
        self.arrived, self.has_rested = now, False
        kind, departed = self.screen_kind, self.departed
        if departed is not None and process is not None and departed.process.pid == process.pid:
            self.conversation, self.resume = departed.conversation, departed.resume
        self.name = self.name if self.awaited in ("", kind) else ""
        self.departed, self.awaited, self.asleep = None, "", False
        if self.conversation is not None and self.conversation.kind != kind:
            self.conversation = None
        if self.resume is not None and self.resume.kind != kind and self.holder is None:
            self.resume = None
        if self.launch is not None and self.launch.takes_any:
            self.launch = self.launch._replace(kind=kind)
        elif self.launch is not None and self.launch.kind != kind:
            self.launch, self.name = None, ""

    def leave(self, now: float) -> None:
        """The agent's process has gone, so nothing that it said counts any more."""
        kept = self.name, self.conversation, self.resume
        departed = Departed(self.process, now, *kept) if self.process else None
        place = {name: getattr(self, name) for name in _KEPT_WHILE_AWAY if self.awaited}
        vars(self).update(vars(Tracking(departed=departed, **place)))

    def observe(self, seen: Observation, now: float) -> None:
        is_starting = self.screen.shown.state is AgentState.UNKNOWN and self.is_starting(now)
        if not (seen.guessed and is_starting):
            before, self.screen = self.screen.shown, self.screen.after(seen, now)
            self._outlive_question(before, self.screen.shown)
        if seen.state is not None:
            self.dialog_is_newer = seen.state is AgentState.BLOCKED and seen.certain

    def _outlive_question(self, before: Observation, after: Observation) -> None:
        """A hook may not tell that its dialog has gone. The screen decides until it next speaks."""
        was_asking = before.state is AgentState.BLOCKED and before.certain
        has_gone = after.state in (AgentState.IDLE, AgentState.WORKING) and not after.guessed
        says_so = self.hook_decides and self.holder and self.holder.state is AgentState.BLOCKED
        if was_asking and has_gone and says_so:
            self.holder = None

    def follow_turn(self, seen: Observation, may_be_turn: bool, now: float) -> AgentState:
        """The state to publish: working, until it is known how the turn ended."""
        state, turn, account = seen.state or AgentState.UNKNOWN, self.turn, self.account
        self.keys.follow_dialog(state is AgentState.BLOCKED)
        if state.is_busy:
            turn.go_on(self.keys, now)
            turn.notice(account)
        elif state is AgentState.UNKNOWN:
            turn.stopped = None
        elif not may_be_turn:
            turn.is_open, turn.stopped, turn.ending = False, None, None
        else:
            if not turn.is_open and account is not None:
                turn.catch_up(account, self.keys, self.arrived, now)
                if turn.is_open:  # so that whoever waits for its start sees one
                    return AgentState.WORKING
            turn.notice(account)
            if turn.is_open and turn.awaits(account, self.keys, now):
                return AgentState.WORKING
            if turn.is_open:
                turn.close(account, self.keys, self._reported_ending(seen, now), now)
        return state

    def _reported_ending(self, seen: Observation, now: float) -> Ending | None:
        """An agent with transcripts may say `done` to its terminal after an error, too."""
        if seen.outcome is Outcome.FAILED:
            return failures.failure(now, seen.message)
        return Ending(seen.outcome, now) if seen.outcome and self.account is None else None

    def ending(self, state: AgentState) -> Ending | None:
        """An error may leave the agent at a dialog that asks what to do about it."""
        if state is AgentState.BLOCKED:
            return self.turn.error(self.account)
        return None if self.turn.is_open else self.turn.ending

    def retrying(self, seen: Observation) -> str:
        error = self.turn.error(self.account)
        reason = error.message if error else seen.retrying
        return reason if seen.state is AgentState.WORKING else ""

    def bind(self, conversation: str, path: str, uses_path: bool) -> None:
        """With no path, the agent has named a conversation of which it has written nothing yet."""
        known, self.transcript = self.conversation, path
        if not conversation or (known is not None and known.value in (conversation, path)):
            return
        new = Conversation(BY_TRANSCRIPT, self.screen_kind, path if uses_path else conversation)
        is_resumable = path and (uses_path or conversation != path)
        self.conversation = replace(new, is_path=uses_path) if is_resumable else None
        self.resume = None if known else self.resume

    def is_starting(self, now: float) -> bool:
        return self.process is not None and now - self.arrived < STARTING_SECONDS

    def follow_launch(self, state: AgentState, now: float) -> None:
        launch = self.launch
        if launch is None:
            return
        if self.process and state is AgentState.BLOCKED:
            self.launch = launch._replace(deadline=None)
        elif launch.deadline is not None and now >= launch.deadline:
            self.launch, self.name = None, ""

    def take(self, report: Report, agent: Manifest | None, group: int | None, now: float) -> bool:
        """False if it is ignored. `agent` is the manifest that its label names."""
        is_own_hook = agent is not None and report.source == agent.reporting.source
        trust = agent.reporting if agent and is_own_hook else Reporting()
        holds = report.state is not None or self._is_held_by(report.source, report.label)
        if report.resume_argv is not None and not is_own_hook and not holds:
            raise CodedError("resume_not_accepted", "report a state before a resume command")
        conversation = report.conversation(trust.uses_path) if is_own_hook else None
        if (
            not self._is_newer(report.source, report.seq)
            or (agent is not None and not self._may_be_here(report, now))
            or self._belongs_to_another(report, conversation, trust)
        ):
            return False
        self._count(report.source, report.seq)
        if conversation is not None and conversation != self.conversation:
            self.conversation, self.resume = conversation, None
        if report.state is not None and (trust.decides_state or not is_own_hook):
            self._hold(report, report.state, is_own_hook, group)
        if report.resume_argv is not None:
            self.resume = ResumeCommand(report.source, report.label, report.resume_argv)
        return True

    def release(self, source: str, label: str, seq: int | None) -> bool:
        kept = self.conversation
        is_owner = kept is not None and (kept.source, kept.kind) == (source, label)
        if not (is_owner or self._is_held_by(source, label)) or not self._is_newer(source, seq):
            return False
        self._count(source, seq)
        self.drop_holder()
        return True

    def clear(self, source: str | None, seq: int | None) -> bool:
        owner = self.holder or self.conversation
        if owner is None or source not in (None, owner.source):
            return False
        if source is not None:
            if not self._is_newer(source, seq):
                return False
            self._count(source, seq)
        self.drop_holder()
        return True

    def drop_holder(self) -> None:
        self.holder = self.conversation = self.resume = None
        self.name = self.name if self.screen_kind or self.launch else ""

    def _hold(
        self, report: Report, state: AgentState, is_own_hook: bool, group: int | None
    ) -> None:
        if self.holder is not None and not self._is_held_by(report.source, report.label):
            self.resume = None
            self.name = self.name if self.holder.kind == report.label else ""
        self.holder = Holder(report.source, report.label, state, report.message, is_own_hook, group)
        self.dialog_is_newer = False

    def _is_held_by(self, source: str, label: str) -> bool:
        return self.holder is not None and (self.holder.source, self.holder.kind) == (source, label)

    def _is_newer(self, source: str, seq: int | None) -> bool:
        return source not in self.sequences or (seq is not None and seq > self.sequences[source])

    def _count(self, source: str, seq: int | None) -> None:
        if seq is not None:
            self.sequences[source] = seq

    def _may_be_here(self, report: Report, now: float) -> bool:
        if self.process is not None:
            return self.process.kind == report.label
        departed = self.departed
        lingers = departed and departed.process.kind == report.label
        is_recent = departed and now - departed.time < LINGER_SECONDS
        return not (lingers and is_recent) or report.start_source in ("startup", "resume")

    def _belongs_to_another(
        self, report: Report, new: Conversation | None, trust: Reporting
    ) -> bool:
        """Such as a one-shot agent that the pane's agent has started."""
        old = self.conversation
        if old is None:
            return False
        if old.source != report.source:
            return self.process is None or self.process.kind != report.label
        start = report.start_source if report.start_source in START_SOURCES else ""
        is_another = new is not None and new != old and new.is_path == old.is_path
        return is_another and start not in trust.replaces_on
