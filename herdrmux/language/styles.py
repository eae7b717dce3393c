"""Styles as options and `#[...]` spell them."""

import re
from functools import lru_cache
from typing import NamedTuple

from herdrmux.language.numbers import number_or_none
from herdrmux.terminal import style as attr
from herdrmux.terminal.colours import DEFAULT, parse_colour
from herdrmux.terminal.style import PLAIN, Style

_ATTRIBUTES = {
    "acs": attr.LINE_DRAWING,
    "bright": attr.BOLD,
    "bold": attr.BOLD,
    "dim": attr.DIM,
    "underscore": attr.UNDERLINE,
    "blink": attr.BLINK,
    "reverse": attr.REVERSE,
    "hidden": attr.HIDDEN,
    "italics": attr.ITALIC,
    "strikethrough": attr.STRIKE,
    "double-underscore": attr.DOUBLE_UNDERLINE,
    "curly-underscore": attr.CURLY_UNDERLINE,
    "dotted-underscore": attr.DOTTED_UNDERLINE,
    "dashed-underscore": attr.DASHED_UNDERLINE,
    "overline": attr.OVERLINE,
}
_COLOUR_FIELDS = {"fg": "fg", "bg": "bg", "us": "underline_colour"}
_CHOICES = {
    "align": ("left", "centre", "right", "absolute-centre"),
    "list": ("on", "focus", "left-marker", "right-marker"),
}
_RANGE = re.compile(r"left|right|pane\|%[0-9]+|window\|[0-9]+|session\|\$[0-9]+|user\|.+", re.I)
_RANGE_KINDS = ("left", "right", "pane", "window", "session", "user")
_SWITCHES: dict[str, dict[str, object]] = {
    "ignore": {"ignore": True},
    "noignore": {"ignore": False},
    "push-default": {"default": "push"},
    "pop-default": {"default": "pop"},
    "set-default": {"default": "set"},
    "nolist": {"list": ""},
    "norange": {"range": ""},
    "noalign": {"align": ""},
    "noattr": {"replaces_attrs": True},
}


class StyleSpec(NamedTuple):
    """A cell's style, and the directions for laying out a status line."""

    cell: Style = PLAIN
    fill: int = DEFAULT
    align: str = ""
    list: str = ""
    range: str = ""  # such as "window|3"
    default: str = ""
    ignore: bool = False
    replaces_attrs: bool = False
    width: str = ""
    pad: int = -1


@lru_cache(maxsize=2048)
def parse_style(text: str, start: StyleSpec = StyleSpec(), base: Style = PLAIN) -> StyleSpec | None:  # noqa: B008
    """`start` changed by `text`, where `default` means `base`; None if the text is not a style."""
    spec: StyleSpec | None = start
    for word in re.findall("[^ ,\n]+", text):
        spec = spec and _apply_word(word, spec, base)
    return spec


def apply_style(text: str, style: Style = PLAIN) -> Style:
    """Lay a style option over `style`: what the option leaves at default shows through."""
    spec = parse_style(text)
    return style if spec is None else overlay(spec.cell, style, spec.replaces_attrs)


def overlay(top: Style, below: Style, replace_attrs: bool = False) -> Style:
    fg, bg, underline = (b if t == DEFAULT else t for t, b in zip(top[:3], below[:3], strict=True))
    return Style(fg, bg, underline, top.attrs | (0 if replace_attrs else below.attrs), below.link)


def _apply_word(word: str, spec: StyleSpec, base: Style) -> StyleSpec | None:
    lowered, cell = word.lower(), spec.cell
    name, equals, value = lowered.partition("=")
    if lowered == "default":
        return spec._replace(cell=base, replaces_attrs=False)
    if lowered == "none":
        return spec._replace(cell=cell._replace(attrs=0))
    if lowered in _SWITCHES:
        return spec._replace(**_SWITCHES[lowered])  # type: ignore[arg-type]
    if lowered in ("nonone", "nodefault"):
        return spec
    if not equals:
        bits = [_ATTRIBUTES.get(part) for part in lowered.removeprefix("no").split("|")]
        if None in bits:
            return None
        mask = sum(set(filter(None, bits)))
        attrs = cell.attrs & ~mask if lowered.startswith("no") else cell.attrs | mask
        return spec._replace(cell=cell._replace(attrs=attrs))
    if name in _COLOUR_FIELDS and (colour := parse_colour(value)) is not None:
        field = _COLOUR_FIELDS[name]
        colour = getattr(base, field) if colour == DEFAULT else colour
        return spec._replace(cell=cell._replace(**{field: colour}))  # type: ignore[arg-type]
    if name == "fill" and (colour := parse_colour(value)) is not None:
        return spec._replace(fill=colour)
    if value in _CHOICES.get(name, ()):
        return spec._replace(**{name: value})  # type: ignore[arg-type]
    if name == "range" and _RANGE.fullmatch(value):
        kind, bar, argument = word[len("range=") :].partition("|")
        return spec._replace(range=kind.lower() + bar + argument)
    if name == "range" and value and value.partition("|")[0] not in _RANGE_KINDS:
        return spec  # tmux passes over a kind of range that it does not know
    if name == "width" and number_or_none(value) is not None:
        return spec._replace(width=value)
    if name == "pad" and (pad := number_or_none(value)) is not None:
        return spec._replace(pad=pad)
    return None
