"""Which server a command means."""

import os
from functools import partial

from herdrmux.cli.herdr.connection import ApiClient, connect_to
from herdrmux.cli.launcher import socket_path
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.errors import CodedError
from herdrmux.system.connections.sockets import DEFAULT_NAME, api_socket_path


def open_api(invocation: Invocation) -> ApiClient:
    """Every command, and the MCP server, reaches its server through this."""
    if invocation.is_for_elsewhere:
        from herdrmux.cli.remote import chosen_machine, remote_api

        return remote_api(chosen_machine(invocation))
    is_chosen = "S" in invocation.flags or "L" in invocation.flags
    inherited = "" if is_chosen else os.environ.get("HERDR_SOCKET_PATH")
    path = inherited or api_socket_path(os.path.abspath(tmux_socket(invocation)))
    return ApiClient(path, partial(connect_to, path))


def tmux_socket(invocation: Invocation) -> str:
    named = os.environ.get("HERDR_SESSION")
    if named and "S" not in invocation.flags and "L" not in invocation.flags:
        invocation = invocation.with_session(named)
    return socket_path(invocation)


def session_name(socket_name: str) -> str:
    return "default" if socket_name == DEFAULT_NAME else socket_name


def own_pane(api: ApiClient) -> str | None:
    """The pane that this process runs in. Raises CodedError if that cannot be told."""
    inherited, conversation = inherited_pane(api), os.environ.get("CODEX_THREAD_ID")
    return checked_pane(api, inherited, conversation) if inherited and conversation else inherited


def checked_pane(api: ApiClient, inherited: str, conversation: str | None) -> str:
    """Codex's daemon gives all its commands the variables of the pane that started it."""
    try:
        caller = {"claimed": inherited, "pid": os.getpid(), "conversation": conversation}
        return str(api.wait("pane.of_caller", lambda *_: caller)["pane_id"])
    except CodedError as error:
        if error.code != "unknown_method":  # to a server that has not been upgraded yet
            raise
    return inherited


def inherited_pane(api: ApiClient) -> str | None:
    """What this process's variables say, unless they are of another server."""
    home = os.environ.get("HERDR_SOCKET_PATH") or api.address
    is_there = not api.is_remote and os.path.realpath(home) == os.path.realpath(api.address)
    return (is_there and os.environ.get("HERDR_PANE_ID")) or None
