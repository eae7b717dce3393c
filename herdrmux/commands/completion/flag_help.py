"""A line about each flag of each command, for the completion menu."""

import re

from herdrmux.language.syntax import Signature

# Flags that mean the same wherever they take this kind of value.
_BY_VALUE = {
    "border-lines": "The kind of line around it",
    "border-style": "The style of its border",
    "buffer-name": "The buffer; the newest if not given",
    "dst-pane": "The pane to go to",
    "dst-window": "The window to go to",
    "environment": "Set NAME=value for the program",
    "filter": "Only those for which this format is true",
    "flags": "Client flags, such as read-only",
    "format": "The format of what is shown",
    "key-format": "The format of each line's shortcut",
    "key-table": "The key table",
    "position": "A number, a format, or one of C R P M W S",
    "size": "Cells, or a percentage",
    "sort-order": "The field to sort by",
    "src-pane": "The pane to take",
    "src-window": "The window to take",
    "start-directory": "The directory to start in",
    "style": "Its style",
    "target-client": "The client",
    "target-pane": "The pane",
    "target-session": "The session",
    "target-window": "The window",
    "title": "Its title",
    "window-name": "The window's name",
    "height": "The height",
    "width": "The width",
}

_INSERTING = "a After the target window|b Before the target window|d Do not select it"
_SPLITTING = "b Left of or above the target|d Do not select it|f Across the whole window"
_SPLITTING += "|h Side by side|v One above the other"
_DIRECTIONS = "D Down|L Left|R Right|U Up"
_PICKING = "N Start without the preview|r Reverse the order|Z Zoom the pane meanwhile"
_SCOPES = "g Global|p The pane's|s The server's|w The window's"
_SETTING = f"{_SCOPES}|a Append|F Expand formats in the value|o Only if it is not set"
_SETTING += "|q No error for an unknown option|u Unset|U Unset, in the window's panes too"
_SHOWING = f"{_SCOPES}|A Inherited ones too|H Hooks too|q No error if it is not set|v Values only"
_ZOOM = "Z Keep the window zoomed"
_INPUT = "d Turn its input off|e Turn its input on"

_BY_COMMAND = {
    "attach-session": "c The session's new directory|d Detach its other clients|r Read-only"
    "|E Skip update-environment|x Detach its other clients, and hang up their parents",
    "bind-key": "n In the root table: no prefix|N A note about the key|r The key may repeat",
    "break-pane": f"{_INSERTING}|P Print the new window",
    "capture-pane": "a The alternate screen|C Escape unprintable characters|e Keep styles"
    "|E The last line|J Join wrapped lines|M The screen of the pane's mode|N Keep trailing spaces"
    "|p Print it|P Only an unfinished escape sequence|q No error without an alternate screen"
    "|S The first line; - is the start of the history|T Leave out unused trailing cells",
    "choose-buffer": _PICKING,
    "choose-client": _PICKING,
    "choose-tree": f"{_PICKING}|G Every session of a group|s Sessions collapsed"
    "|w Windows collapsed",
    "clear-history": "H Its hyperlinks too",
    "clear-prompt-history": "T Only this type of prompt",
    "command-prompt": "1 Take one character|b Do not wait|F Expand formats in the template"
    "|i Run at every change|I The starting texts, between commas|k Take one key, by name"
    "|l Commas do not split -I and -p|N Take only digits|p The prompts, between commas"
    "|T Which history and completions to use",
    "confirm-before": "b Do not wait|c The key that confirms|p The question|y Enter confirms",
    "copy-mode": "d A page down|e Leave on scrolling to the bottom|H Hide the position"
    "|M Begin a mouse drag|q Leave every mode|s Show this pane's text|S Follow the scrollbar"
    "|u A page up",
    "customize-mode": _PICKING,
    "detach-client": "a All the other clients|E Run this in the client's place"
    "|P Hang up the client's parent|s All the clients of this session",
    "display-menu": "C The item selected at first|H The style of the selected item"
    "|M Take the mouse|O Stay open when the button is released",
    "display-message": "a List the format variables|C Keep drawing the pane|d Milliseconds to stay"
    "|I Copy standard input to an empty pane|l Do not expand formats|N Ignore keys meanwhile"
    "|p Print it|v Explain the expansion",
    "display-panes": "b Do not wait|d Milliseconds to stay; 0 waits for a key|N Choose no pane",
    "display-popup": "B No border|C Close the popup|E Close when it ends; twice, only on success"
    "|k Any key closes it once it has ended|N Undo -E and -k",
    "find-window": "C Search the text in panes|i Ignore case|N Search names"
    "|r A regular expression|T Search titles|Z Zoom the pane meanwhile",
    "if-shell": "b In the background|F Test a format, not a shell command",
    "join-pane": _SPLITTING,
    "kill-pane": "a All the others instead",
    "kill-session": "a All the others instead|C Only clear its alerts",
    "kill-window": "a All the others instead",
    "last-pane": f"{_INPUT}|{_ZOOM}",
    "link-window": f"{_INSERTING}|k Replace a window that is there",
    "list-keys": "1 Only the first match|a Keys without notes too|N Show notes"
    "|P Text before each key",
    "list-panes": "a Of every session|s Of the whole session",
    "list-windows": "a Of every session",
    "move-pane": _SPLITTING,
    "move-window": f"{_INSERTING}|k Replace a window that is there|r Renumber the windows",
    "new-session": "A Attach if it exists|d Do not attach|D With -A, detach its other clients"
    "|E Skip update-environment|P Print the new session|s Its name|t Share this session's windows"
    "|X With -A, detach its other clients and hang up their parents",
    "new-window": f"{_INSERTING}|k Replace a window that is there|P Print the new window"
    "|S Select the window of that name if there is one",
    "next-window": "a With an alert",
    "paste-buffer": "d Delete the buffer afterwards|p As a bracketed paste|r Keep line feeds"
    "|s What replaces line feeds",
    "pipe-pane": "I The command's output goes to the pane|o Only if there is no pipe: a toggle"
    "|O The pane's output goes to the command",
    "previous-window": "a With an alert",
    "refresh-client": f"{_DIRECTIONS}|A Pause or resume a pane's output, in control mode"
    "|B Subscribe to a format, in control mode|c Follow the cursor again"
    "|C The size of a control client|l Ask for the terminal's clipboard"
    "|r Answer for a pane's terminal, in control mode|S Only the status line",
    "resize-pane": f"{_DIRECTIONS}|M Begin a mouse drag|T Drop the lines below the cursor"
    "|Z Zoom or unzoom",
    "resize-window": f"{_DIRECTIONS}|a To the smallest client|A To the largest client",
    "respawn-pane": "k End what is running",
    "respawn-window": "k End what is running",
    "rotate-window": f"{_DIRECTIONS}|{_ZOOM}",
    "run-shell": "b In the background|C A herdrmux command, not a shell's|d Seconds to wait first"
    "|E Show its errors too",
    "save-buffer": "a Append",
    "select-layout": "E Spread the panes evenly|n The next layout|o The layout before"
    "|p The previous layout",
    "select-pane": f"{_DIRECTIONS}|{_INPUT}|{_ZOOM}|l The last pane|m Mark or unmark it"
    "|M Clear the mark",
    "select-window": "l The last window|n The next|p The previous|T The last, if already there",
    "send-keys": "F Expand formats|H Bytes in hexadecimal|K To the client's key tables"
    "|l Text, not key names|M Pass on the mouse event|N How many times|R Reset the terminal"
    "|X A copy mode command",
    "send-prefix": "2 The second prefix",
    "server-access": "a Allow the user|d Refuse the user|l List who is allowed|r Read-only"
    "|w Read and write",
    "set-buffer": "a Append|n Rename it|w To the clipboard too",
    "set-environment": "F Expand formats in the value|g Global|h Hidden from programs"
    "|r Remove it from new programs|u Unset",
    "set-hook": f"{_SETTING}|R Run it now",
    "set-option": _SETTING,
    "set-window-option": _SETTING,
    "show-environment": "g Global|h The hidden ones|s As shell commands",
    "show-hooks": _SHOWING,
    "show-messages": "J Jobs instead|T Terminals instead",
    "show-options": _SHOWING,
    "show-prompt-history": "T Only this type of prompt",
    "show-window-options": _SHOWING,
    "source-file": "F Expand formats in the path|n Only parse it|q No error if it is missing"
    "|v Show each command",
    "split-window": f"{_SPLITTING}|I Copy standard input to an empty pane|P Print the new pane"
    "|Z Zoom it",
    "swap-pane": f"d Do not change the active pane|D With the next|U With the previous|{_ZOOM}",
    "swap-window": "d Stay with the window that moves",
    "switch-client": "E Skip update-environment|l The last session|n The next session"
    f"|p The previous session|r Turn read-only on or off|T The table for the next key|{_ZOOM}",
    "unbind-key": "a Every key|n In the root table|q No errors",
    "unlink-window": "k Even if that ends it",
    "wait-for": "L Lock the channel|S Wake those who wait|U Unlock the channel",
}


def flag_help(signature: Signature) -> dict[str, str]:
    """For the flags in its usage, in alphabetical order. One that takes a value names it."""
    own = {entry[0]: entry[2:] for entry in _BY_COMMAND.get(signature.name, "").split("|") if entry}
    bare = "".join(re.findall(r"[\[|]-(\w+)(?=[\]|])", signature.usage))
    helps = {flag: own.get(flag, "") for flag in bare}
    for flag, value in re.findall(r"\[-(\w) ([^\]]+)\]", signature.usage):
        helps[flag] = f"{own.get(flag) or _BY_VALUE.get(value, '')} <{value}>"
    return {flag: helps[flag] for flag in sorted(helps, key=lambda f: (f.lower(), f.isupper()))}
