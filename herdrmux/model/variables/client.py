"""Format variables about a client."""

from herdrmux.model.client import Client
from herdrmux.model.clients.terminal_features import FEATURES
from herdrmux.model.clients.viewport import viewport
from herdrmux.model.variables.table import Variables
from herdrmux.terminal.colours import components

_FLAG_ORDER = (
    *("focused", "control-mode", "ignore-size", "no-detach-on-destroy", "no-output", "wait-exit"),
    *("pause-after", "read-only", "active-pane", "suspended", "UTF-8"),
)


def _flags(client: Client) -> str:
    shown = {flag: flag for flag in client.flags}
    if client.control and client.control.pause_after is not None:
        shown["pause-after"] = f"pause-after={client.control.pause_after}"
    attached = ["attached"] if client.session else []
    return ",".join(attached + [shown[flag] for flag in _FLAG_ORDER if flag in shown])


def _of_terminal(client: Client, value: int) -> int | None:
    """Known only for a terminal that is being drawn on."""
    is_drawn = client.session and not client.control and "suspended" not in client.flags
    return value if is_drawn else None


def _theme(client: Client) -> str | None:
    parts = components(client.terminal.background)
    return client.terminal.theme or (parts and ("light" if sum(parts) > 382 else "dark"))


VARIABLES: Variables[Client] = {
    "client_activity": lambda _, client: client.activity,
    "client_cell_height": lambda _, client: _of_terminal(client, client.terminal.cell_height),
    "client_cell_width": lambda _, client: _of_terminal(client, client.terminal.cell_width),
    "client_control_mode": lambda _, client: "control-mode" in client.flags,
    "client_created": lambda _, client: client.created,
    "client_discarded": lambda _, client: 0,  # a slow client skips frames; none is cut short
    "client_flags": lambda _, client: _flags(client),
    "client_height": lambda _, client: _of_terminal(client, client.terminal.height),
    "client_key_table": lambda _, client: client.key_table or client.default_key_table,
    "client_last_session": lambda _, client: client.last_session and client.last_session.name,
    "client_name": lambda _, client: client.name,
    "client_pid": lambda _, client: client.pid,
    "client_prefix": lambda _, client: client.key_table not in (None, client.default_key_table),
    "client_readonly": lambda _, client: "read-only" in client.flags,
    "client_session": lambda _, client: client.session and client.session.name,
    "client_termfeatures": lambda _, client: ",".join(
        name for name in FEATURES if name in client.terminal.features
    ),
    "client_termname": lambda _, client: client.terminal.name,
    "client_termtype": lambda _, client: client.terminal.program,
    "client_theme": lambda _, client: _theme(client),
    "client_tty": lambda _, client: client.terminal.tty,
    "client_uid": lambda _, client: client.uid,
    "client_user": lambda _, client: client.user,
    "client_utf8": lambda _, client: "UTF-8" in client.flags,
    "client_width": lambda _, client: client.terminal.width,
    "client_written": lambda _, client: client.written,
    "window_bigger": lambda _, client: viewport(client).is_partial,
    "window_offset_x": lambda _, client: view.x if (view := viewport(client)).is_partial else None,
    "window_offset_y": lambda _, client: view.y if (view := viewport(client)).is_partial else None,
}
