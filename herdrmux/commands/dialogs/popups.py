"""A popup's life: from starting its program to its status, or to becoming a pane."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from herdrmux.commands.running.call import required
from herdrmux.commands.running.ports import PopupLauncher
from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.layout.splitting import Split
from herdrmux.model.layout.tree import Axis
from herdrmux.model.operations import panes
from herdrmux.model.operations.clients import set_overlay, show_message
from herdrmux.model.pane import Launch
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.world import World
from herdrmux.view.overlays.box import Box
from herdrmux.view.overlays.popup import Area, Closing, Popup
from herdrmux.view.status import option_style


async def run_popup(
    world: World,
    launcher: PopupLauncher,
    client: Client,
    popup: Popup,
    environment: Mapping[str, str],
) -> int:
    """Its status, once it has closed."""
    closed: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    popup.on_close = closed.set_result
    popup.on_split = partial(_make_pane, world, client, popup)
    set_overlay(world, client, popup)
    try:
        await launcher.start(popup, client, environment)
    except UserError:
        if client.overlay is popup:
            set_overlay(world, client, None)
        raise
    return await closed


async def run_in_large_popup(
    formats: FormatContext, launcher: PopupLauncher, client: Client, shell_command: str
) -> int:
    """As for an editor: over nine tenths of the client, until the command ends."""
    session, terminal = required(client.session, "session"), client.terminal
    width, height = max(terminal.width * 9 // 10, 3), max(terminal.height * 9 // 10, 3)
    launch = Launch((shell_command,), session.directory, "/bin/sh")
    popup = centred_popup(formats, client, launch, width, height)
    return await run_popup(formats.world, launcher, client, popup, {})


def centred_popup(
    formats: FormatContext, client: Client, launch: Launch, width: int, height: int
) -> Popup:
    """It closes when its program ends."""
    session, terminal = required(client.session, "session"), client.terminal
    context = replace(formats, client=client).at(Target(session))
    return Popup(
        context,
        session.current.window,
        launch,
        Area(terminal.width // 2 - width // 2, terminal.height // 2 - height // 2, width, height),
        Box(
            session.current.window.options.text("popup-border-lines"),
            option_style(context, "popup-border-style"),
        ),
        option_style(context, "popup-style"),
        Closing(on_success=True, on_failure=True),
    )


def _make_pane(world: World, client: Client, popup: Popup, axis: Axis) -> None:
    if (session := client.session) is None:
        return
    limit = session.options.number("history-limit")
    try:
        pane = panes.split_pane(world, session.current.window.active, Split(axis), limit)
    except UserError as error:
        show_message(world, client, str(error).capitalize())
        return
    popup.content.screen.resize(pane.height, pane.width)
    popup.content.screen.declared.title = pane.screen.declared.title
    popup.content.screen.history.limit = limit
    pane.emulator, pane.launch = popup.content.emulator, popup.content.launch
    if popup.program is not None:
        popup.program.move_to(pane)
    panes.select_pane(world, pane)
    set_overlay(world, client, None)
