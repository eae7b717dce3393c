"""Reading back through a full-screen agent's own history, by turning the mouse wheel."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from herdrmux.agents.state import AgentState
from herdrmux.api.context import Api
from herdrmux.api.pane_io.reading import MAX_LINES, is_recent, read_pane, read_rows
from herdrmux.api.readiness import is_blocked, is_in_front
from herdrmux.api.records import PaneReadResult, ReadFormat, ReadSource
from herdrmux.model.pane import Pane
from herdrmux.terminal import modes
from herdrmux.terminal.input.key_encoder import encode_mouse
from herdrmux.terminal.input.keys import Mouse
from herdrmux.terminal.line import Line

MAX_SCROLL_SECONDS = 30.0
# An agent that has not redrawn by then has nothing further to show.
_REACTION_SECONDS = 1.0
_QUIET_SECONDS = 0.06
_WHEEL_UP, _WHEEL_DOWN = 64, 65

Page = Sequence[Line]


async def read_far(
    api: Api, pane: Pane, source: ReadSource, lines: int | None, format: ReadFormat
) -> PaneReadResult:
    """As `read_pane`, but past the screen of an agent if `lines` asks for that."""
    read = read_pane(pane, source, lines, format)
    is_long = is_recent(source) and lines is not None and lines > pane.height
    if not is_long or pane.agent is None or pane.screen.main_screen is None:
        return read
    if reason := _hindrance(api, pane) or (pane.input.held is not None and "the pane is in use"):
        return {**read, "truncated": True, "note": f"Only the screen was read: {reason}."}
    pane.hold_input()
    try:
        scroller = _Scroller(api, pane)
        rows, reason = await scroller.read(min(lines or 0, MAX_LINES))
    finally:
        pane.release_input()
    read = read_rows(pane, rows, source, lines, format)
    if scroller.is_doubtful:
        note = (
            "Rows may be missing or repeated: the agent's pages look too much alike to be joined."
        )
        return {**read, "truncated": True, "note": note}
    if reason and not read["truncated"]:
        return {**read, "truncated": True, "note": f"Earlier text was not read: {reason}."}
    return read


def _hindrance(api: Api, pane: Pane) -> str:
    is_idle = pane.agent and pane.agent.state in (AgentState.IDLE, AgentState.DONE)
    if pane.closed or not is_idle or not is_in_front(pane) or is_blocked(api.world, pane):
        return "the agent is not idle"
    if pane.input_off or modes.MOUSE_TRACKING.isdisjoint(pane.screen.mode):
        return "the agent does not take the mouse wheel"
    return "somebody is typing in the pane" if pane.input.held else ""


def _keys(page: Page, width: int) -> list[str]:
    """The right of a row may be a scrollbar or a side panel, which does not move with it."""
    return [line.plain(0, width * 2 // 3).rstrip() for line in page]


def find_shift(before: Sequence[str], after: Sequence[str]) -> tuple[int, int, int] | None:
    """How far the text moved down, and the rows of `before` that moved together."""
    best, found = 0, None
    for shift in range(1, len(before)):
        pairs = range(min(len(before), len(after) - shift))
        for is_same, run in groupby(pairs, key=lambda y, n=shift: before[y] == after[y + n]):  # type: ignore[misc]
            rows = list(run)
            weight = sum(len(before[y].strip()) for y in rows if before[y] != after[y] and is_same)
            if weight > best:
                best, found = weight, (shift, rows[0], rows[-1] + 1)
    return found


def is_repetitive(page: Sequence[str]) -> bool:
    """Whether some rows come again in the same order, so that it fits another page in two ways."""
    rows = [row for row in page if any(map(str.isalnum, row))]
    runs = list(zip(rows, rows[1:], rows[2:], strict=False))
    return 2 * len(set(runs)) <= len(runs) and bool(runs)


class _Scroller:
    def __init__(self, api: Api, pane: Pane) -> None:
        self._api, self._pane = api, pane
        self._clock = asyncio.get_running_loop().time
        self._notches, self.is_doubtful = 0, False

    def _page(self) -> Page:
        screen = self._pane.screen.snapshot()
        return [screen.line(y) for y in range(screen.height)]

    def _shown(self) -> list[str]:
        return _keys(self._page(), self._pane.width)

    async def read(self, wanted: int) -> tuple[Page, str]:
        """The rows, and why they stop short of the top if they do."""
        first = self._shown()
        try:
            return await self._climb(wanted)
        finally:
            for _ in range(8):
                if self._shown() == first or not await self._turn(_WHEEL_DOWN, self._notches + 3):
                    break

    async def _climb(self, wanted: int) -> tuple[Page, str]:
        pane, page, before = self._pane, self._page(), self._shown()
        rows = dict(enumerate(page))  # by where each would be on the screen before any scrolling
        climbed, step, reason, deadline = 0, 1, "", self._clock() + MAX_SCROLL_SECONDS
        while climbed < wanted and not (reason := _hindrance(self._api, pane)):
            self._notches += step
            self.is_doubtful |= is_repetitive(before)
            if not await self._turn(_WHEEL_UP, step):
                break
            page, after = self._page(), self._shown()
            if (found := find_shift(before, after)) is None:
                is_at_top = sum(a != b for a, b in zip(before, after, strict=False)) <= 2
                reason = "" if is_at_top else "the agent's pages could not be joined"
                break
            shift, start, end = found
            climbed, before = climbed + shift, after
            # Rows above `start` may be a fixed heading: the next page writes over those.
            rows |= {y - climbed: page[y] for y in range(min(start + shift + 1, end + shift))}
            step = min(max(step * (end - start + shift) // (2 * shift), 1), 2 * step)
            if self._clock() > deadline or self._api.peer.gone.done():
                reason = "scrolling took too long"
                break
        return [rows[y] for y in sorted(rows)], reason

    async def _turn(self, button: int, notches: int) -> bool:
        """Whether the screen changed. Returns once it has settled."""
        pane, before, changed = self._pane, self._shown(), asyncio.Event()
        if not is_in_front(pane):
            return False
        report = encode_mouse(
            Mouse(button, pane.width // 3, pane.height // 3, False), pane.screen.mode
        )
        pane.send(report.decode(errors="surrogateescape") * notches)
        with self._api.watches.following(pane, changed.set, output=True), suppress(TimeoutError):
            async with asyncio.timeout(_REACTION_SECONDS):
                while self._shown() == before:
                    await changed.wait()
                    changed.clear()
                settled = before
                while settled != (settled := self._shown()):
                    await asyncio.sleep(_QUIET_SECONDS)
        return self._shown() != before
