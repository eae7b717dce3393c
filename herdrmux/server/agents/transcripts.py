"""Follows each agent's transcript, in a thread. An agent that has been quiet costs nothing."""

from __future__ import annotations

import asyncio
import logging
import os
import time
import traceback
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from herdrmux.agents.keystrokes import Submission
from herdrmux.agents.reports import Conversation
from herdrmux.agents.transcripts.digest import Account
from herdrmux.late import LateModule
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.operations import agents
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system.loop.background import in_background
from herdrmux.system.loop.throttle import Throttle

if TYPE_CHECKING:
    from herdrmux.system.transcripts import locator as locating
    from herdrmux.system.transcripts.locator import Locator
else:
    locating = LateModule("herdrmux.system.transcripts.locator")

_READ_SECONDS = 0.5
_AWAITED_READ_SECONDS = 0.1
_AWAITED_SECONDS = 3.0
# A transcript is followed for this long after its pane's last output.
_FOLLOW_SECONDS = 30.0
# Looking for one is dearer than reading it, so it slows down as the reason to look gets older.
_LOCATE_REST = LoadLimit(4, shortest_rest=0.2, longest_rest=10)
_MOST_LOAD = LoadLimit(0.4)
_UNWRITTEN = "its conversation has no transcript yet"

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Followed:
    locator: Locator
    stirred: float = 0
    located: float = 0
    read: float = 0
    # The thread works from these copies, and leaves the account.
    conversation: Conversation | None = None
    path: str = ""
    submissions: tuple[Submission, ...] = ()
    must_locate: bool = False
    account: Account | None = None


class TranscriptFollower:
    def __init__(self, world: World) -> None:
        self._world = world
        self._followed: dict[Pane, _Followed] = {}
        self._rounds = Throttle(self._start_round, LoadLimit(1))
        self._is_reading = False
        subscribe = world.events.subscribe
        subscribe(self._printed, EventName.PANE_OUTPUT)
        subscribe(self._changed, EventName.AGENT_CHANGED, EventName.AGENT_DESCRIBED)
        subscribe(self._changed, EventName.PANE_CLOSED, EventName.MANIFESTS_CHANGED)

    def _printed(self, event: Event) -> None:
        if event.pane and (followed := self._followed.get(event.pane)):
            followed.stirred = self._world.clock()
            if not self._rounds.is_requested:
                self._rounds.request(_READ_SECONDS)

    def _changed(self, event: Event) -> None:
        world = self._world
        for pane in [event.pane] if event.pane else world.panes.values():
            process, followed = pane.tracking.process, self._followed.pop(pane, None)
            manifest = agents.manifest_of(world, pane) if process and not pane.closed else None
            if process is None or manifest is None or (places := manifest.transcripts) is None:
                pane.tracking.account = None
                continue
            locator = followed and followed.locator
            if not (
                followed and locator and (locator.process, locator.places) == (process, places)
            ):
                followed = _Followed(locating.Locator(process, places))
                pane.tracking.account = Account(0, "it has not been looked for yet")
            self._followed[pane], followed.stirred = followed, world.clock()
            self._rounds.request(0)

    def _start_round(self) -> None:
        if not self._is_reading:  # or else that round asks for the next
            self._is_reading = True
            in_background(self._round())

    async def _round(self) -> None:
        now = self._world.clock()
        everyone = dict(self._followed)
        due = {pane: each for pane, each in everyone.items() if self._pause(pane, now) is not None}
        for pane, followed in everyone.items():
            followed.must_locate = pane in due and self._must_locate(pane, followed, now)
            followed.conversation, followed.path = (
                pane.tracking.conversation,
                pane.tracking.transcript,
            )
            followed.submissions = tuple(pane.tracking.keys.submissions)
        try:
            spent = await asyncio.to_thread(_read, [*due.values()], [*everyone.values()], now)
            for pane, followed in due.items():
                self._apply(pane, followed)
            await asyncio.sleep(_MOST_LOAD.rest_after(spent))
        finally:
            self._is_reading = False
        now = self._world.clock()
        pauses = [self._pause(pane, now) for pane in self._followed]
        if (pause := min((each for each in pauses if each is not None), default=None)) is not None:
            self._rounds.request(pause)

    def _pause(self, pane: Pane, now: float) -> float | None:
        """Until its next reading; None if it needs none."""
        followed, stopped = self._followed[pane], pane.tracking.turn.stopped
        transcript, account = followed.locator.transcript, followed.account
        has_backlog = transcript and not transcript.is_whole and account and not account.problem
        if has_backlog or not followed.read or followed.read < (stopped or 0):
            return 0
        if stopped is not None:
            return _AWAITED_READ_SECONDS if now - stopped < _AWAITED_SECONDS else _READ_SECONDS
        quiet = now - followed.stirred
        if followed.locator.store is None:
            return _READ_SECONDS if followed.read < followed.stirred else None
        return max(_READ_SECONDS, quiet / 4) if quiet < _FOLLOW_SECONDS else None

    def _must_locate(self, pane: Pane, followed: _Followed, now: float) -> bool:
        known = pane.tracking
        reason = max(known.arrived, known.keys.last.time, known.turn.stopped or 0)
        return (
            followed.located < reason
            or known.conversation != followed.conversation
            or now - followed.located >= _LOCATE_REST.rest_after(now - reason)
        )

    def _apply(self, pane: Pane, followed: _Followed) -> None:
        locator, transcript = followed.locator, followed.locator.transcript
        if self._followed.get(pane) is not followed:
            return
        if pane.tracking.conversation != followed.conversation:
            followed.read = followed.located = 0  # a hook has spoken meanwhile
            return
        found = (transcript.id, transcript.path) if transcript else (locator.claimed, "")
        agents.take_account(self._world, pane, *found, followed.account)


def _read(due: list[_Followed], everyone: list[_Followed], now: float) -> float:
    """Returns the processor time that it took."""
    started = time.thread_time()
    for followed in due:
        followed.read = now
        with _containing_faults([followed], now):
            if followed.must_locate:
                followed.located = now
                known = followed.conversation
                followed.locator.look(known.value if known else followed.path)
            followed.account = _account(followed, now)
    neighbours: defaultdict[tuple[str, str], list[_Followed]] = defaultdict(list)
    for followed in everyone:
        neighbours[followed.locator.process.kind, followed.locator.folder].append(followed)
    for group in neighbours.values():
        if any(each.must_locate for each in group):
            with _containing_faults([], now):
                _bind(group, now)
    return time.thread_time() - started


def _bind(group: list[_Followed], now: float) -> None:
    before = [each.locator.transcript for each in group]
    locating.bind_by_prompts([(each.locator, each.submissions) for each in group], now)
    for followed, transcript in zip(group, before, strict=True):
        if followed.locator.transcript is not transcript:
            followed.account = _account(followed, now)
            followed.read = now if followed.read == now else 0  # or it would not be applied


@contextmanager
def _containing_faults(affected: list[_Followed], now: float) -> Iterator[None]:
    """One agent's files must not stop the others' being read."""
    try:
        yield
    except Exception as error:  # whose message might quote a transcript
        place = traceback.extract_tb(error.__traceback__)[-1]
        log.error("fault in a transcript: %s in %s", type(error).__name__, place.name)
        for followed in affected:
            followed.account = Account(now, "reading it failed; see the server's log")


def _account(followed: _Followed, now: float) -> Account | None:
    locator, transcript = followed.locator, followed.locator.transcript
    if locator.store is None:
        return None
    if transcript is None and locator.claimed:
        return Account(now, _UNWRITTEN, is_unwritten=True)
    if transcript is None and locator.is_contested:
        return Account(now, "another agent got the same prompt at the same time", is_contested=True)
    if transcript is None:
        return Account(now, f"nothing in {locator.folder} is known to be this agent's")
    try:
        transcript.advance()
        if not os.path.getsize(transcript.path):
            return Account(now, _UNWRITTEN, locator.evidence, is_unwritten=True)
    except OSError as error:
        return Account(now, f"it cannot be read: {error.strerror}", locator.evidence)
    digest = transcript.digest
    if not transcript.is_current:
        return Account(0, evidence=locator.evidence)
    if transcript.is_whole and not (digest.opened or digest.started or digest.ending):
        problem = f"its format is not one that the {locator.places.reader} reader knows"
        return Account(now, problem, locator.evidence)
    jobs = tuple(job for job in digest.jobs.values() if job.time >= locator.started)
    usage = digest.usage if transcript.is_whole else None
    turn = digest.started, digest.ending
    return Account(now, "", locator.evidence, *turn, usage, jobs, prompt=digest.instruction)
