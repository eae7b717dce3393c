"""The status line, and the messages that replace it."""

from herdrmux.language.styles import apply_style
from herdrmux.model.client import Client, Message, Picture
from herdrmux.model.session import Session
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.colours import DEFAULT
from herdrmux.terminal.style import Style
from herdrmux.view.badges import BadgedContext
from herdrmux.view.format_draw import DrawnRow, draw_format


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
    return [
        draw_format(
            badged.expand(templates.get(line, ""), with_time=True), client.terminal.width, style
        )
        for line in range(client.status_lines)
    ]


def draw_message(context: FormatContext, client: Client, message: Message) -> Picture:
    text = message.text.replace("#", "##") if message.literal else message.text
    drawn = draw_format(text, client.terminal.width, option_style(context, "message-style"))
    return Picture(0, message_row(client), [drawn.row])
