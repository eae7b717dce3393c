"""Every event that the model publishes."""

from enum import StrEnum


class EventName(StrEnum):
    # tmux has a hook of the same name for each of these.
    ALERT_ACTIVITY = "alert-activity"
    ALERT_BELL = "alert-bell"
    ALERT_SILENCE = "alert-silence"
    CLIENT_ACTIVE = "client-active"
    CLIENT_ATTACHED = "client-attached"
    CLIENT_DARK_THEME = "client-dark-theme"
    CLIENT_DETACHED = "client-detached"
    CLIENT_FOCUS_IN = "client-focus-in"
    CLIENT_FOCUS_OUT = "client-focus-out"
    CLIENT_LIGHT_THEME = "client-light-theme"
    CLIENT_RESIZED = "client-resized"
    CLIENT_SESSION_CHANGED = "client-session-changed"
    PANE_DIED = "pane-died"
    PANE_EXITED = "pane-exited"
    PANE_FOCUS_IN = "pane-focus-in"
    PANE_FOCUS_OUT = "pane-focus-out"
    PANE_MODE_CHANGED = "pane-mode-changed"
    PANE_SET_CLIPBOARD = "pane-set-clipboard"
    PANE_TITLE_CHANGED = "pane-title-changed"
    SESSION_CLOSED = "session-closed"
    SESSION_CREATED = "session-created"
    SESSION_RENAMED = "session-renamed"
    SESSION_WINDOW_CHANGED = "session-window-changed"
    WINDOW_LAYOUT_CHANGED = "window-layout-changed"
    WINDOW_LINKED = "window-linked"
    WINDOW_PANE_CHANGED = "window-pane-changed"
    WINDOW_RENAMED = "window-renamed"
    WINDOW_RESIZED = "window-resized"
    WINDOW_UNLINKED = "window-unlinked"

    AGENT_BLOCKED = "agent-blocked"
    AGENT_CHANGED = "agent-changed"  # its state or kind; `detail` is the state before
    AGENT_DESCRIBED = "agent-described"  # its name, message or conversation
    AGENT_DONE = "agent-done"
    AGENT_EXITED = "agent-exited"  # in mid-turn
    AGENT_FAILED = "agent-failed"
    AGENT_LEAVING = "agent-leaving"  # while the pane still knows it
    AGENT_LIMITED = "agent-limited"
    AGENT_TURN_ENDED = "agent-turn-ended"  # seen or not; `detail` is the outcome, if known
    AGENT_VIEW_CHANGED = "agent-view-changed"
    BRANCH_CHANGED = "branch-changed"
    CLIENT_CHANGED = "client-changed"  # its looks
    CLIENT_CLOSED = "client-closed"
    CLIENT_DESCRIBED = "client-described"  # by its terminal
    CLIENT_FLOW_CHANGED = "client-flow-changed"
    CLIENT_REFRESHED = "client-refreshed"
    CLIENT_RESUMED = "client-resumed"
    EXECUTION_CHANGED = "execution-changed"
    KEYBOARD_CHANGED = "keyboard-changed"
    MANIFESTS_CHANGED = "manifests-changed"
    MESSAGE_SHOWN = "message-shown"
    METADATA_CHANGED = "metadata-changed"
    NOTIFICATION = "notification"  # for a person: see operations/notifying.py
    OPTION_CHANGED = "option-changed"  # `detail` is its name
    OVERLAY_CHANGED = "overlay-changed"
    PANE_BELL = "pane-bell"
    PANE_CHANGED = "pane-changed"  # its looks
    PANE_CLOSED = "pane-closed"
    PANE_CREATED = "pane-created"
    PANE_MOVED = "pane-moved"  # to another window
    PANE_NOTIFICATION = "pane-notification"  # a program's OSC 9, 99 or 777
    PANE_OUTPUT = "pane-output"
    PANE_RESIZED = "pane-resized"
    PANE_STARTED = "pane-started"
    PANE_STARTING = "pane-starting"
    PANE_UNPIPED = "pane-unpiped"
    PASTE_BUFFER_CHANGED = "paste-buffer-changed"
    PASTE_BUFFER_DELETED = "paste-buffer-deleted"
    PROMPT_CHANGED = "prompt-changed"
    PROMPT_HISTORY_CHANGED = "prompt-history-changed"
    SESSION_CHANGED = "session-changed"  # its looks
    WINDOW_CLOSED = "window-closed"
    WINDOW_REORDERED = "window-reordered"
