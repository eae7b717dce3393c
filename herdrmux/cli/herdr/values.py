"""The kinds of word, and the flags, that several commands take."""

import re

from herdrmux.cli.herdr.declarations import Argument, Flag, Value

STATUSES = ("idle", "working", "blocked", "done", "unknown")
_MILLISECONDS = {"": 1, "ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000}


def choice(label: str, *words: str, as_listed: bool = False) -> Value:
    """Hyphens and underscores are alike. The API's spelling is underscores, unless `as_listed`."""

    def read(word: str) -> str:
        if (listed := word.replace("_", "-")) not in words:
            raise ValueError(f"one of {', '.join(words)}")
        return listed if as_listed else word.replace("-", "_")

    return Value(label, read, lambda: words)


def _whole_number(word: str) -> int:
    if not re.fullmatch("[0-9]{1,20}", word):
        raise ValueError("a whole number")
    return int(word)


def _ratio(word: str) -> float:
    if not re.fullmatch(r"([0-9]{1,20}\.?[0-9]*|\.[0-9]+)(e-[0-9]+)?", word):
        raise ValueError("a number such as 0.3")
    return float(word)


def _duration(word: str) -> int:
    found = re.fullmatch(r"([0-9]{1,20})(\.[0-9]+)?(ms|s|m|h|)", word)
    if not found:
        raise ValueError("milliseconds, or a number with ms, s, m or h")
    unit = _MILLISECONDS[found[3]]
    return int(found[1]) * unit + round(float(found[2] or 0) * unit)


def _pair(word: str) -> dict[str, str]:
    name, equals, text = word.partition("=")
    if not equals:
        raise ValueError("NAME=VALUE")
    return {name: text}


def pair(label: str) -> Value:
    return Value(label, _pair)


TEXT, NUMBER, RATIO = Value("TEXT"), Value("N", _whole_number), Value("RATIO", _ratio)
DURATION = Value("MS", _duration)
# Completion knows these by their labels.
PATH, WORKSPACE, TAB, PANE = Value("PATH"), Value("WORKSPACE"), Value("TAB"), Value("PANE")
AGENT, SESSION, MACHINE = Value("AGENT"), Value("SESSION"), Value("MACHINE")
SIDE = choice("DIRECTION", "left", "right", "up", "down")
SPLIT = choice("DIRECTION", "right", "down")

THE_PANE = Argument("pane_id", PANE, "a pane's id, such as w1:p2 or %3")
JSON = Flag("--json", None, "print JSON, even on a terminal")
# Every command takes these, before its group's name or among its own flags.
SERVER_FLAGS = (
    Flag("--session", SESSION, "which server; the same as -L"),
    Flag("--machine", MACHINE, "on this saved machine"),
)
LABEL = Flag("--label", TEXT, "its label")
CWD = Flag("--cwd", PATH, "the directory to start in")
ENV = Flag("--env", pair("KEY=VALUE"), "a variable for the new process", repeats=True)
FOCUS = (
    Flag("--focus", None, "move the focus there"),
    Flag("--no-focus", None, "leave the focus where it is (the default)", "focus", False),
)
WHICH_PANE = (
    Flag("--pane", PANE, "which pane; default: the focused one", "pane_id"),
    Flag("--current", None, "the pane that this runs in"),
)
TIMEOUT = Flag("--timeout", DURATION, "give up after this: 500, 30s, 5m", "timeout_ms")
READING = (
    Flag(
        "--source",
        choice("SOURCE", "visible", "recent", "recent-unwrapped", "detection"),
        "which text; default: recent",
    ),
    Flag("--lines", NUMBER, "how many of the last lines", aliases=("--limit",)),
)
STYLING = (
    Flag("--format", choice("FORMAT", "text", "ansi"), "ansi keeps the colours"),
    Flag("--ansi", None, "the same as --format ansi", "format", "ansi", aliases=("--raw",)),
)
SOURCE = Flag("--source", Value("SOURCE_ID"), "who is reporting", required=True)
SEQ = Flag("--seq", NUMBER, "a rising number; a report with a lower one is ignored")
TOKENS = (
    Flag("--token", pair("NAME=VALUE"), "set a token", "tokens", repeats=True),
    Flag(
        "--clear-token",
        Value("NAME", lambda name: {name: None}),
        "remove a token",
        "tokens",
        repeats=True,
    ),
    SEQ,
    Flag("--ttl-ms", DURATION, "forget it after this long"),
)
