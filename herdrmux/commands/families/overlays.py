"""Menus, pane numbers and the clock."""

import asyncio
from collections.abc import Iterator

from herdrmux.commands.dialogs.asking import (
    FollowUp,
    asked_client,
    box_lines,
    box_position,
    filled,
    run_at_client,
)
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.language.key_names import NO_KEY, parse_key
from herdrmux.language.numbers import UINT_MAX
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.clients import set_overlay
from herdrmux.model.operations.layouts import set_zoom
from herdrmux.model.operations.panes import enter_mode
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system.loop.background import in_background
from herdrmux.view.modes.clock import ClockMode
from herdrmux.view.overlays.menu import SEPARATOR, Menu, MenuItem, MenuLook
from herdrmux.view.overlays.pane_numbers import PaneNumbers


@command(
    "display-menu",
    "menu",
    flags="b:c:C:H:s:S:MOt:T:x:y:",
    args=(1, None),
    usage="[-MO] [-b border-lines] [-c target-client] [-C starting-choice] [-H selected-style] "
    "[-s style] [-S border-style] [-t target-pane] [-T title] [-x position] [-y position]"
    " name [key] [command] ...",
    blocks=True,
    target=PANE,
    client_flag="c",
)
async def display_menu(call: Call) -> None:
    """Show a menu of commands."""
    args, client = call.args, asked_client(call)
    if client.overlay is not None:
        return
    first = None if args.get("C") == "-" else call.number("C", "starting choice", 0, UINT_MAX) or 0
    closed, origin = asyncio.Event(), call.runner.origin_of(client)
    origin.current, origin.key, origin.mouse = call.target, call.origin.key, call.origin.mouse

    def chosen(item: MenuItem | None) -> None:
        if item is not None:
            run_at_client(call, item.command, origin)
        closed.set()

    takes_mouse = call.origin.mouse is not None or "M" in args
    items, title = list(_menu_items(call)), call.expand(args.get("T") or "")
    look = MenuLook(box_lines(call, "menu-border-lines"), *map(args.get, "sHS"))
    menu = Menu(call.formats(), client, title, items, chosen, look, takes_mouse, "O" in args)
    if first is not None and not takes_mouse:
        menu.select(first)
    if menu.open(client, *box_position(call, menu.width, menu.height)):
        await closed.wait()


def _menu_items(call: Call) -> Iterator[MenuItem]:
    words = iter(call.args.strings)
    for name in words:
        if not name:
            yield SEPARATOR
            continue
        key_text, text = next(words, ""), next(words, None)
        if text is None:
            raise UserError("not enough arguments")
        key = parse_key(key_text)
        yield MenuItem(name, None if key == NO_KEY else key, call.expand(text))


@command(
    "display-panes",
    "displayp",
    flags="bd:Nt:",
    args=(0, 1),
    usage="[-bN] [-d duration] [-t target-client] [template]",
    blocks=True,
    client_flag="t",
    after_hook=True,
)
async def display_panes(call: Call) -> None:
    """Show the panes' numbers, and select the pane whose number is typed."""
    world, args, client = call.world, call.args, asked_client(call)
    if client.overlay is not None or client.session is None:
        return
    milliseconds = call.number("d", "delay", 0, UINT_MAX)
    if milliseconds is None:
        milliseconds = client.session.options.number("display-panes-time")
    template = args.values[0] if len(args) else 'select-pane -t "%%%"'
    follow_up, timer = FollowUp(call, background="b" in args), None

    def chosen(pane: Pane | None) -> None:
        if timer is not None:
            timer.cancel()
        if pane is not None:
            set_zoom(world, pane.window, False)
        follow_up.settle(None if pane is None else filled(template, [f"%{pane.id}"]))

    set_overlay(world, client, PaneNumbers(world, chosen, takes_keys="N" not in args))
    if milliseconds:
        loop = asyncio.get_running_loop()
        timer = loop.call_later(milliseconds / 1000, set_overlay, world, client, None)
    await follow_up.wait()


@command("clock-mode", flags="t:", usage="[-t target-pane]", target=PANE)
def clock_mode(call: Call) -> None:
    """Show a large clock in a pane."""
    pane = call.pane
    if not isinstance(pane.mode, ClockMode):
        pane.modes[:] = [mode for mode in pane.modes if not isinstance(mode, ClockMode)]
        enter_mode(call.world, pane, clock := ClockMode(call.world, pane))
        in_background(_keep_time(call.world, pane, clock))


async def _keep_time(world: World, pane: Pane, clock: ClockMode) -> None:
    shown = clock.text
    while clock in pane.modes and not pane.closed:
        if shown != (shown := clock.text):
            world.publish(EventName.PANE_CHANGED, pane=pane)
        await asyncio.sleep(1 - world.clock() % 1)
