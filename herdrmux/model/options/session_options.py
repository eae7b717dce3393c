"""The options of a session."""

from herdrmux.model.options.kinds import (
    ALERT_ACTION,
    ALERT_DISPLAY,
    COLOUR,
    CURSOR_STYLE,
    FLAG,
    KEY,
    NUMBER,
    STYLE,
    TEXT,
    Choice,
    Number,
    Option,
    Scope,
    Text,
)

SESSION = Scope.SESSION

SESSION_OPTIONS = (
    Option(
        "activity-action", SESSION, ALERT_ACTION, "other", "Which windows' activity is announced."
    ),
    Option(
        "assume-paste-time",
        SESSION,
        NUMBER,
        "1",
        "Keys closer together than this many milliseconds skip key bindings.",
    ),
    Option("base-index", SESSION, NUMBER, "0", "The index of a session's first window."),
    Option("bell-action", SESSION, ALERT_ACTION, "any", "Which windows' bells are announced."),
    Option("default-command", SESSION, TEXT, "", "What new panes run; empty for a login shell."),
    Option("default-shell", SESSION, TEXT, "/bin/sh", "The shell of new panes."),
    Option(
        "default-size",
        SESSION,
        Text("[0-9].*x[0-9].*"),
        "80x24",
        "The size of new windows when no client gives one.",
    ),
    Option(
        "destroy-unattached",
        SESSION,
        Choice("off on keep-last keep-group"),
        "off",
        "End a session when its last client detaches.",
    ),
    Option(
        "detach-on-destroy",
        SESSION,
        Choice("off on no-detached previous next"),
        "on",
        "Whether clients detach, or move on, when their session ends.",
    ),
    Option(
        "display-panes-active-colour",
        SESSION,
        COLOUR,
        "red",
        "The colour of the active pane's number.",
    ),
    Option(
        "display-panes-colour", SESSION, COLOUR, "blue", "The colour of the other panes' numbers."
    ),
    Option(
        "display-panes-time", SESSION, Number(1), "1000", "Milliseconds that pane numbers stay up."
    ),
    Option(
        "display-time",
        SESSION,
        NUMBER,
        "750",
        "Milliseconds that messages stay up; 0 waits for a key.",
    ),
    Option("history-limit", SESSION, NUMBER, "2000", "How many rows of history new panes keep."),
    Option(
        "initial-repeat-time",
        SESSION,
        Number(0, 2_000_000),
        "0",
        "Like repeat-time, for the first repeat; 0 uses repeat-time.",
    ),
    Option("key-table", SESSION, TEXT, "root", "The key table that clients start in."),
    Option(
        "lock-after-time",
        SESSION,
        NUMBER,
        "0",
        "Idle seconds before the session locks; 0 for never.",
    ),
    Option("lock-command", SESSION, TEXT, "lock -np", "The shell command that locks a client."),
    Option(
        "message-command-style",
        SESSION,
        STYLE,
        "bg=black,fg=yellow",
        "The prompt's style in vi command mode.",
    ),
    Option(
        "message-line",
        SESSION,
        Choice("0 1 2 3 4"),
        "0",
        "The status line on which messages and prompts appear.",
    ),
    Option(
        "message-style", SESSION, STYLE, "bg=yellow,fg=black", "The style of messages and prompts."
    ),
    Option("mouse", SESSION, FLAG, "off", "Take mouse events, and let key bindings act on them."),
    Option("prefix", SESSION, KEY, "C-b", "The prefix key."),
    Option("prefix2", SESSION, KEY, "None", "A second prefix key."),
    Option(
        "renumber-windows",
        SESSION,
        FLAG,
        "off",
        "Close the gaps in window indexes when a window goes.",
    ),
    Option(
        "repeat-time",
        SESSION,
        Number(0, 2_000_000),
        "500",
        "Milliseconds in which a repeatable key needs no new prefix.",
    ),
    Option("set-titles", SESSION, FLAG, "off", "Set the title of the client's terminal."),
    Option(
        "set-titles-string",
        SESSION,
        TEXT,
        '#S:#I:#W - "#T" #{session_alerts}',
        "The format of the terminal's title.",
    ),
    Option(
        "silence-action", SESSION, ALERT_ACTION, "other", "Which windows' silence is announced."
    ),
    Option(
        "status",
        SESSION,
        Choice("off on 2 3 4 5"),
        "on",
        "Whether there is a status line, or how many.",
    ),
    Option(
        "status-bg", SESSION, COLOUR, "default", "The status line's background, over status-style."
    ),
    Option(
        "status-fg", SESSION, COLOUR, "default", "The status line's foreground, over status-style."
    ),
    Option(
        "status-format",
        SESSION,
        TEXT,
        (
            (
                "#[align=left range=left #{E:status-left-style}]#[push-default]#{T;=/"
                "#{status-left-length}:status-left}#[pop-default]#[norange default]#[list=on align="
                "#{status-justify}]#[list=left-marker]<#[list=right-marker]>#[list=on]#{W:"
                "#[range=window|#{window_index} "
                "#{E:window-status-style}#{?#{&&:#{window_last_flag},"
                "#{!=:#{E:window-status-last-style},default}}, #{E:window-status-last-style},}#{?"
                "#{&&:#{window_bell_flag},#{!=:#{E:window-status-bell-style},default}}, "
                "#{E:window-status-bell-style},#{?#{&&:#{||:#{window_activity_flag},"
                "#{window_silence_flag}},#{!=:#{E:window-status-activity-style},default}}, "
                "#{E:window-status-activity-style},}}]#[push-default]#{T:window-status-format}"
                "#[pop-default]#[norange default]#{?loop_last_flag,,#{window-status-separator}},"
                "#[range=window|#{window_index} list=focus #{?#{!=:"
                "#{E:window-status-current-style},default},#{E:window-status-current-style},"
                "#{E:window-status-style}}#{?#{&&:#{window_last_flag},#{!=:"
                "#{E:window-status-last-style},default}}, #{E:window-status-last-style},}#{?#{&&:"
                "#{window_bell_flag},#{!=:#{E:window-status-bell-style},default}}, "
                "#{E:window-status-bell-style},#{?#{&&:#{||:#{window_activity_flag},"
                "#{window_silence_flag}},#{!=:#{E:window-status-activity-style},default}}, "
                "#{E:window-status-activity-style},}}]#[push-default]"
                "#{T:window-status-current-format}#[pop-default]#[norange list=on default]"
                "#{?loop_last_flag,,#{window-status-separator}}}#[nolist align=right range=right "
                "#{E:status-right-style}]#[push-default]#{T;=/#{status-right-length}:status-right}"
                "#[pop-default]#[norange default]"
            ),
            (
                "#[align=left]#{R: ,#{n:#{session_name}}}P: #[norange default]#[list=on align="
                "#{status-justify}]#[list=left-marker]<#[list=right-marker]>#[list=on]#{P:"
                "#[range=pane|#{pane_id} #{E:pane-status-style}]#[push-default]#P[#{pane_width}x"
                "#{pane_height}]#[pop-default]#[norange list=on default]  ,#[range=pane|"
                "#{pane_id} list=focus #{?#{!=:#{E:pane-status-current-style},default},"
                "#{E:pane-status-current-style},#{E:pane-status-style}}]#[push-default]#P["
                "#{pane_width}x#{pane_height}]*#[pop-default]#[norange list=on default] }"
            ),
            (
                "#[align=left]#{R: ,#{n:#{session_name}}}S: #[norange default]#[list=on align="
                "#{status-justify}]#[list=left-marker]<#[list=right-marker]>#[list=on]#{S:"
                "#[range=session|#{session_id} #{E:session-status-style}]#[push-default]#S"
                "#{session_alert}#[pop-default]#[norange list=on default]  ,#[range=session|"
                "#{session_id} list=focus #{?#{!=:#{E:session-status-current-style},default},"
                "#{E:session-status-current-style},#{E:session-status-style}}]#[push-default]#S*"
                "#{session_alert}#[pop-default]#[norange list=on default] }"
            ),
        ),
        "The format of each status line.",
    ),
    Option(
        "status-interval", SESSION, NUMBER, "15", "Seconds between refreshes of the status line."
    ),
    Option(
        "status-justify",
        SESSION,
        Choice("left centre right absolute-centre"),
        "left",
        "Where the window list sits.",
    ),
    Option("status-keys", SESSION, Choice("emacs vi"), "emacs", "The editing keys of prompts."),
    Option(
        "status-left",
        SESSION,
        TEXT,
        "[#{session_name}] ",
        "The format at the left of the status line.",
    ),
    Option(
        "status-left-length", SESSION, Number(0, 32767), "10", "The greatest width of status-left."
    ),
    Option("status-left-style", SESSION, STYLE, "default", "The style of status-left."),
    Option(
        "status-position", SESSION, Choice("top bottom"), "bottom", "Where the status line sits."
    ),
    Option(
        "status-right",
        SESSION,
        TEXT,
        (
            '#{?window_bigger,[#{window_offset_x}#,#{window_offset_y}] ,}"'
            '#{=21:pane_title}" %H:%M %d-%b-%y'
        ),
        "The format at the right of the status line.",
    ),
    Option(
        "status-right-length",
        SESSION,
        Number(0, 32767),
        "40",
        "The greatest width of status-right.",
    ),
    Option("status-right-style", SESSION, STYLE, "default", "The style of status-right."),
    Option("status-style", SESSION, STYLE, "bg=green,fg=black", "The status line's style."),
    Option("prompt-cursor-colour", SESSION, COLOUR, "cyan", "The cursor's colour in prompts."),
    Option(
        "prompt-cursor-style", SESSION, CURSOR_STYLE, "default", "The cursor's shape in prompts."
    ),
    Option(
        "update-environment",
        SESSION,
        TEXT,
        (
            "DISPLAY",
            "KRB5CCNAME",
            "MSYSTEM",
            "SSH_ASKPASS",
            "SSH_AUTH_SOCK",
            "SSH_AGENT_PID",
            "SSH_CONNECTION",
            "WINDOWID",
            "XAUTHORITY",
        ),
        "Variables that a session takes from each client that attaches.",
    ),
    Option(
        "visual-activity",
        SESSION,
        ALERT_DISPLAY,
        "off",
        "Announce activity with a message, not a bell, or with both.",
    ),
    Option(
        "visual-bell",
        SESSION,
        ALERT_DISPLAY,
        "off",
        "Announce a bell with a message, not a bell, or with both.",
    ),
    Option(
        "visual-silence",
        SESSION,
        ALERT_DISPLAY,
        "off",
        "Announce silence with a message, not a bell, or with both.",
    ),
    Option(
        "word-separators",
        SESSION,
        TEXT,
        "!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~",
        "The characters that end a word in copy mode and prompts.",
    ),
)
