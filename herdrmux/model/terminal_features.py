"""What a client's terminal can do, from its name, its environment and what it says it is."""

from herdrmux.language.patterns import glob_matches
from herdrmux.model.client import Client
from herdrmux.model.options.store import Options

_MODERN = "256 RGB bpaste ccolour clipboard cstyle extkeys focus hyperlinks sync title usstyle"
# By the start of the answer to XTVERSION, or of TERM without its "xterm-".
_KNOWN_PROGRAMS = (
    *("alacritty", "contour", "foot", "ghostty", "iterm2", "kitty", "konsole", "mintty", "rio"),
    *("tmux ", "vte", "wezterm"),
)
_CAPABILITIES = {
    "Tc": "RGB",
    "RGB": "RGB",
    "Smulx": "usstyle",
    "Setulc": "usstyle",
    "Ss": "cstyle",
    "Ms": "clipboard",
    "Cs": "ccolour",
    "Sync": "sync",
    "Hls": "hyperlinks",
}


def features_of(client: Client, options: Options) -> set[str]:
    name, features = client.terminal.name, set[str]()
    if any(
        text.lower().startswith(_KNOWN_PROGRAMS)
        for text in (client.terminal.program, name.removeprefix("xterm-"))
    ):
        features.update(_MODERN.split())
    if "256" in name:
        features.add("256")
    if client.environment.get("COLORTERM") in ("truecolor", "24bit") or name.endswith("-direct"):
        features.update(("256", "RGB"))
    for pattern, *named in (entry.split(":") for entry in options.items("terminal-features")):
        if glob_matches(pattern, name):
            features.update(named)
    for pattern, *changes in (entry.split(":") for entry in options.items("terminal-overrides")):
        if glob_matches(pattern, name):
            features.update(filter(None, (_CAPABILITIES.get(c.partition("=")[0]) for c in changes)))
    return features
