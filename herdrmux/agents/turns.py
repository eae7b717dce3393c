"""When a turn is over, and how it ended.

The screen says that an agent has stopped; only its transcript says why, and may say so later. So a
turn stays open until both agree, and nobody hears of its end without its outcome.
"""

from dataclasses import dataclass

from herdrmux.agents.keystrokes import Keystrokes
from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.agents.transcripts.binding import ROUNDING_SECONDS
from herdrmux.agents.transcripts.digest import Account
from herdrmux.agents.transcripts.entries import JobKind
from herdrmux.stored import stored

# How long a transcript is waited for: one that has the turn's start, one that owes it, any other.
# On a loaded machine, Qwen's is more than 10 seconds behind its screen.
BEGUN_SECONDS = 45.0
OWED_SECONDS = 10.0
DOUBT_SECONDS = 2.5
# Not every agent records an interruption.
_CANCEL_SECONDS = 1.0
# One that rests this soon after the key has obeyed it, so its record is waited for no longer.
_OBEYING_SECONDS = 0.75
# A screen may show a short turn after the transcript has told of its end.
_ECHO_SECONDS = 2.0
# In case a subagent's end is recorded in a way that we do not know.
_LONGEST_SUBAGENT_SECONDS = 3600.0


@stored("is_open floor stopped closed told ending needs_record", transient="unread_since")
@dataclass
class Turn:
    is_open: bool = False
    floor: float = 0  # an ending older than this is an earlier turn's
    stopped: float | None = None  # when the agent came to rest, while the turn is still open
    closed: float = 0
    told: float = 0  # the time of the last recorded ending that has been dealt with
    ending: Ending | None = None
    needs_record: bool = False  # the screen alone will not do to end it
    unread_since: float | None = None  # of a transcript, while its next reading is waited for

    def go_on(self, keys: Keystrokes, now: float) -> None:
        """The agent looks busy."""
        if not self.is_open:
            may_be_echo = now - self.told < _ECHO_SECONDS
            after_last = 0 if may_be_echo else self.told + ROUNDING_SECONDS
            self.floor = max(keys.last.time - ROUNDING_SECONDS, after_last)
            self.needs_record = False
        self.is_open, self.stopped, self.ending, self.unread_since = True, None, None, None

    def notice(self, account: Account | None) -> None:
        """A transcript that has had the turn's start owes its end, whatever becomes of the file."""
        if account is not None:
            self.needs_record |= account.is_contested or account.started >= max(self.floor, 1)

    def awaits(self, account: Account | None, keys: Keystrokes, now: float) -> bool:
        """The agent looks idle. Whether it is too soon to say that its turn is over."""
        self.stopped = now if self.stopped is None else self.stopped
        self._include_last_prompt(keys)
        if account is None:
            return False
        waited = now - self.stopped
        if account.read_at < self.stopped:
            # After an upgrade it is read afresh, however long the agent has been at rest.
            self.unread_since = self.unread_since or now
            return now - self.unread_since < OWED_SECONDS
        self.unread_since = None
        if ending := self._recorded(account):
            return ending.outcome is Outcome.OK and _has_subagents(account, now)
        if self._was_cancelled(keys):
            due = keys.cancelled + _OBEYING_SECONDS
            return now < due if self.stopped < due else waited < _CANCEL_SECONDS
        is_prompt = keys.last.time > self.closed and keys.last.is_prompt
        if account.started >= max(self.floor, 1):
            return waited < BEGUN_SECONDS
        is_owed = is_prompt and (account.is_unwritten or not account.problem)
        self.needs_record |= is_owed and account.started > 0
        return waited < (OWED_SECONDS if is_owed else DOUBT_SECONDS)

    def close(
        self, account: Account | None, keys: Keystrokes, said: Ending | None, now: float
    ) -> None:
        """`said` is what the agent has told its terminal."""
        recorded = self._recorded(account) if account else None
        is_known = account is not None and not account.problem
        # An error that was being retried is not why the turn ended.
        is_open_ended = recorded is None or (
            recorded.outcome.is_trouble and recorded.time < keys.cancelled <= (self.stopped or now)
        )
        if is_known and is_open_ended and self._was_cancelled(keys):
            self.ending = Ending(Outcome.INTERRUPTED, now)
        else:
            is_missed = self.needs_record or self.unread_since is not None
            self.ending = recorded or said or self._unconfirmed(is_missed, keys, now)
        self.is_open, self.stopped, self.closed = False, None, now
        self.told = recorded.time if recorded else self.told

    def abandon(self, account: Account | None, keys: Keystrokes, now: float) -> None:
        """The agent's process has ended."""
        self._include_last_prompt(keys)
        recorded = self._recorded(account) if account else None
        is_recording = account is not None and account.started >= max(self.floor, 1)
        has_quit = keys.last.typed.startswith("/") and keys.last.time >= self.floor
        is_over = recorded is not None and recorded.outcome is Outcome.OK
        if is_over and account and not _has_subagents(account, now):
            self.ending = recorded
        elif is_recording or not (has_quit or self.stopped is not None):
            self.ending = Ending(Outcome.EXITED, now)
        elif not has_quit:
            self.ending = self._unconfirmed(self.needs_record, keys, now)
        self.is_open, self.stopped, self.closed = False, None, now

    def catch_up(self, account: Account, keys: Keystrokes, arrived: float, now: float) -> None:
        """Between turns: an ending may come late, or be that of a turn too short for the screen."""
        recorded = account.ending
        if recorded is None or recorded.time < max(arrived, self.floor):
            return
        if self.ending is not None and recorded.time == self.ending.time:
            self.ending = recorded  # with its words, which an upgrade leaves behind
        elif recorded.time <= self.told:
            return
        elif account.started <= self.closed and keys.last.time <= max(self.closed, recorded.time):
            self.ending, self.told = recorded, recorded.time
        elif recorded.time >= keys.last.time - ROUNDING_SECONDS:
            self.go_on(keys, now)
            self.stopped = now

    def error(self, account: Account | None) -> Ending | None:
        """If that is the last thing recorded in this turn."""
        recorded = self._recorded(account) if account else None
        return recorded if recorded and recorded.outcome.is_trouble else None

    def _unconfirmed(self, is_missed: bool, keys: Keystrokes, now: float) -> Ending | None:
        outcome = Outcome.INTERRUPTED if self._was_cancelled(keys) else Outcome.UNCONFIRMED
        return Ending(outcome, now) if is_missed else None

    def _include_last_prompt(self, keys: Keystrokes) -> None:
        """One may have come while the agent was busy."""
        self.floor = max(self.floor, keys.last_prompt.time - ROUNDING_SECONDS)

    def _recorded(self, account: Account) -> Ending | None:
        return account.ending if account.ending and account.ending.time >= self.floor else None

    def _was_cancelled(self, keys: Keystrokes) -> bool:
        is_recent = self.stopped is None or self.stopped - keys.cancelled < OWED_SECONDS
        return is_recent and keys.cancelled > max(self.floor, keys.last.time)


def _has_subagents(account: Account, now: float) -> bool:
    subagents = account.running(JobKind.SUBAGENT, now)
    return any(now - job.time < _LONGEST_SUBAGENT_SECONDS for job in subagents)
