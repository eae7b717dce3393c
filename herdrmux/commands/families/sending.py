"""Sending keys to a pane."""

import re

from herdrmux.commands.copy_mode.commands import run_copy_command
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.language.key_names import NO_KEY, parse_key
from herdrmux.language.numbers import UINT_MAX, parse_number
from herdrmux.model.event_names import EventName
from herdrmux.model.operations import input as pane_input
from herdrmux.model.targets.target import Target
from herdrmux.terminal.input.keys import Key
from herdrmux.view.modes.copy.mode import CopyMode
from herdrmux.view.modes.pickers.picker import Picker

MAX_REPEAT = 100_000


@command(
    "send-keys",
    "send",
    flags="c:FHKlMN:Rt:X",
    args=(0, None),
    usage="[-FHKlMRX] [-c target-client] [-N repeat-count] [-t target-pane] [key ...]",
    target=PANE,
    client_flag="c",
    after_hook=True,
    client_optional=True,
    differs=f"-N repeats at most {MAX_REPEAT:,} times.",
)
async def send_keys(call: Call) -> None:
    """Type keys in a pane, or with -X give its mode a command."""
    args, pane, count = call.args, call.pane, 1
    to_mode = "X" in args or ("N" in args and not len(args) and pane.mode is not None)
    if (text := args.get("N")) is not None:
        count = parse_number(
            call.expand(text), 1, UINT_MAX if to_mode else MAX_REPEAT, "repeat count"
        )
    if to_mode:
        return _command_mode(call, count if "N" in args else None)
    if "M" in args:
        return _pass_mouse(call)
    if "R" in args:
        pane.screen.reset()
        call.world.publish(EventName.PANE_CHANGED, pane=pane)
    keys = [typed for word in args.strings for typed in _keys(call, word)]
    if not len(args) and "N" not in args and "R" not in args and call.origin.key:
        keys = [(call.origin.key, False)]
    for key, literal in keys * count:
        await _press(call, key, literal)
    return None


@command("send-prefix", flags="2t:", usage="[-2] [-t target-pane]", target=PANE)
async def send_prefix(call: Call) -> None:
    """Type the prefix key in a pane."""
    await _press(call, call.session.options.key("prefix2" if "2" in call.args else "prefix"))


def _keys(call: Call, word: str) -> list[tuple[Key, bool]]:
    """Each with whether it is a literal character."""
    if "H" in call.args:
        byte = re.fullmatch("(?:0[xX])?0*([0-9a-fA-F]{1,2})", word)
        word = bytes([int(byte[1], 16)]).decode(errors="surrogateescape") if byte else ""
    elif "l" not in call.args and (key := parse_key(word)) is not None and key != NO_KEY:
        return [(key, False)]
    return [(Key(char), True) for char in word]


async def _press(call: Call, key: Key, literal: bool = False) -> None:
    pane = call.pane
    table = pane.mode.key_table() if pane.mode is not None else None
    if "K" in call.args:
        if call.client is not None:
            call.services.displays.press(call.client, key)
    elif isinstance(pane.mode, Picker) and call.client is not None:
        pane.mode.press_sent(key, call.client)
    elif table is None:
        pane_input.press_key(call.world, pane, key, call.client, literal)
    elif binding := call.world.key_tables.get(table, {}).get(key):
        origin = call.origin.nested()
        origin.current, origin.key = Target.of_link(call.link, pane), key
        await call.runner.run(binding.commands(call.runner.parse), origin)


def _pass_mouse(call: Call) -> None:
    mouse, key = call.origin.mouse, call.origin.key
    if mouse is None or key is None:
        raise UserError("no mouse target")
    if mouse.pane is not None:
        pane_input.pass_mouse(call.world, mouse.pane, key, mouse, call.client)


def _command_mode(call: Call, count: int | None) -> None:
    """A count with no command is kept for the next one."""
    mode = call.pane.mode
    if not isinstance(mode, CopyMode):
        raise UserError("not in a mode")
    if count is not None:
        mode.count = min(count, MAX_REPEAT)
    if "X" in call.args:
        run_copy_command(call, mode)
