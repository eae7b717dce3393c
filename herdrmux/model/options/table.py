"""Every built-in option and hook, in the order in which `show-options` prints them."""

import re

from herdrmux.errors import UserError
from herdrmux.model.options.kinds import Commands, Option, Scope
from herdrmux.model.options.server_options import SERVER_OPTIONS
from herdrmux.model.options.session_options import SESSION_OPTIONS
from herdrmux.model.options.window_options import WINDOW_OPTIONS

_COMMANDS_WITH_HOOKS = """
    bind-key capture-pane copy-mode display-message display-panes kill-pane list-buffers
    list-clients list-keys list-panes list-sessions list-windows load-buffer lock-server
    new-session new-window paste-buffer pipe-pane queue refresh-client rename-session
    rename-window resize-pane resize-window save-buffer select-layout select-pane select-window
    send-keys set-buffer set-environment set-hook set-option show-environment show-messages
    show-options split-window unbind-key
"""
_EVENT_HOOKS = (
    ("alert-activity", Scope.SESSION, "a monitored window prints"),
    ("alert-bell", Scope.SESSION, "a monitored window rings"),
    ("alert-silence", Scope.SESSION, "a monitored window has been silent"),
    ("client-active", Scope.SESSION, "a client becomes the latest of its window"),
    ("client-attached", Scope.SESSION, "a client attaches"),
    ("client-detached", Scope.SESSION, "a client detaches"),
    ("client-focus-in", Scope.SESSION, "a client's terminal gains focus"),
    ("client-focus-out", Scope.SESSION, "a client's terminal loses focus"),
    ("client-resized", Scope.SESSION, "a client changes size"),
    ("client-session-changed", Scope.SESSION, "a client moves to a session"),
    ("client-light-theme", Scope.SESSION, "a client's terminal turns light"),
    ("client-dark-theme", Scope.SESSION, "a client's terminal turns dark"),
    ("command-error", Scope.SESSION, "a command fails"),
    ("pane-died", Scope.PANE, "a pane's program ends and the pane remains"),
    ("pane-exited", Scope.PANE, "a pane's program ends and the pane closes"),
    ("pane-focus-in", Scope.PANE, "a pane gains focus"),
    ("pane-focus-out", Scope.PANE, "a pane loses focus"),
    ("pane-mode-changed", Scope.PANE, "a pane enters or leaves a mode"),
    ("pane-set-clipboard", Scope.PANE, "a program sets the clipboard"),
    ("pane-title-changed", Scope.PANE, "a pane's title changes"),
    ("session-closed", Scope.SESSION, "a session ends"),
    ("session-created", Scope.SESSION, "a session is made"),
    ("session-renamed", Scope.SESSION, "a session is renamed"),
    ("session-window-changed", Scope.SESSION, "a session's current window changes"),
    ("window-layout-changed", Scope.WINDOW, "a window's layout changes"),
    ("window-linked", Scope.SESSION, "a window joins a session"),
    ("window-pane-changed", Scope.WINDOW, "a window's active pane changes"),
    ("window-renamed", Scope.WINDOW, "a window is renamed"),
    ("window-resized", Scope.WINDOW, "a window changes size"),
    ("window-unlinked", Scope.SESSION, "a window leaves a session"),
)


def _hook(name: str, scope: Scope, doc: str) -> Option:
    return Option(name, scope, Commands(), (), doc, separators="", is_hook=True)


OPTIONS = {
    option.name: option
    for option in (
        *SERVER_OPTIONS,
        *SESSION_OPTIONS,
        *WINDOW_OPTIONS,
        *(
            _hook(f"after-{name}", Scope.SESSION, f"Runs after {name}.")
            for name in _COMMANDS_WITH_HOOKS.split()
        ),
        *(_hook(name, scope, f"Runs when {when}.") for name, scope, when in _EVENT_HOOKS),
    )
}
HOOKS = {name for name, option in OPTIONS.items() if option.is_hook}
_AMERICAN_NAMES = {name.replace("colour", "color"): name for name in OPTIONS if "colour" in name}
_INDEXED = re.compile(r"([^\[]+)\[([0-9]{1,10})\]")


class UnknownOption(UserError):
    pass


def split_index(text: str) -> tuple[str, int | None]:
    """`name[3]` as its name and index."""
    match = _INDEXED.fullmatch(text) if text.endswith("]") else None
    return (match[1], int(match[2])) if match else (text, None)


def match_option(text: str) -> tuple[str, int | None]:
    """The full name and the index of an option, which may be abbreviated."""
    name, index = split_index(text)
    name = _AMERICAN_NAMES.get(name, name)
    if name in OPTIONS or (name.startswith("@") and "[" not in name):
        return name, index
    matches = [candidate for candidate in OPTIONS if candidate.startswith(name)]
    if len(matches) != 1:
        is_ambiguous = matches or "[" in name  # which is what tmux calls a bad index
        raise UnknownOption(f"{'ambiguous' if is_ambiguous else 'invalid'} option: {text}")
    return matches[0], index
