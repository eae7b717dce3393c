"""Format variables about a client."""

from herdrmux.model.client import Client
from herdrmux.model.variables.table import Variables
from herdrmux.model.viewport import viewport
from herdrmux.terminal.colours import components

_FLAG_ORDER = (
    *("focused", "control-mode", "ignore-size", "no-detach-on-destroy", "no-output", "wait-exit"),
    *("read-only", "active-pane", "suspended", "UTF-8"),
)


def _flags(client: Client) -> str:
    attached = ["attached"] if client.session else []
    return ",".join(attached + [flag for flag in _FLAG_ORDER if flag in client.flags])


def _theme(client: Client) -> str | None:
    parts = components(client.terminal.background)
    return parts and ("light" if sum(parts) > 382 else "dark")


VARIABLES: Variables[Client] = {
    "client_activity": lambda _, client: client.activity,
    "client_cell_height": lambda _, client: client.terminal.cell_height,
    "client_cell_width": lambda _, client: client.terminal.cell_width,
    "client_control_mode": lambda _, client: "control-mode" in client.flags,
    "client_created": lambda _, client: client.created,
    "client_flags": lambda _, client: _flags(client),
    "client_height": lambda _, client: client.terminal.height,
    "client_key_table": lambda _, client: client.key_table or client.default_key_table,
    "client_last_session": lambda _, client: client.last_session and client.last_session.name,
    "client_name": lambda _, client: client.name,
    "client_pid": lambda _, client: client.pid,
    "client_prefix": lambda _, client: client.key_table not in (None, client.default_key_table),
    "client_readonly": lambda _, client: "read-only" in client.flags,
    "client_session": lambda _, client: client.session and client.session.name,
    "client_termfeatures": lambda _, client: ",".join(
        sorted(client.terminal.features, key=str.lower)
    ),
    "client_termname": lambda _, client: client.terminal.name,
    "client_termtype": lambda _, client: client.terminal.program,
    "client_theme": lambda _, client: _theme(client),
    "client_tty": lambda _, client: client.terminal.tty,
    "client_uid": lambda _, client: client.uid,
    "client_user": lambda world, _: world.facts.user,
    "client_utf8": lambda _, client: "UTF-8" in client.flags,
    "client_width": lambda _, client: client.terminal.width,
    "window_bigger": lambda _, client: viewport(client).is_partial,
    "window_offset_x": lambda _, client: view.x if (view := viewport(client)).is_partial else None,
    "window_offset_y": lambda _, client: view.y if (view := viewport(client)).is_partial else None,
}
