"""What to do about an error in a config."""

import difflib
import re
from collections.abc import Iterable

from herdrmux.cli.doctor.newer_tmux import advice_on_version, version_needed
from herdrmux.commands.running.registry import declarations
from herdrmux.model.options.table import OPTIONS

# The first pattern that matches the whole error gives the advice.
_ADVICE = {
    r"invalid option: (?:status-|mouse-)?utf8": "UTF-8 is always on. Remove the line.",
    r"invalid option: (?:mode-mouse|mouse-.*)": "Use `set -g mouse on`.",
    r"invalid option: default-path": "Give new-window and split-window a directory with -c.",
    r"invalid option: bell-on-alert": "Use visual-activity and visual-silence.",
    r"invalid option: (?:.*-content.*|c0-.*|visual-content|lock-server|mouse|quiet)": (
        "tmux no longer has this option. Remove the line."
    ),
    r"command (?:un)?bind-key: unknown flag -[tc]": (
        "Write `bind -T copy-mode-vi KEY send-keys -X COMMAND` (copy-mode for emacs keys)."
    ),
    r"ambiguous (?:option|command): .*": "Write the name in full.",
    r"(?:unknown|bad) key: .*": "Spell keys as `herdrmux list-keys` does, such as C-a or M-Left.",
    r"no current .*": "No session exists yet. Add -g to an option, or bind the command to a key.",
    r"No such file or directory: .*": "Create the file, or write `source-file -q`.",
    r"not a suitable shell: .*": "Give the full path of a shell that is installed.",
    r"(?:invalid style|bad colour): .*": "Write a style such as `fg=red,bg=#102030,bold`.",
    r"already set: .*": "Add -q, or leave out -o.",
    r"empty value": "Give a value. Quote one that starts with #, or it is a comment.",
    r"syntax error": "Check quotes, braces and %if up to here. Quote a word that starts with %.",
}


def advice_for(error: str) -> str:
    if version := version_needed(error):
        return advice_on_version(version)
    for pattern, advice in _ADVICE.items():
        if re.fullmatch(pattern, error):
            return advice
    kind, _, subject = error.partition(": ")
    if kind == "invalid option":
        stem, _, part = subject.rpartition("-")
        if part in ("fg", "bg", "attr") and f"{stem}-style" in OPTIONS:
            value = "ATTRIBUTE" if part == "attr" else f"{part}=COLOUR"
            return f"Write `set -ga {stem}-style {value}`."
        return _nearest(subject, OPTIONS)
    if kind == "unknown command":
        signatures = (declaration.signature for declaration in declarations().values())
        return _nearest(subject, (name for s in signatures for name in (s.name, s.alias)))
    if declaration := declarations().get(kind.removeprefix("command ")):
        return f"Write it as `{declaration.signature.name} {declaration.signature.usage}`."
    return "Correct the line or remove it."


def _nearest(word: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(names), n=1, cutoff=0.75)
    return f"Did you mean {close[0]}?" if close else "tmux 3.6a lacks it too. Remove the line."
