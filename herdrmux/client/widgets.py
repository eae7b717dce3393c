"""The server's widgets, built from prompt_toolkit's parts. A new kind is one function here."""

from collections.abc import Callable

from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import Container, Float, FormattedTextControl, VSplit, Window
from prompt_toolkit.styles import Style

from herdrmux.terminal.width import cut_cells, text_width
from herdrmux.wire.screen_protocol import Widget

STYLE = Style.from_dict(
    {
        "list.text": "bg:#3a3a3a #eeeeee",
        "list.help": "bg:#303030 #b2b2b2",
        "list.selected": "bg:ansiyellow ansiblack",
        "list.track": "bg:#303030",
        "list.thumb": "bg:#808080",
    }
)


def build_widget(widget: Widget) -> Float | None:
    if (build := _BUILDERS.get(widget.kind)) is None:
        return None
    return Float(
        build(widget), left=widget.x, top=widget.y, width=widget.width, height=widget.height
    )


def _list(widget: Widget) -> Container:
    """`rows` are the names and help in view: from number `first`, of `count` in all."""
    content, height = widget.content, widget.height
    first, count = content["first"], content["count"]
    bar_width = int(count > height)
    text_cells = min(content["text_cells"] + 2, widget.width - bar_width)

    def column(index: int, name: str, width: int) -> Window:
        fragments: StyleAndTextTuples = [
            (
                "class:list.selected" if number == content["selected"] else f"class:list.{name}",
                _padded(row[index], width) + "\n",
            )
            for number, row in enumerate(content["rows"], first)
        ]
        return Window(FormattedTextControl(fragments), width=width)

    thumb = max(height * height // max(count, 1), 1)
    above = round((height - thumb) * first / max(count - height, 1))
    bar: StyleAndTextTuples = [
        ("class:list.thumb" if above <= y < above + thumb else "class:list.track", " \n")
        for y in range(height)
    ]
    return VSplit(
        [
            column(0, "text", text_cells),
            column(1, "help", widget.width - text_cells - bar_width),
            Window(FormattedTextControl(bar), width=bar_width),
        ]
    )


def _padded(text: str, width: int) -> str:
    text = "".join(filter(str.isprintable, text))
    if text_width(text) > width - 2:
        text = cut_cells(text, 0, max(width - 3, 0)) + "…"
    return " " + text + " " * (width - 1 - text_width(text))


_BUILDERS: dict[str, Callable[[Widget], Container]] = {"list": _list}
