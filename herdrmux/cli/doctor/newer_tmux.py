"""The names that tmux has gained since 3.6a, which herdrmux lacks."""

import re
from fnmatch import fnmatchcase

# Commands, options and hooks, by the version that brought them.
_NAMES = {
    "3.7": """
        new-pane newp copy-mode-current-line-number-style copy-mode-line-number-style
        copy-mode-line-numbers focus-follows-mouse get-clipboard message-format
        prompt-command-cursor-style tree-mode-preview-format tree-mode-preview-style
        window-pane-current-status-format window-pane-status-format
        recentre-top-bottom scroll-exit-off scroll-exit-on scroll-exit-toggle scroll-to-mouse
    """,
    "3.8": """
        switch-mode theme dark-theme-* light-theme-* copy-mode-current-line-style
        display-panes-border-style display-panes-format pane-scrollbars-timeout
        prompt-command-cursor-colour switch-mode-match-style tree-mode-border-style
        tree-mode-selection-style after-swap-window client-closed client-created
        marked-pane-changed pane-activity pane-bell pane-command-finished pane-command-started
        pane-created pane-mode-entered pane-mode-exited pane-moved pane-prompt-closed
        pane-prompt-opened pane-resized pane-shell-prompt session-added-to-group
        session-removed-from-group window-closed window-created window-unzoomed window-zoomed
        line-numbers-off line-numbers-on line-numbers-toggle refresh-now refresh-off refresh-on
        refresh-toggle
    """,
}
_FLAGS = {
    "3.7": """
        capture-pane:FHL command-prompt:Ce kill-session:g list-keys:F paste-buffer:S
        split-window:ERSkms switch-client:O list-*:Or
    """,
    "3.8": """
        break-pane:WXYxy capture-pane:R choose-tree:hk choose-client:hik choose-buffer:k
        customize-mode:k command-prompt:P copy-mode:k display-panes:Zks move-pane:DLMPRUXYz
        server-access:g set-hook:BET show-options:F show-hooks:BF split-window:BTW
        wait-for:EFlvw kill-*:f new-window:E respawn-*:E
    """,
}


def version_with(name: str) -> str | None:
    for version, patterns in _NAMES.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns.split()):
            return version
    return None


def version_needed(error: str) -> str | None:
    """The first version of tmux in which this error would not occur, if one is known."""
    if found := re.fullmatch(r"(?:invalid option|unknown command): ([^\[]+)(?:\[\d+\])?", error):
        return version_with(found[1])
    if found := re.fullmatch(r"command (\S+): unknown flag -(.)", error):
        for version, entries in _FLAGS.items():
            for pattern, _, letters in (entry.partition(":") for entry in entries.split()):
                if fnmatchcase(found[1], pattern) and found[2] in letters:
                    return version
    return None


def advice_on_version(version: str) -> str:
    return (
        f"It needs tmux {version}, and herdrmux is as 3.6a. To keep it for tmux, write "
        f"`if -F '#{{>=:#{{version}},{version}}}' 'THE LINE'`."
    )
