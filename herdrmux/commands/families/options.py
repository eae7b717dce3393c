"""Setting and showing options and hooks."""

import re
from collections.abc import Awaitable
from dataclasses import replace
from typing import Any

from herdrmux.commands.config.keymap_choice import KEYMAP_OPTION, choose_keymap
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, WINDOW, command
from herdrmux.errors import UserError
from herdrmux.language.quoting import quote
from herdrmux.language.syntax import Arguments
from herdrmux.model.operations.options import option_changed
from herdrmux.model.options.kinds import FLAG, TEXT, Commands, Option, Scope
from herdrmux.model.options.store import Options, kind_of
from herdrmux.model.options.table import HOOKS, OPTIONS, UnknownOption, match_option
from herdrmux.system.paths import is_usable_shell


class _NoScope(UserError):
    pass


def _is_value(args: Arguments, index: int) -> bool:
    return index == 1


def _scope_from_flags(call: Call) -> Scope:
    args = call.args
    if "s" in args or "p" in args:
        return Scope.SERVER if "s" in args else Scope.PANE
    return Scope.WINDOW if "w" in args or "-window-" in call.name else Scope.SESSION


def _scope_of(call: Call, name: str) -> Scope:
    if name not in OPTIONS:
        return _scope_from_flags(call)
    scope = OPTIONS[name].scope
    return Scope.WINDOW if scope is Scope.PANE and "p" not in call.args else scope


def _store(call: Call, scope: Scope) -> Options:
    world, target = call.world, call.target
    if scope is Scope.SERVER:
        return world.server_options
    if "g" in call.args and scope is not Scope.PANE:
        return world.session_options if scope is Scope.SESSION else world.window_options
    owner = {Scope.SESSION: target.session, Scope.WINDOW: target.window}.get(scope, target.pane)
    if owner is None:
        named = call.args.get("t")
        raise _NoScope(f"no such {scope.value}: {named}" if named else f"no current {scope.value}")
    return owner.options


@command(
    "set-option",
    "set",
    flags="aFgopqst:uUw",
    args=(1, 2),
    blocks=_is_value,
    usage="[-aFgopqsuUw] [-t target-pane] option [value]",
    target=PANE,
    lenient=True,
    after_hook=True,
    differs="An array or hook keeps its old items when a new one is refused.",
)
@command(
    "set-window-option",
    "setw",
    flags="aFgoqt:u",
    args=(1, 2),
    blocks=_is_value,
    usage="[-aFgoqu] [-t target-window] option [value]",
    target=WINDOW,
    lenient=True,
    after_hook=True,
)
def set_option(call: Call) -> Awaitable[None] | None:
    """Set, append to or unset an option."""
    args, spelled = call.args, call.expand(call.args[0])
    try:
        name, index = match_option(spelled)
        scope = _scope_of(call, name)
        store = _store(call, scope)
    except (UnknownOption, _NoScope):
        if "q" in args:
            return None
        raise
    option = OPTIONS.get(name) or Option(name, scope, TEXT, "", "")
    if index is not None and not option.is_array:
        raise UserError(f"not an array: {spelled}")
    value = args[1] if len(args) > 1 else None
    if value is not None and "F" in args:
        value = call.formats().expand_or_refuse(value)
    if value == "" and option.kind is FLAG:
        value = None

    unsets = "u" in args or "U" in args
    if name == KEYMAP_OPTION and not ("o" in args and name in store.own):
        return choose_keymap(call, store, None if unsets else value)
    if unsets:
        panes = call.window.panes if "U" in args and scope is Scope.WINDOW else []
        for each in (store, *(pane.options for pane in panes)):
            each.unset(name) if index is None else each.own.get(name, {}).pop(index, None)
    elif "o" in args and name in store.own and (index is None or index in store.own[name]):
        if "q" not in args:
            raise UserError(f"already set: {spelled}")
    elif value is None:
        store.own[name] = (TEXT if option.is_array else option.kind).toggle(store.get(name))
    elif option.is_array:
        store.own[name] = _new_array(call, option, dict(store.own.get(name, {})), index, value)
    else:
        store.own[name] = _new_value(call, option, store.own.get(name), value)
    if name == "prefix" and store is call.world.session_options:
        call.world.key_choices.has_prefix = not unsets
    option_changed(call.world, name)
    return None


def _new_value(call: Call, option: Option, old: Any, text: str) -> Any:
    if isinstance(option.kind, Commands):
        return call.commands(text)
    if "a" in call.args and option.kind.is_text and old is not None:
        text = (
            old + ("," if option.name.endswith("-style") and option.name[0] != "@" else "") + text
        )
    if option.name == "default-shell" and not is_usable_shell(text):
        raise UserError(f"not a suitable shell: {text}")
    return option.kind.parse(text)


def _new_array(
    call: Call, option: Option, items: dict[int, Any], index: int | None, value: str
) -> dict[int, Any]:
    if index is not None:
        return items | {index: _new_value(call, option, items.get(index), value)}
    items = items if "a" in call.args else {}
    parts = re.split(f"[{option.separators}]", value) if option.separators else [value]
    for part in filter(None, parts):
        free = next(n for n in range(len(items) + 1) if n not in items)
        items[free] = _new_value(call, option, None, part)
    return items


@command(
    "set-hook",
    flags="agpRt:uw",
    args=(1, 2),
    blocks=_is_value,
    usage="[-agpRuw] [-t target-pane] hook [command]",
    target=PANE,
    lenient=True,
    after_hook=True,
)
async def set_hook(call: Call) -> None:
    """Set or unset a hook, or with -R run it now."""
    if "R" not in call.args:
        if (unfinished := set_option(call)) is not None:
            await unfinished
    elif (name := call.expand(call.args[0]))[:1] == "@" or name in HOOKS:
        origin = replace(call.origin, current=call.target, formats={"hook": name})
        await call.runner.run_as_hook(call.runner.hook_commands(name, call.target), origin)


@command(
    "show-options",
    "show",
    flags="AgHpqst:vw",
    args=(0, 1),
    usage="[-AgHpqsvw] [-t target-pane] [option]",
    target=PANE,
    lenient=True,
    after_hook=True,
)
@command(
    "show-window-options",
    "showw",
    flags="gvt:",
    args=(0, 1),
    usage="[-gv] [-t target-window] [option]",
    target=WINDOW,
    lenient=True,
)
@command(
    "show-hooks",
    flags="gpt:w",
    args=(0, 1),
    usage="[-gpw] [-t target-pane] [hook]",
    target=PANE,
    lenient=True,
)
def show_options(call: Call) -> None:
    """Show one option or hook, or all that are set at a scope."""
    try:
        if not len(call.args):
            _show_all(call, _scope_from_flags(call))
            return
        spelled = call.expand(call.args[0])
        name, index = match_option(spelled)
        if not _show(call, _store(call, _scope_of(call, name)), name, index) and name[0] == "@":
            raise UnknownOption(f"invalid option: {spelled}")
    except (UnknownOption, _NoScope):
        if "q" not in call.args:
            raise


def _show_all(call: Call, scope: Scope) -> None:
    store, only_hooks = _store(call, scope), call.name == "show-hooks"
    scopes = (scope, Scope.PANE) if scope is Scope.WINDOW else (scope,)
    names = [] if only_hooks else sorted(name for name in store.own if name not in OPTIONS)
    for option in OPTIONS.values():
        if option.scope in scopes and (option.is_hook == only_hooks or "H" in call.args):
            names.append(option.name)
    for name in names:
        _show(call, store, name, None)


def _show(call: Call, store: Options, name: str, index: int | None) -> bool:
    inherited = name not in store.own
    value = store.get(name) if "A" in call.args or not inherited else None
    if value is None:
        return False
    kind, entries = kind_of(name), [(name if index is None else f"{name}[{index}]", value)]
    if isinstance(value, dict):
        entries = [
            (f"{name}[{n}]", value.get(n)) for n in (sorted(value) if index is None else [index])
        ]
        if not entries and "v" not in call.args:
            call.print(name + "*" * (inherited and not len(call.args)))
    for label, item in entries:
        text = "" if item is None else kind.show(item)
        shown = quote(text) if kind.is_text else text
        call.print(text if "v" in call.args else f"{label}{'*' * inherited} {shown}")
    return True
