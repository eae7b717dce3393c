"""`set -g @keymap NAME`."""

import asyncio
import os
from pathlib import Path

from herdrmux.commands.running.call import Call
from herdrmux.errors import UserError
from herdrmux.model.keys.bindings import KeyTables
from herdrmux.model.operations.keymaps import use_keymap
from herdrmux.model.operations.options import option_changed
from herdrmux.model.options.store import Options
from herdrmux.system.files.keymap_files import DEFAULT_KEYMAP, load_keymaps

KEYMAP_OPTION = "@keymap"


async def choose_keymap(call: Call, store: Options, name: str | None) -> None:
    """None goes back to the default. Nothing changes unless the whole keymap is good."""
    world = call.world
    if store not in (world.server_options, world.session_options, world.window_options):
        raise UserError(f"{KEYMAP_OPTION} is the same for all sessions: set it with -g")
    config = str(call.origin.formats.get("current_file", ""))
    wanted = call.path(name) if name and name.startswith("~/") else name or DEFAULT_KEYMAP
    directory = Path(call.path(os.path.dirname(config)))
    files = await asyncio.to_thread(load_keymaps, wanted, directory)

    tables: KeyTables = {}
    prefix = None
    for file in files:
        for place, binding in file.keymap.places if file is not files[0] else ():
            try:
                binding.commands(call.runner.parse)
            except UserError as error:
                raise file.error((*place, "run"), error) from None
        tables, prefix = file.keymap.laid_over(tables), file.keymap.prefix or prefix
    use_keymap(world, tables, prefix)
    store.unset(KEYMAP_OPTION) if name is None else store.own.update({KEYMAP_OPTION: name})
    option_changed(world, KEYMAP_OPTION)
