"""The options of the server."""

from herdrmux.language.numbers import UINT_MAX
from herdrmux.model.options.kinds import (
    FLAG,
    KEY,
    NUMBER,
    TEXT,
    Choice,
    Commands,
    Number,
    Option,
    Scope,
)

SERVER = Scope.SERVER

SERVER_OPTIONS = (
    Option("backspace", SERVER, KEY, "C-?", "The key that Backspace sends to panes."),
    Option(
        "buffer-limit",
        SERVER,
        Number(1),
        "50",
        "How many automatically named paste buffers are kept.",
    ),
    Option(
        "command-alias",
        SERVER,
        TEXT,
        (
            "split-pane=split-window",
            "splitp=split-window",
            "server-info=show-messages -JT",
            "info=show-messages -JT",
            "choose-window=choose-tree -w",
            "choose-session=choose-tree -s",
        ),
        "Extra command names, each as name=command.",
        separators=",",
    ),
    Option(
        "codepoint-widths",
        SERVER,
        TEXT,
        (),
        "Overrides of character widths, each as U+number=width.",
        separators=",",
    ),
    Option(
        "copy-command", SERVER, TEXT, "", "The shell command that copy-pipe uses when given none."
    ),
    Option(
        "default-client-command",
        SERVER,
        Commands(),
        "new-session",
        "What runs when no command is given.",
    ),
    Option("default-terminal", SERVER, TEXT, "tmux-256color", "The TERM of new panes."),
    Option("editor", SERVER, TEXT, "/usr/bin/vi", "The program that edits buffers."),
    Option(
        "escape-time",
        SERVER,
        NUMBER,
        "10",
        "Milliseconds that a lone Escape waits for the rest of a sequence.",
    ),
    Option("exit-empty", SERVER, FLAG, "on", "End the server when its last session is gone."),
    Option("exit-unattached", SERVER, FLAG, "off", "End the server when its last client detaches."),
    Option(
        "extended-keys",
        SERVER,
        Choice("off on always"),
        "off",
        "Whether panes may receive modified keys as escape sequences.",
    ),
    Option(
        "extended-keys-format",
        SERVER,
        Choice("csi-u xterm"),
        "xterm",
        "How modified keys are spelled for panes.",
    ),
    Option("focus-events", SERVER, FLAG, "off", "Pass the terminal's focus changes on to panes."),
    Option("history-file", SERVER, TEXT, "", "Where the command prompt's history is saved."),
    Option(
        "input-buffer-size",
        SERVER,
        Number(1 << 20, UINT_MAX),
        "1048576",
        "The longest control string accepted from a pane, in bytes.",
    ),
    Option("message-limit", SERVER, NUMBER, "1000", "How many messages the log keeps."),
    Option(
        "prefix-timeout",
        SERVER,
        NUMBER,
        "0",
        "Milliseconds after which a pressed prefix is forgotten; 0 for never.",
    ),
    Option(
        "prompt-history-limit", SERVER, NUMBER, "100", "How many entries each prompt history keeps."
    ),
    Option(
        "set-clipboard",
        SERVER,
        Choice("off external on"),
        "external",
        "Who may set the terminal's clipboard: nobody, the server, or panes too.",
    ),
    Option(
        "terminal-overrides",
        SERVER,
        TEXT,
        ("linux*:AX@",),
        "Changes to terminal descriptions, each as pattern:capability.",
        separators=",",
    ),
    Option(
        "terminal-features",
        SERVER,
        TEXT,
        (
            "xterm*:clipboard:ccolour:cstyle:focus:title",
            "screen*:title",
            "rxvt*:ignorefkeys",
        ),
        "What terminals can do, each as pattern:feature.",
        separators=",",
    ),
    Option(
        "user-keys",
        SERVER,
        TEXT,
        (),
        "Escape sequences to bind as User0, User1 and so on.",
        separators=",",
    ),
    Option(
        "variation-selector-always-wide",
        SERVER,
        FLAG,
        "on",
        "Make a character two cells wide when the emoji selector follows it.",
    ),
)
