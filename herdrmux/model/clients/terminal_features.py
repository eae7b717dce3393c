"""What a client's terminal can do, from terminfo, what it says it is, and the user's options."""

import re
from collections.abc import Iterator

from herdrmux.language.patterns import glob_matches
from herdrmux.model.client import Client
from herdrmux.model.options.store import Options
from herdrmux.terminal.capabilities import ATTRIBUTES, TRUE_COLOUR
from herdrmux.terminal.terminfo import unescape

# The capabilities that each feature brings, where terminfo has none; in the order tmux lists them.
FEATURES: dict[str, dict[str, str]] = {
    "256": {},
    "bpaste": {"Enbp": "\x1b[?2004h", "Dsbp": "\x1b[?2004l"},
    "ccolour": {"Cs": "\x1b]12;%p1%s\a", "Cr": "\x1b]112\a"},
    "clipboard": {"Ms": "\x1b]52;%p1%s;%p2%s\a"},
    "hyperlinks": {"Hls": "\x1b]8;%?%p1%l%tid=%p1%s%;;%p2%s\x1b\\"},
    "cstyle": {"Ss": "\x1b[%p1%d q", "Se": "\x1b[0 q"},
    "extkeys": {"Eneks": "\x1b[>4;2m", "Dseks": "\x1b[>4m"},
    "focus": {"Enfcs": "\x1b[?1004h", "Dsfcs": "\x1b[?1004l"},
    "ignorefkeys": {},
    "margins": {},
    "mouse": {"kmous": "\x1b[M"},
    "osc7": {"Swd": "\x1b]7;"},
    "overline": {},
    "rectfill": {},
    "RGB": {"RGB": "", **TRUE_COLOUR},
    "sixel": {"Sxl": ""},
    "strikethrough": {},
    "sync": {"Sync": "\x1b[?2026%?%p1%{1}%=%th%el%;"},
    "title": {"tsl": "\x1b]0;", "fsl": "\a"},
    "usstyle": {
        "ol": "\x1b[59m",
        "Setulc1": "\x1b[58:5:%p1%dm",
        "Smulx": "\x1b[4:%p1%dm",
        "Setulc": "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm",
    },
}
_BY_LOWER_NAME = {name.lower(): name for name in FEATURES}
# Every terminal is taken to have these, or to ignore them, until an override removes one.
_ASSUMED = {"colors": "8", "smcup": "\x1b[?1049h", **ATTRIBUTES}
# For these, a feature's spelling is taken before terminfo's.
_OF_FEATURES = ("tsl", "fsl", *TRUE_COLOUR)
_OLD_TERMINALS = ("linux", "vt1", "vt2", "dumb")

_XTERM_LIKE = "256 RGB ccolour clipboard cstyle mouse strikethrough"
_MODERN = (
    *("alacritty", "contour", "foot", "ghostty", "kitty", "konsole", "rio", "vte", "wezterm"),
)
# What each adds to _XTERM_LIKE, by the start of its answer to XTVERSION or of its TERM.
_PROGRAMS = {
    "iterm2 ": "extkeys hyperlinks margins osc7 sync usstyle",
    "mintty ": "extkeys margins overline usstyle",
    "tmux ": "hyperlinks overline usstyle",
    "xterm(": "extkeys",
    **dict.fromkeys(_MODERN, "extkeys hyperlinks overline sync usstyle"),
}
_FIELD = re.compile("(?:[^:]|::)+")  # a doubled colon stands for one


def features_of(client: Client, options: Options) -> set[str]:
    name, colour = client.terminal.name, client.environment.get("COLORTERM", "").lower()
    features = {"bpaste", "focus"} | (set() if name.startswith(_OLD_TERMINALS) else {"title"})
    for text in (client.terminal.program.lower(), name.removeprefix("xterm-")):
        for program, extra in _PROGRAMS.items():
            features.update(f"{_XTERM_LIKE} {extra}".split() if text.startswith(program) else ())
    overridden = _entries(options, "terminal-overrides", name)
    if colour in ("truecolor", "24bit") or {"Tc", "RGB"}.intersection(overridden):
        features.add("RGB")
    elif "256" in colour:
        features.add("256")
    named = (feature.lower() for feature in _entries(options, "terminal-features", name))
    return features | {_BY_LOWER_NAME[each] for each in named if each in _BY_LOWER_NAME}


def capabilities_of(
    client: Client, features: set[str], terminfo: dict[str, str], options: Options
) -> dict[str, str]:
    """By terminfo's names. A flag's value is empty, and `NAME@` says that one was removed."""
    name, found = client.terminal.name, dict(_ASSUMED)
    for feature in features:
        found |= FEATURES[feature]
    found |= terminfo | {each: found[each] for each in _OF_FEATURES if each in found}
    if "RGB" in terminfo or "Tc" in terminfo:
        found |= TRUE_COLOUR
    if {"256", "RGB"} & features or ("256" in name and not terminfo):
        found["colors"] = "256"
    for change in _entries(options, "terminal-overrides", name):
        capability, is_set, value = change.replace("#", "=", "=" not in change).partition("=")
        if capability.endswith("@") and not is_set:
            found.pop(capability[:-1], None)
            found[capability] = ""
        else:
            found.pop(f"{capability}@", None)
            found[capability] = unescape(value)
    return found


def _entries(options: Options, option: str, terminal_name: str) -> Iterator[str]:
    for entry in options.items(option):
        pattern, *fields = _FIELD.findall(entry) or [""]
        if glob_matches(pattern, terminal_name):
            yield from (field.replace("::", ":") for field in fields)
