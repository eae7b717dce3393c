"""Opening the pickers."""

from typing import Any

from herdrmux.commands.dialogs.picker_host import CommandHost
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.picker_formats import (
    BUFFER_FORMAT,
    CLIENT_FORMAT,
    CUSTOMIZE_FORMAT,
    TREE_FORMAT,
)
from herdrmux.view.modes.pickers.buffers import BufferPicker
from herdrmux.view.modes.pickers.clients import ClientPicker
from herdrmux.view.modes.pickers.customize import CustomizePicker
from herdrmux.view.modes.pickers.picker import Picker
from herdrmux.view.modes.pickers.sessions import SessionPicker
from herdrmux.view.modes.pickers.settings import Level, PreviewSize, Settings

_CHOOSE_USAGE = (
    "[-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] [template]"
)
_SWITCH_TEMPLATE = "switch-client -Zt '%%'"


def _settings(call: Call, default_format: str, default_template: str = "") -> Settings:
    args = call.args
    item_format, hidings = args.get("F"), len(args.flags.get("N", ()))
    return Settings(
        template=args[0] if len(args) else default_template,
        format=default_format if item_format is None else item_format,
        key_format=args.get("K"),
        filter=args.get("f"),
        order=args.get("O") or "",
        reverse="r" in args,
        preview=PreviewSize(min(hidings, PreviewSize.BIG.value)),
        confirms="y" not in args,
        open_to=Level.SESSION if "s" in args else Level.WINDOW if "w" in args else Level.PANE,
        whole_groups="G" in args,
    )


def _open(call: Call, kind: type[Picker[Any]], settings: Settings) -> None:
    pane = call.pane
    earlier = next((mode for mode in pane.modes if isinstance(mode, kind)), None)
    if earlier is not None:
        earlier.come_to_front()
    else:
        origin = Target.of_link(call.link, pane)
        kind(CommandHost(call), call.runner.formats, origin, settings).open("Z" in call.args)


@command(
    "choose-tree",
    flags="F:f:GK:NO:rst:wyZ",
    args=(0, 1),
    usage=f"[-GNrswZ] {_CHOOSE_USAGE}",
    blocks=True,
    target=PANE,
    differs="A line shows its agent's badge, unless `@agent-badges` is off.",
)
def choose_tree(call: Call) -> None:
    """Choose a session, window or pane from a tree."""
    _open(call, SessionPicker, _settings(call, TREE_FORMAT, _SWITCH_TEMPLATE))


@command(
    "choose-buffer",
    flags="F:f:K:NO:rt:yZ",
    args=(0, 1),
    usage=f"[-NrZ] {_CHOOSE_USAGE}",
    blocks=True,
    target=PANE,
)
def choose_buffer(call: Call) -> None:
    """Pick a buffer to paste."""
    _open(call, BufferPicker, _settings(call, BUFFER_FORMAT, "paste-buffer -p -b '%%'"))


@command(
    "choose-client",
    flags="F:f:K:NO:rt:yZ",
    args=(0, 1),
    usage=f"[-NrZ] {_CHOOSE_USAGE}",
    blocks=True,
    target=PANE,
)
def choose_client(call: Call) -> None:
    """Choose an attached client from a list."""
    _open(call, ClientPicker, _settings(call, CLIENT_FORMAT, "detach-client -t '%%'"))


@command(
    "customize-mode",
    flags="F:f:Nt:yZ",
    usage="[-NZ] [-F format] [-f filter] [-t target-pane]",
    target=PANE,
    differs="The descriptions of the options are herdrmux's own.",
)
def customize_mode(call: Call) -> None:
    """Browse and change options and key bindings."""
    _open(call, CustomizePicker, _settings(call, CUSTOMIZE_FORMAT))


@command(
    "find-window",
    "findw",
    flags="CiNrt:TZ",
    args=(1, 1),
    usage="[-CiNrTZ] [-t target-pane] match-string",
    target=PANE,
)
def find_window(call: Call) -> None:
    """Open the tree at the panes whose contents, window name or title match."""
    args, text = call.args, call.args[0]
    flags = "".join(flag for flag in "ri" if flag in args)
    modifier, pattern = flags and f"/{flags}", text if "r" in args else f"*{text}*"
    tests = {
        "C": f"#{{C{modifier}:{text}}}",
        "N": f"#{{m{modifier}:{pattern},#{{window_name}}}}",
        "T": f"#{{m{modifier}:{pattern},#{{pane_title}}}}",
    }
    *others, condition = [test for flag, test in tests.items() if flag in args] or tests.values()
    for test in reversed(others):
        condition = f"#{{||:{test},{condition}}}"
    _open(call, SessionPicker, Settings(_SWITCH_TEMPLATE, TREE_FORMAT, filter=condition))
