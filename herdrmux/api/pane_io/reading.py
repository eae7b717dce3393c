"""A pane's text, and looking for a line in it."""

from collections.abc import Callable, Sequence

from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.api.records import OutputMatch, PaneReadResult, ReadFormat, ReadSource
from herdrmux.errors import CodedError, UserError
from herdrmux.language.patterns import time_limit
from herdrmux.model.herdr.ids import workspace_of
from herdrmux.model.pane import Pane
from herdrmux.terminal.capture import CaptureOptions, capture
from herdrmux.terminal.line import Line
from herdrmux.view.modes.copy.mode import CopyMode

DEFAULT_LINES = 80
MAX_LINES = 1000
MAX_PATTERN_LENGTH = 4096


def is_recent(source: ReadSource) -> bool:
    return source in ("recent", "recent_unwrapped")


def wanted_rows(source: ReadSource, lines: int | None) -> int | None:
    return min(lines, MAX_LINES) if lines is not None else DEFAULT_LINES * is_recent(source) or None


def read_pane(
    pane: Pane, source: ReadSource, lines: int | None, format: ReadFormat = "text"
) -> PaneReadResult:
    screen, mode, wanted = pane.screen, pane.mode, wanted_rows(source, lines)
    rows = list(screen.rows())
    if source == "visible" and isinstance(mode, CopyMode):
        rows = [mode.document.line(mode.caret.top + y) for y in range(mode.document.height)]
    elif is_recent(source) and screen.main_screen is None and wanted is not None:
        rows[:0] = screen.rows(-min(screen.history.size, wanted + 1), 0)
    read = read_rows(pane, rows, source, lines, format)
    if is_recent(source) and screen.main_screen is not None and not read["truncated"]:
        read["truncated"] = True
        read["note"] = "Only the screen was read: a full-screen program keeps its own history."
    return read


def read_rows(
    pane: Pane, rows: Sequence[Line], source: ReadSource, lines: int | None, format: ReadFormat
) -> PaneReadResult:
    end, wanted = len(rows), wanted_rows(source, lines)
    while end and not rows[end - 1].text.strip():
        end -= 1
    start = 0 if wanted is None else max(end - wanted, 0)
    is_styled = format == "ansi" and source != "detection"
    options = CaptureOptions(styles=is_styled, join_wrapped=source == "recent_unwrapped")
    text = capture(rows[start:end], pane.width, options).removesuffix("\n")
    return {
        "pane_id": pane.herdr_id,
        "workspace_id": workspace_of(pane.herdr_id),
        "tab_id": pane.window.herdr_id,
        "source": source,
        "format": format,
        "text": text and "".join(f"{line.rstrip(' ')}\n" for line in text.split("\n")),
        "revision": 0,
        "truncated": start > 0,
        "note": None,
    }


def output_search(
    pane: Pane, match: OutputMatch, source: ReadSource, lines: int | None
) -> Callable[[], tuple[str, PaneReadResult] | None]:
    """A function that gives the first matching line, and the text that it is in."""
    wanted = match["value"]
    try:
        if match["type"] == "regex" and len(wanted) > MAX_PATTERN_LENGTH:
            raise UserError(f"a pattern has at most {MAX_PATTERN_LENGTH} characters")
        pattern = rust_regex(wanted) if match["type"] == "regex" else None
    except UserError as error:
        raise CodedError("invalid_regex", str(error)) from None

    def search() -> tuple[str, PaneReadResult] | None:
        read = read_pane(pane, "recent_unwrapped" if source == "recent" else source, lines)
        try:
            with time_limit():
                for line in read["text"].split("\n")[:-1]:
                    if pattern.search(line) if pattern else wanted in line:
                        return line, read
        except UserError as error:
            raise CodedError("invalid_regex", str(error)) from None
        return None

    return search
