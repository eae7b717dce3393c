"""Keys, pastes and mouse reports on their way into a pane."""

from herdrmux.model.client import Client
from herdrmux.model.mouse import MouseEvent
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal import modes
from herdrmux.terminal.key_encoder import KeyboardMode, encode_key, encode_mouse
from herdrmux.terminal.keys import Key, Paste


def keyboard_mode(world: World, pane: Pane) -> KeyboardMode:
    options = world.server_options
    policy, asked = options.text("extended-keys"), pane.screen.declared.modify_other_keys
    level = 0 if policy == "off" else asked or int(policy == "always")
    backspace = encode_key(options.key("backspace"), KeyboardMode(frozenset()))
    return KeyboardMode(
        pane.screen.mode, level, options.text("extended-keys-format") == "csi-u", backspace
    )


def press_key(world: World, pane: Pane, key: Key, client: Client | None = None) -> None:
    if pane.mode is not None:
        pane.mode.press(key, client)
        world.publish("pane-changed", pane=pane)
        return
    for receiver in _receivers(pane):
        receiver.write(key.text or encode_key(key, keyboard_mode(world, receiver)))


def paste(pane: Pane, pasted: Paste) -> None:
    for receiver in _receivers(pane) if pane.mode is None else ():
        bracketed = modes.BRACKETED_PASTE in receiver.screen.mode
        opening = "\x1b[200~" if bracketed and pasted.starts else ""
        receiver.write(opening + pasted.text + ("\x1b[201~" if bracketed and pasted.ends else ""))


def _receivers(pane: Pane) -> list[Pane]:
    if pane.input_off:
        return []
    if not pane.options.flag("synchronize-panes"):
        return [pane]
    return [
        other
        for other in pane.window.panes
        if other is pane
        or (
            other.visible
            and not (other.modes or other.input_off)
            and other.options.flag("synchronize-panes")
        )
    ]


def pass_mouse(
    world: World, pane: Pane, key: Key, event: MouseEvent, client: Client | None
) -> None:
    report = event.within(pane)
    if report is None or key.name.startswith("DoubleClick"):  # made up from clicks already passed
        return
    if pane.mode is not None:
        pane.mode.press(key, client, report)
        world.publish("pane-changed", pane=pane)
    elif not pane.input_off:
        pane.write(encode_mouse(report, pane.screen.mode).decode(errors="surrogateescape"))
