"""Running a program in a popup."""

import os

from herdrmux.commands.dialogs.asking import asked_client, box_lines, box_position
from herdrmux.commands.dialogs.popups import run_popup
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.language.numbers import parse_size
from herdrmux.model.client import Client
from herdrmux.model.environment import Environment
from herdrmux.model.operations.clients import set_overlay
from herdrmux.model.pane import Launch
from herdrmux.model.targets.target import Target
from herdrmux.view.overlays.box import Box, flagged_style, recoloured
from herdrmux.view.overlays.popup import Area, Closing, Popup


@command(
    "display-popup",
    "popup",
    flags="Bb:Cc:d:e:Eh:kNs:S:t:T:w:x:y:",
    args=(0, None),
    usage="[-BCEkN] [-b border-lines] [-c target-client] [-d start-directory] [-e environment] "
    "[-h height] [-s style] [-S border-style] [-t target-pane] [-T title] [-w width] [-x "
    "position] [-y position] [shell-command [argument ...]]",
    target=PANE,
    client_flag="c",
    differs="Panes go on being drawn behind the popup.",
)
async def display_popup(call: Call) -> None:
    """Run a program in a box over the panes, or change the box that is open."""
    client = asked_client(call)
    if "C" in call.args:
        set_overlay(call.world, client, None)
    elif isinstance(client.overlay, Popup):
        _change(call, client, client.overlay)
    elif client.overlay is None:
        await _open(call, client)


def _change(call: Call, client: Client, popup: Popup) -> None:
    args, box = call.args, popup.box
    box = Box(_lines(call) or box.lines, recoloured(box.style, args.get("S")), _title(call))
    popup.restyle(client, box, recoloured(popup.style, args.get("s")))
    if any(flag in args for flag in "EkN"):
        popup.closing = _closing(call)


async def _open(call: Call, client: Client) -> None:
    args, terminal = call.args, client.terminal
    height = _size(args.get("h"), terminal.height, "height")
    width = _size(args.get("w"), terminal.width, "width")
    area = Area(*box_position(call, width, height), width, height)
    context = call.formats(Target(client.session))
    box = Box(
        _lines(call) or call.window.options.text("popup-border-lines"),
        flagged_style(context, "popup-border-style", args.get("S")),
        _title(call),
    )
    if min(width, height) < (1 if box.lines == "none" else 3):
        return
    environment, style = Environment(), flagged_style(context, "popup-style", args.get("s"))
    environment.put(args.all("e"))
    popup = Popup(context, call.window, _launch(call), area, box, style, _closing(call))
    status = await run_popup(
        call.world, call.services.popups, client, popup, environment.exported()
    )
    if call.caller is not None and call.caller.session is None:
        call.caller.exit_status = status


def _size(text: str | None, whole: int, what: str) -> int:
    return whole // 2 if text is None else parse_size(text, whole, 1, whole, what)


def _lines(call: Call) -> str | None:
    return "none" if "B" in call.args else box_lines(call, "popup-border-lines")


def _title(call: Call) -> str:
    return call.expand(call.args.get("T") or "")


def _closing(call: Call) -> Closing:
    times = len(call.args.flags.get("E", ()))
    return Closing(on_success=times > 0, on_failure=times == 1, on_any_key="k" in call.args)


def _launch(call: Call) -> Launch:
    given, session = call.args.get("d"), call.session
    directory = os.path.join(call.directory, call.expand(given)) if given else session.directory
    launch = plan_launch(session, directory, call.args.strings)
    return launch._replace(argv=()) if launch.argv == ("",) else launch
