"""Starting agents at shells, and following each until it is ready or its command has ended."""

import asyncio
import re
from contextlib import suppress
from contextvars import Context
from weakref import WeakKeyDictionary

from herdrmux.agents.detection.identify import identify, program_name
from herdrmux.agents.detection.reading import printable
from herdrmux.agents.state import AgentState
from herdrmux.agents.tracking import STARTING_SECONDS
from herdrmux.agents.typing.sight import Sight
from herdrmux.api import readiness
from herdrmux.api.pane_io import shells
from herdrmux.api.pane_io.keys import check_takes_input
from herdrmux.api.pane_io.watches import Watches
from herdrmux.errors import CodedError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations import agents
from herdrmux.model.operations.panes import is_running
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system.processes import ProcessInfo, is_computing

START_MS = 30_000
LEAST_START_MS = 3001
MAX_START_MS = 300_000
_LOOK_SECONDS = 0.1
# How long a shell has to stay at its prompt, with nothing left to read, to be done with a command.
_ENDED_SECONDS = 0.4
# On a loaded machine a first frame may last for seconds, so the agent must also be waiting for
# input in this many looks. One that animates its prompt gets only so long for that.
_CALM_LOOKS = 4
_RESTLESS_SECONDS = 10.0
_COMPLAINT = re.compile(r"(?i)not found|no such file|permission denied|unknown command")
_LAST_LINES = 4


def command_for(
    world: World, kind: str | None, argv: list[str], args: list[str]
) -> tuple[str, list[str]]:
    """The kind to expect, and the words. A wrapper that names no agent stands in for its kind."""
    if kind is None and not argv:
        raise CodedError("invalid_request", "params.kind is missing")
    tails = ([ProcessInfo(0, argv[n], argv[n:])] for n in range(min(len(argv), 16)))
    found = (process.kind for tail in tails if (process := identify(tail, world.manifests)))
    manifest = world.manifests.find(next(found, "") if kind is None else kind)
    if manifest is None and kind is not None:
        raise CodedError("unsupported_agent_kind", f"no known agent kind {kind[:200]}")
    command = [*(argv or [manifest.command if manifest else ""]), *args]
    if re.search(r"[\x00-\x1f\x7f-\x9f]", "".join(command)):
        raise CodedError("invalid_agent_argument", "an argument holds a control character")
    return manifest.id if manifest else program_name(command[0])[:32] or "agent", command


class Launches:
    def __init__(self, world: World, watches: Watches) -> None:
        self._world, self._watches = world, watches
        self._followers: dict[Pane, asyncio.Task[None]] = {}
        self._failures: WeakKeyDictionary[Pane, CodedError] = WeakKeyDictionary()
        self._typed: WeakKeyDictionary[Pane, tuple[str, str]] = WeakKeyDictionary()
        world.events.subscribe(self._described, EventName.AGENT_DESCRIBED)

    def start(
        self,
        pane: Pane,
        name: str,
        kind: str,
        command: list[str],
        takes_any: bool,
        timeout_ms: int | None,
    ) -> None:
        if not is_running(pane):
            raise CodedError("agent_pane_unavailable", f"pane {pane.herdr_id} has no running shell")
        shell = shells.waiting_shell(pane)
        if pane.agent or shell is None or shells.has_unsent_line(pane):
            message = f"pane {pane.herdr_id} is not at an empty shell prompt"
            raise CodedError("agent_pane_busy", message)
        if timeout_ms is not None and not LEAST_START_MS <= timeout_ms <= MAX_START_MS:
            message = f"timeout_ms must be from {LEAST_START_MS} to {MAX_START_MS}"
            raise CodedError("invalid_agent_timeout", message)
        check_takes_input(pane, "agent_start_input_failed")
        seconds = (timeout_ms or START_MS) / 1000
        agents.expect_agent(self._world, pane, kind, name, seconds, takes_any)
        line = " ".join(shells.quote(shell, word) for word in command)
        self._failures.pop(pane, None)
        self._typed[pane] = _before_cursor(pane), line
        shells.type_command(pane, line)

    async def ready(self, pane: Pane) -> None:
        if follower := self._followers.get(pane):
            await asyncio.shield(follower)
        if failure := self._failures.get(pane):
            raise failure

    def _described(self, event: Event) -> None:
        if event.pane is not None:
            self.follow(event.pane)

    def follow(self, pane: Pane) -> None:
        if pane.tracking.launch and pane not in self._followers:
            self._followers[pane] = asyncio.create_task(self._follow(pane), context=Context())

    async def _follow(self, pane: Pane) -> None:
        world, changed = self._world, asyncio.Event()
        who, has_come = f"agent {readiness.name_of(pane)} in {pane.herdr_id}", False
        sign: object = None
        kind, since, calm = "", world.clock(), 0
        try:
            with self._watches.following(pane, changed.set, output=True):
                while not pane.closed and (launch := pane.tracking.launch):
                    kind, has_come = launch.kind, has_come or pane.tracking.process is not None
                    changed.clear()
                    sight = readiness.look(world, pane)
                    new, needed = self._sign(pane, sight)
                    sign, since = new, since if new == sign else sight.now
                    if not sign:  # a command may end without a word
                        with suppress(TimeoutError):
                            await asyncio.wait_for(changed.wait(), launch.deadline and 1)
                        continue
                    process, has_lasted = pane.tracking.process, sight.now - since >= needed
                    calm = 0 if process and is_computing(process.pid) else calm + 1
                    is_calm = calm >= _CALM_LOOKS or sight.now - since >= _RESTLESS_SECONDS
                    is_due = process is None or sight.now - launch.started >= STARTING_SECONDS
                    if has_lasted and is_calm and is_due:
                        agents.end_launch(world, pane, is_ready=process is not None)
                    else:
                        await asyncio.sleep(_LOOK_SECONDS)
            if not pane.tracking.is_ready:
                self._failures[pane] = self._explain(pane, who, kind, has_come)
        finally:
            del self._followers[pane]

    def _sign(self, pane: Pane, sight: Sight) -> tuple[object, float]:
        """What shows that the start is over, if anything does, and how long it has to last."""
        if pane.tracking.process is None:
            return self._is_back_at_shell(pane, sight) and sight.rows, _ENDED_SECONDS
        agent = pane.agent
        if not sight.is_present or sight.may_be_asking or agent is None or agent.state.is_busy:
            return None, 0
        if readiness.awaits_conversation(self._world, pane, sight):
            return None, 0
        if not sight.is_guess:
            return sight.state in (AgentState.IDLE, AgentState.DONE), readiness.STEADY_SECONDS
        if readiness.knows_idle(self._world, pane) or not readiness.has_drawn(pane, sight):
            return None, 0
        # No rule can know its prompt. It has drawn something, asks nothing, and has come to rest.
        return sight.rows, STARTING_SECONDS if sight.is_line_mode else readiness.STEADY_SECONDS

    def _is_back_at_shell(self, pane: Pane, sight: Sight) -> bool:
        if pane not in self._typed or not sight.has_read or not is_running(pane):
            return not is_running(pane)
        (prompt, line), shown = self._typed[pane], _before_cursor(pane)
        is_prompt = shown == prompt or shells.shows_prompt(pane)
        has_ended = is_prompt or any(map(_COMPLAINT.search, self._output(pane)))
        is_past = shown and not shown.endswith(line[-8:])
        return bool(is_past and has_ended and shells.waiting_shell(pane))

    def _output(self, pane: Pane) -> list[str]:
        """The last lines between the command and the cursor."""
        screen, line = pane.screen, self._typed.get(pane, ("", "\n"))[1]
        text = ""
        rows: list[str] = []
        for y in range(screen.cursor.y):
            row = screen.row(y)
            text += row.plain(0, screen.columns)
            if not row.wrapped:
                rows, text = [*rows, text.rstrip()], ""
        echoes = (n + 1 for n, row in enumerate(rows) if row.endswith(line[-40:]))
        start = max((n for n in echoes if not _COMPLAINT.search(rows[n - 1])), default=0)
        return list(filter(None, rows[start:]))[-_LAST_LINES:]

    def _explain(self, pane: Pane, who: str, kind: str, has_come: bool) -> CodedError:
        came = pane.tracking.process
        if came is not None and came.kind != kind:
            return CodedError("agent_kind_mismatch", f"{who} turned out to be {came.kind}")
        if not pane.closed and came is not None:
            return CodedError("timeout", f"{who} did not become ready")
        said = printable(" · ".join(self._output(pane)))
        if has_come:
            message = f"{who} ended before it was ready{said and ': '}{said}"
            return CodedError("agent_name_not_found", message)
        if is_running(pane) and not shells.waiting_shell(pane):
            return CodedError("timeout", f"{who} did not start: no known agent came in time")
        return CodedError("agent_start_failed", f"{who} did not start{said and ': '}{said}")


def _before_cursor(pane: Pane) -> str:
    cursor = pane.screen.cursor
    return pane.screen.row(cursor.y).plain(0, cursor.x).rstrip()
