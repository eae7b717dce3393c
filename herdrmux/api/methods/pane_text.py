"""Typing into panes, and reading them."""

from typing import TypedDict

from herdrmux.api import describe, records
from herdrmux.api.context import Api
from herdrmux.api.errors import not_found
from herdrmux.api.lookup import find_pane
from herdrmux.api.pane_io.keys import as_paste, send, spell_keys
from herdrmux.api.pane_io.reading import output_search
from herdrmux.api.pane_io.scrollback import read_far
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32, UInt64
from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.panes import enter_mode, leave_mode
from herdrmux.view.modes.copy.mode import CopyMode


@method("pane.send_text")
def send_text(api: Api, *, pane_id: str, text: str) -> None:
    """Write text as it is: no paste markers, no Enter."""
    send(find_pane(api.world, pane_id), text)


@method("pane.send_keys")
def send_keys(api: Api, *, pane_id: str, keys: list[str]) -> None:
    """Press keys. If one is unknown, none is pressed."""
    send_input(api, pane_id=pane_id, keys=keys)


@method("pane.send_input")
def send_input(api: Api, *, pane_id: str, keys: list[str] | None, text: str = "") -> None:
    """Paste text, then press keys, in one write."""
    pane = find_pane(api.world, pane_id)
    send(pane, as_paste(pane, text) + spell_keys(api.world, pane, keys or ()))
    api.after("send-keys", pane)


@method("pane.read", "pane_read", "read")
async def read(
    api: Api,
    *,
    pane_id: str,
    source: records.ReadSource,
    lines: UInt32 | None,
    format: records.ReadFormat = "text",
    strip_ansi: bool = True,
) -> records.PaneReadResult:
    """A pane's screen, or the end of its history."""
    return await read_far(api, find_pane(api.world, pane_id), source, lines, format)


class OutputMatched(TypedDict):
    pane_id: str
    revision: UInt64
    matched_line: str
    read: records.PaneReadResult


@method("pane.wait_for_output", "output_matched")
async def wait_for_output(
    api: Api,
    *,
    pane_id: str,
    source: records.ReadSource,
    match: records.OutputMatch,
    lines: UInt32 | None,
    timeout_ms: UInt64 | None,
    strip_ansi: bool = True,
) -> OutputMatched:
    """Wait for a matching line, which may be there already."""
    pane = find_pane(api.world, pane_id)
    search = output_search(pane, match, source, lines)

    def look() -> tuple[str, records.PaneReadResult] | None:
        found = search()
        if found is None and pane.closed:
            raise not_found("pane", pane_id)
        return found

    line, text = await api.until(pane, look, timeout_ms, "output match", output=True)
    return {"pane_id": pane.herdr_id, "revision": 0, "matched_line": line, "read": text}


@method("pane.scroll", "pane_info", "pane")
def scroll(api: Api, *, pane_id: str, offset_from_bottom: UInt64) -> records.PaneInfo:
    """Scroll back in copy mode, or with 0 leave it."""
    world, pane = api.world, find_pane(api.world, pane_id)
    offset = min(offset_from_bottom, describe.scroll_info(pane)["max_offset_from_bottom"])
    if offset and not isinstance(pane.mode, CopyMode):
        entered = CopyMode(world, pane, pane)
        entered.exits_at_bottom = True
        enter_mode(world, pane, entered)
    if isinstance(mode := pane.mode, CopyMode):
        mode.caret.scroll_to(mode.document.history_size - offset)
        world.publish(EventName.PANE_CHANGED, pane=pane)
        if not offset:
            leave_mode(world, pane)
    return describe.pane_info(world, pane)


class PaneSelection(TypedDict):
    pane_id: str
    text: str


@method("pane.selection.read", "pane_selection")
def read_selection(
    api: Api,
    *,
    pane_id: str,
    anchor: records.PaneTextPoint,
    cursor: records.PaneTextPoint,
    content_revision: UInt64 | None,
) -> PaneSelection:
    """The text from one cell to another, both included. Row 0 is the oldest in history."""
    pane = find_pane(api.world, pane_id)
    screen = pane.screen
    history = 0 if screen.main_screen else screen.history.size
    (top, left), (bottom, right) = sorted((each["row"], each["col"]) for each in (anchor, cursor))
    if bottom >= history + screen.lines:
        raise UserError(f"the pane's last row is {history + screen.lines - 1}")
    pieces = []
    for y, line in enumerate(screen.rows(top - history, bottom + 1 - history), top):
        text = line.plain(left if y == top else 0, right + 1 if y == bottom else pane.width)
        pieces.append(text if line.wrapped and y != bottom else text.rstrip(" ") + "\n")
    return {"pane_id": pane.herdr_id, "text": "".join(pieces).removesuffix("\n")}
