"""The colours of the inbox and the sidebar, and their way to the screen."""

from collections.abc import Sequence

from prompt_toolkit.layout import Float, FloatContainer, FormattedTextControl, Layout, Window
from prompt_toolkit.styles import Style

from herdrmux.client.covering import WidgetRow
from herdrmux.client.panels.lines import Line, line_width
from herdrmux.client.widget_cells import lay_out
from herdrmux.wire.screen_protocol import Widget

# The background is the terminal's own, and may be dark or light. No grey reads on both once it is
# reduced to 8 or 16 colours, so faint text is dimmed instead. The other colours were chosen for
# what they are reduced to as well: gold, for one, would become red.
_STYLE = Style.from_dict(
    {
        "frame": "dim",
        "faint": "dim",
        "strong": "bold",
        "machine": "ansimagenta",
        "key": "#008787 bold",
        "problem": "ansired bold",
        "success": "ansigreen bold",
        "added": "ansigreen",
        "removed": "ansired",
        "caret": "reverse",
        "match": "bold underline",
        "selected": "bg:#303030 #eeeeee",
        "selected faint": "#bcbcbc nodim",
        "selected machine": "#ffafff",
        "selected key": "#5fd7d7",
        "selected problem": "#ff8787",
        "selected added": "#87ff87",
        "selected removed": "#ff8787",
        "badge": "bg:#444444 #d0d0d0",
        "badge blocked": "bg:#d70000 #ffffff bold",
        "badge failed": "bg:#870000 #ffffff bold",
        "badge exited": "bg:#870000 #ffffff bold",
        "badge limited": "bg:#8700af #ffffff bold",
        "badge stopped": "bg:#ffaf00 #000000",
        "badge done": "bg:#005fd7 #ffffff bold",
        "badge working": "bg:#d7d700 #000000",
    }
)


class PanelCanvas:
    """prompt_toolkit lays out a line again only if it reads differently."""

    def __init__(self) -> None:
        self._drawn: dict[object, WidgetRow] = {}

    def draw(self, lines: Sequence[Line], x: int = 0) -> list[WidgetRow]:
        known, self._drawn = self._drawn, {}
        for y, line in enumerate(lines):
            key = x, y, *(piece[:2] for piece in line)
            self._drawn[key] = known.get(key) or _laid_out(line, x)._replace(y=y)
        return list(self._drawn.values())


def _laid_out(line: Line, x: int) -> WidgetRow:
    width = max(line_width(line), 1)
    control = FormattedTextControl([(style and f"class:{style}", text) for style, text, _ in line])
    floating = Float(Window(control), left=0, top=0, width=width, height=1)
    layout = Layout(FloatContainer(Window(), [floating]))
    return lay_out(layout, [Widget("panel", 0, 0, width, 1, {})], _STYLE)[0]._replace(x=x)
