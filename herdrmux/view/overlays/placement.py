"""Where -x and -y put a menu or a popup."""

import re
from dataclasses import replace

from herdrmux.model.client import Client
from herdrmux.model.clients.viewport import viewport
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.input.keys import Mouse
from herdrmux.view.status import draw_status, status_is_on_top, status_top, window_top

_X_LETTERS = {
    "C": "centre_x",
    "R": "pane_right",
    "P": "pane_left",
    "M": "mouse_centre_x",
    "W": "window_status_line_x",
}
_Y_LETTERS = {
    "C": "centre_y",
    "P": "pane_bottom",
    "M": "mouse_top",
    "S": "status_line_y",
    "W": "window_status_line_y",
}


def place(
    context: FormatContext,
    client: Client,
    size: tuple[int, int],
    x: str | None,
    y: str | None,
    mouse: Mouse | None,
) -> tuple[int, int]:
    """The top left corner. `y` names the row below the box, as tmux has it."""
    (width, height), terminal = size, client.terminal
    known = {
        "width": width,
        "height": height,
        "centre_x": max((terminal.width - 1) // 2 - width // 2, 0),
        "centre_y": (terminal.height - 1) // 2 + height // 2,
        **_by_pane(context, client, width, height),
        **_by_status_line(context, client, height),
        **(_by_mouse(mouse, terminal.height, width, height) if mouse else {}),
    }
    variables = {f"popup_{name}": value for name, value in known.items()}
    context = replace(context, extra={**context.extra, **variables})

    def number(text: str | None, letters: dict[str, str]) -> int:
        text = "C" if text is None else text
        if text in letters:
            return known.get(letters[text], 0)
        digits = re.match(r"\s*[+-]?[0-9]{1,18}", context.expand(text), re.ASCII)
        return int(digits[0]) if digits else 0

    return (
        max(min(number(x, _X_LETTERS), terminal.width - width), 0),
        max(min(number(y, _Y_LETTERS) - height, terminal.height - height), 0),
    )


def _by_pane(context: FormatContext, client: Client, width: int, height: int) -> dict[str, int]:
    if (pane := context.pane) is None:
        return {}
    view, rows = viewport(client), client.terminal.height
    left, top = pane.x - view.x, pane.y - view.y + window_top(client)
    return {
        "pane_left": left,
        "pane_right": max(left + pane.width - width, 0),
        "pane_top": top + height if top + height < rows else rows - height,
        "pane_bottom": top + pane.height,
    }


def _by_status_line(context: FormatContext, client: Client, height: int) -> dict[str, int]:
    session = client.session
    if session is None or not client.status_lines:
        return {}
    on_top = status_is_on_top(session)
    known = {"status_line_y": client.status_lines + height if on_top else status_top(client)}
    wanted = f"window|{context.link.index}" if context.link else ""
    lines = draw_status(context.at(Target.of_session(session)), client, session)
    for number, line in enumerate(lines):
        for name, start, _ in line.ranges:
            if name == wanted:
                y = number + 1 + height if on_top else status_top(client) + number
                return {**known, "window_status_line_x": start, "window_status_line_y": y}
    return known


def _by_mouse(mouse: Mouse, rows: int, width: int, height: int) -> dict[str, int]:
    return {
        "mouse_x": mouse.x,
        "mouse_y": mouse.y,
        "mouse_centre_x": max(mouse.x - width // 2, 0),
        "mouse_centre_y": min(mouse.y - height // 2, rows - height),
        "mouse_top": min(mouse.y + height, rows - 1),
        "mouse_bottom": max(mouse.y - height, 0),
    }
