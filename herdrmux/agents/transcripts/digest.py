"""What a transcript comes to: its last turn, its totals and what it has left running."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from herdrmux.agents.outcomes import Ending, Outcome, Usage
from herdrmux.agents.transcripts import entries
from herdrmux.agents.transcripts.entries import BackgroundJob, Entry, JobKind, Opened, UserMessage

_KEPT_PROMPTS = 8
_INSTRUCTION_LENGTH, _TELLING_LENGTH = 200, 12
_KEPT_KEYS = 256  # a request is only written again soon after


@dataclass(frozen=True)
class Account:
    """One reading of a pane's transcript. It holds the agent's words, so it is never stored."""

    read_at: float  # whatever was on disk by then is in it
    problem: str = ""  # why it tells nothing
    evidence: str = ""  # that ties the pane to this transcript
    started: float = 0  # the last turn
    ending: Ending | None = None  # none while that turn goes on
    usage: Usage | None = None  # none until the whole has been read
    jobs: tuple[BackgroundJob, ...] = ()  # that the running process has started, and not seen end
    is_unwritten: bool = False  # it is known which it will be, but it holds nothing yet
    is_contested: bool = False  # its turn is recorded, but it is not known in which
    prompt: str = ""  # see `Digest.instruction`

    def running(self, kind: JobKind, now: float) -> list[BackgroundJob]:
        return [job for job in self.jobs if job.kind is kind and (job.until or now) >= now]


class Digest:
    def __init__(self) -> None:
        self.opened: Opened | None = None
        self.prompts: deque[UserMessage] = deque(maxlen=_KEPT_PROMPTS)
        self.started = 0.0
        self.ending: Ending | None = None
        self.usage = Usage()
        self.jobs: dict[str, BackgroundJob] = {}
        self._message = ""
        self._parts: dict[str, str] = {}  # of the turn's last message that has text
        self._counted: dict[str, Usage] = {}

    @property
    def instruction(self) -> str:
        """The start of the last prompt that says more than `yes` or `go on`."""
        starts = [" ".join(each.text[:_INSTRUCTION_LENGTH].split()) for each in self.prompts]
        telling = [each for each in starts if len(each) >= _TELLING_LENGTH]
        return (telling or starts or [""])[-1]

    def take(self, new: Iterable[Entry]) -> None:
        for entry in new:
            match entry:
                case Opened():
                    self.opened = self.opened or entry
                case UserMessage() | entries.Woken():
                    self.started, self.ending, self._parts = entry.time, None, {}
                    if isinstance(entry, UserMessage) and entry not in self.prompts:
                        self.prompts.append(entry)
                case entries.ModelMessage() | entries.Continued():
                    self._go_on(entry)
                case Ending():
                    answer = entry.answer or "".join(self._parts.values())
                    self.ending = replace(entry, answer=answer)
                case entries.Used():
                    self._count(entry)
                case BackgroundJob():
                    self.jobs[entry.id] = entry
                case entries.JobsEnded():
                    jobs = self.jobs.values()
                    self.jobs = {j.id: j for j in jobs if j.id != entry.id and j.kind != entry.kind}

    def _go_on(self, entry: entries.ModelMessage | entries.Continued) -> None:
        ending = self.ending
        if ending and ending.outcome is not Outcome.OK and entry.time < ending.time:
            return  # an earlier message, written again
        if ending and isinstance(entry, entries.Continued):
            self._parts = {}
        self.ending = None
        if isinstance(entry, entries.ModelMessage) and entry.text:
            if not entry.message or entry.message != self._message:
                self._message, self._parts = entry.message, {}
            self._parts[entry.part] = entry.text

    def _count(self, entry: entries.Used) -> None:
        total, new, old = self.usage, entry.usage, self._counted.pop(entry.key, Usage())
        if entry.key:
            self._counted[entry.key] = new
        if len(self._counted) > _KEPT_KEYS:
            stale = next(key for key in self._counted if key != entries.TOTAL)
            del self._counted[stale]
        self.usage = Usage(
            new.model or total.model,
            total.input + new.input - old.input,
            total.output + new.output - old.output,
            total.cached + new.cached - old.cached,
            total.cost if new.cost is None else (total.cost or 0) + new.cost - (old.cost or 0),
            new.context or total.context,
            new.window or total.window,
        )
