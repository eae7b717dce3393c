"""The things that a flag or an argument may name, each with a line about it."""

import re
from collections.abc import Iterable, Iterator

from herdrmux.commands.running.registry import INDEX, SESSION, WINDOW, Declaration, declarations
from herdrmux.errors import UserError
from herdrmux.language.key_names import key_name
from herdrmux.model.layout.presets import PRESETS
from herdrmux.model.operations.prompt_history import PROMPT_TYPES
from herdrmux.model.options.kinds import BOX_LINES, Choice, Colour, Scope, Switch
from herdrmux.model.options.table import OPTIONS, match_option
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.view.overlays.completion import Candidate

_SESSION_HELP = "#{session_windows} window#{?#{==:#{session_windows},1},,s}" + (
    "#{?session_attached,#, attached,}"
)
_WINDOW_HELP = "#{window_name}#{window_flags}, #{window_panes} pane#{?#{==:#{window_panes},1},,s}"
_PANE_HELP = "#{pane_id}, #{pane_current_command}, #{pane_width}x#{pane_height}"
_DEPTHS = {SESSION: "session", WINDOW: "window", INDEX: "window"}
_COLOURS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_LAYOUT_HELP = {
    "even-horizontal": "Side by side, equally wide",
    "even-vertical": "One above another, equally high",
    "main-horizontal": "A large pane above the rest",
    "main-horizontal-mirrored": "A large pane below the rest",
    "main-vertical": "A large pane left of the rest",
    "main-vertical-mirrored": "A large pane right of the rest",
    "tiled": "In rows and columns",
}


def of_flag(
    context: FormatContext, declaration: Declaration, flag: str, typed: str
) -> Iterable[Candidate]:
    world = context.world
    named = re.search(rf"-{flag} ([a-z-]+)", declaration.signature.usage)
    what = named[1] if named else ""
    if what.endswith("client"):
        return [
            Candidate(client.name, f"{client.session.name}, {client.terminal.name}")
            for client in world.attached()
            if client.session
        ]
    if target := re.fullmatch("(?:target|src|dst)-(session|window|pane)", what):
        return targets(context, target[1], typed)
    if kind := {"t": declaration.target, "s": declaration.source}.get(flag):
        return targets(context, _DEPTHS.get(kind, "pane"), typed)
    if what == "buffer-name":
        return [
            Candidate(buffer.name, buffer.data[:80].decode(errors="ignore"))
            for buffer in world.buffers.newest_first
        ]
    if what == "key-table":
        return [Candidate(name, f"{len(table)} keys") for name, table in world.key_tables.items()]
    return map(
        Candidate, {"border-lines": BOX_LINES.choices, "prompt-type": PROMPT_TYPES}.get(what, ())
    )


def of_argument(
    context: FormatContext, declaration: Declaration, before: list[str], typed: str
) -> Iterable[Candidate]:
    name = declaration.signature.name
    if name in ("set-option", "set-window-option") and len(before) == 1:
        return _option_values(context, before[0])
    if before:
        return ()
    if re.fullmatch("(set|show)-(window-)?options?", name):
        return _options(context, "window" in name)
    if name in ("set-hook", "show-hooks"):
        return [Candidate(each.name, each.doc) for each in OPTIONS.values() if each.is_hook]
    if name == "select-layout":
        return [Candidate(preset, _LAYOUT_HELP.get(preset, "")) for preset in PRESETS]
    if name == "list-commands":
        return [Candidate(each, declared.summary) for each, declared in declarations().items()]
    if name == "unbind-key":
        table = context.world.key_tables.get("prefix", {})
        return [Candidate(key_name(key), binding.note or "") for key, binding in table.items()]
    if name in ("set-environment", "show-environment"):
        return map(Candidate, sorted(context.world.environment))
    return ()


def window_indexes(context: FormatContext) -> Iterable[Candidate]:
    return _windows(context, context.session, "") if context.session else ()


def targets(context: FormatContext, depth: str, typed: str) -> Iterator[Candidate]:
    """One part at a time: the session, after `:` the window, and after `.` the pane."""
    world = context.world
    session_name, colon, rest = typed.partition(":")
    session = world.session_named(session_name) if session_name else context.session
    if typed.startswith("%"):
        for pane in world.panes.values():
            yield Candidate(f"%{pane.id}", context.at(Target(pane=pane)).expand(_PANE_HELP))
    elif not colon:
        if depth != "session":
            yield from window_indexes(context)
        for each in world.sessions_by_name:
            name = each.name + ":" * (depth != "session")
            yield Candidate(name, context.at(Target(each)).expand(_SESSION_HELP))
    elif session is not None and "." not in rest:
        yield from _windows(context, session, f"{session_name}:")
    elif session is not None:
        for link in session.ordered_links:
            for pane in link.window.panes if rest.startswith(f"{link.index}.") else ():
                about = context.at(Target.of_link(link, pane)).expand(_PANE_HELP)
                yield Candidate(f"{session_name}:{link.index}.{pane.index}", about)


def _windows(context: FormatContext, session: Session, prefix: str) -> list[Candidate]:
    return [
        Candidate(f"{prefix}{link.index}", context.at(Target.of_link(link)).expand(_WINDOW_HELP))
        for link in session.ordered_links
    ]


def _options(context: FormatContext, of_windows: bool) -> list[Candidate]:
    world, scopes = context.world, (Scope.WINDOW, Scope.PANE) if of_windows else tuple(Scope)
    known = [
        Candidate(option.name, option.doc)
        for option in OPTIONS.values()
        if option.scope in scopes and not option.is_hook
    ]
    holders = (context.session, context.window, context.pane)
    stores = [world.server_options, world.session_options, world.window_options]
    stores += [holder.options for holder in holders if holder is not None]
    users = {name: value for store in stores for name, value in store.own.items() if name[0] == "@"}
    return sorted(known) + [Candidate(name, value[:80]) for name, value in sorted(users.items())]


def _option_values(context: FormatContext, text: str) -> list[Candidate]:
    try:
        name = match_option(text)[0]
    except UserError:
        return []
    now, option = context.option(name) or "", OPTIONS.get(name)
    if option is None or option.is_array:
        return [Candidate(now, "Its value now")] if now and option is None else []
    kind, default = option.kind, str(option.default)
    choices = kind.choices if isinstance(kind, Choice) else []
    if isinstance(kind, Switch):
        choices, now = ["on", "off"], "on" if now == "1" else "off"
    elif isinstance(kind, Colour):
        choices = ["default", *_COLOURS, *(f"bright{colour}" for colour in _COLOURS)]

    def about(value: str) -> str:
        notes = ["now"] * (value == now) + ["default"] * (value == default)
        return f"({', '.join(notes)}) {option.doc}" if notes else option.doc

    return [
        Candidate(each, about(each)) for each in dict.fromkeys([*choices, now, default]) if each
    ]
