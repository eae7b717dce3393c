"""The status line, and the messages that replace it."""

from herdrmux.language.styled_text import styled_width
from herdrmux.language.styles import apply_style
from herdrmux.model.client import Client, Message, Picture
from herdrmux.model.session import Session
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.colours import DEFAULT
from herdrmux.terminal.style import Style
from herdrmux.view.badges import BadgedContext, waiting_elsewhere
from herdrmux.view.format_draw import DrawnRow, draw_format
from herdrmux.view.rows import Row, cut, paste, row_width


def option_style(context: FormatContext, name: str) -> Style:
    return apply_style(context.expand(context.option(name) or ""))


def status_is_on_top(session: Session) -> bool:
    return session.options.text("status-position") == "top"


def status_top(client: Client) -> int:
    """The screen row of the first status line."""
    on_top = client.session is not None and status_is_on_top(client.session)
    return 0 if on_top else client.terminal.height - max(client.status_lines, 1)


def window_top(client: Client) -> int:
    """The screen row at which the window starts."""
    return client.status_lines if client.session and status_is_on_top(client.session) else 0


def message_row(client: Client) -> int:
    """The screen row of messages and prompts."""
    line = int(client.session.options.text("message-line")) if client.session else 0
    return status_top(client) + min(line, max(client.status_lines, 1) - 1)


def draw_status(context: FormatContext, client: Client, session: Session) -> list[DrawnRow]:
    style, options = option_style(context, "status-style"), session.options
    fg, bg = options.number("status-fg"), options.number("status-bg")
    style = style._replace(
        fg=style.fg if fg == DEFAULT else fg, bg=style.bg if bg == DEFAULT else bg
    )
    badged, templates = BadgedContext(**vars(context)), options.get("status-format")
    lines = [
        draw_format(
            badged.expand(templates.get(line, ""), with_time=True), client.terminal.width, style
        )
        for line in range(client.status_lines)
    ]
    if lines and (count := waiting_elsewhere(badged)):
        piece = draw_format(count, styled_width(count), style).row
        if not any(_text(piece) in _text(line.row) for line in lines):
            lines[0] = _with_piece(lines[0], piece)
    return lines


def _text(row: Row) -> str:
    return "".join(run.text for run in row)


def _with_piece(line: DrawnRow, piece: Row) -> DrawnRow:
    """Where a theme has left it out: in the last gap that is wide enough, or else at the end."""
    width = row_width(piece)
    places = range(row_width(line.row) - width, -1, -1)
    gaps = (x for x in places if _text(cut(line.row, x, x + width)).isspace())
    return line._replace(row=paste(line.row, next(gaps, max(places.start, 0)), piece))


def draw_message(context: FormatContext, client: Client, message: Message) -> Picture:
    text = message.text.replace("#", "##") if message.literal else message.text
    drawn = draw_format(text, client.terminal.width, option_style(context, "message-style"))
    return Picture(0, message_row(client), [drawn.row])
