"""What the inbox and the sidebar share in their looks."""

from prompt_toolkit.layout import (
    Container,
    Float,
    FloatContainer,
    FormattedTextControl,
    Layout,
    Window,
)
from prompt_toolkit.styles import Style

from herdrmux.client.covering import WidgetRow
from herdrmux.client.widget_cells import lay_out
from herdrmux.terminal.width import cut_cells, text_width
from herdrmux.wire.screen_protocol import Widget

Line = list[tuple[str, str]]  # fragments: the style's classes, and text

MARKS = {"blocked": "!", "done": "✓", "working": "●", "idle": "○", "unknown": "?", "stale": "~"}
MARKS |= {"failed": "✗", "limited": "◷", "exited": "†", "suspended": "‖", "asleep": "z"}

# The background is the terminal's own, so the rest must read on dark and on light.
_STYLE = Style.from_dict(
    {
        "frame": "#808080",
        "faint": "#878787",
        "strong": "bold",
        "branch": "ansimagenta",
        "machine": "ansicyan",
        "key": "ansicyan bold",
        "problem": "ansired bold",
        "success": "ansigreen bold",
        "caret": "reverse",
        "blocked": "ansired bold",
        "failed": "ansired bold",
        "exited": "ansired bold",
        "limited": "ansimagenta bold",
        "suspended": "#878787",
        "asleep": "#878787",
        "done": "ansiblue bold",
        "working": "ansiyellow",
        "idle": "#878787",
        "unknown": "#878787",
        "stale": "#878787",
        "selected": "bg:#3a3a3a #eeeeee",
        "selected faint": "#bcbcbc",
        "selected branch": "#d7afff",
        "selected machine": "#87d7d7",
        "badge blocked": "bg:#d70000 #ffffff bold",
        "badge failed": "bg:#870000 #ffffff bold",
        "badge exited": "bg:#870000 #ffffff bold",
        "badge limited": "bg:#8700af #ffffff bold",
        "badge suspended": "bg:#444444 #d0d0d0",
        "badge asleep": "bg:#444444 #d0d0d0",
        "badge done": "bg:#005fd7 #ffffff bold",
        "badge working": "bg:#ffd700 #000000",
        "badge idle": "bg:#444444 #d0d0d0",
        "badge unknown": "bg:#444444 #d0d0d0",
        "badge stale": "bg:#444444 #d0d0d0",
    }
)


def inert(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def fitted(text: str, width: int, keep_end: bool = False) -> str:
    """Exactly `width` cells."""
    text, width = inert(text), max(width, 0)
    if (have := text_width(text)) <= width:
        return text + " " * (width - have)
    if keep_end:
        return "…"[:width] + cut_cells(text, have - width + 1, have)
    return cut_cells(text, 0, width - 1) + "…" if width else ""


def line_width(line: Line) -> int:
    return sum(text_width(text) for _, text in line)


def age(seconds: float, coarse: bool = False) -> str:
    """A `coarse` age changes only once a minute."""
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= size:
            return f"{int(seconds // size)}{unit}"
    return "<1m" if coarse else f"{max(int(seconds), 0)}s"


def lines_window(lines: list[Line], height: int) -> Window:
    fragments = [
        (f"class:{names}" if names else "", text)
        for line in lines[:height]
        for names, text in (*line, ("", "\n"))
    ]
    return Window(FormattedTextControl([*fragments]), height=height)


def bar(char: str, width: int | None = None, height: int | None = None) -> Window:
    return Window(char=char, style="class:frame", width=width, height=height)


def draw(container: Container, x: int, y: int, width: int, height: int) -> list[WidgetRow]:
    floating = Float(container, left=x, top=y, width=width, height=height)
    layout = Layout(FloatContainer(Window(), [floating]))
    return lay_out(layout, [Widget("panel", x, y, width, height, {})], _STYLE)
