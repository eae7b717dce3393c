"""Changing keymap. Whatever the user has bound, unbound or made the prefix stays as it is."""

from herdrmux.model.keys.bindings import KeyTables
from herdrmux.model.operations.options import option_changed
from herdrmux.model.world import World
from herdrmux.terminal.input.keys import Key


def use_keymap(world: World, tables: KeyTables, prefix: Key | None) -> None:
    choices, merged = world.key_choices, {}
    for name in tables | world.key_tables:
        offered = {} if (name, None) in choices.unbound else tables.get(name, {})
        in_force = world.key_tables.get(name, {})
        merged[name] = {
            **{key: each for key, each in offered.items() if (name, key) not in choices.unbound},
            **{key: each for key, each in in_force.items() if not each.from_keymap},
        }
    world.key_tables = {name: table for name, table in merged.items() if table}
    if not choices.has_prefix:
        world.session_options.unset("prefix")
        if prefix is not None:
            world.session_options.own["prefix"] = prefix
        option_changed(world, "prefix")
