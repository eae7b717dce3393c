"""Keys, pastes and mouse reports on their way into a pane."""

from typing import TYPE_CHECKING

from herdrmux.late import LateModule
from herdrmux.model.client import Client
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.event_names import EventName
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.world import World
from herdrmux.terminal import modes
from herdrmux.terminal.input.key_encoder import KeyboardMode, encode_key, encode_mouse
from herdrmux.terminal.input.keys import Key, Paste
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.sequences.keyboard_requests import has_keyboard_requests, kitty_flags

if TYPE_CHECKING:
    from herdrmux.terminal.input import key_decoder
else:
    key_decoder = LateModule("herdrmux.terminal.input.key_decoder")

_STANDARD = KeyboardMode(frozenset())


def keyboard_mode(world: World, pane: Pane) -> KeyboardMode:
    return _keyboard_mode(world, pane.screen)


def _keyboard_mode(world: World, screen: Screen) -> KeyboardMode:
    options = world.server_options
    policy, asked = options.text("extended-keys"), screen.declared.modify_other_keys
    return KeyboardMode(
        screen.mode,
        0 if policy == "off" else asked or int(policy == "always"),
        options.text("extended-keys-format") == "csi-u",
        encode_key(options.key("backspace"), _STANDARD),
        kitty_flags(screen),
    )


def spell_key(world: World, screen: Screen, key: Key) -> str:
    """The key as the program on this screen has asked to get it."""
    keyboard = _keyboard_mode(world, screen)
    if key.name == "\r" and not keyboard.extended_level and screen.declared.modify_other_keys:
        # Agents start a new line on Shift+Enter, so that much works with extended-keys off.
        keyboard = keyboard._replace(extended_level=1)
    return encode_key(key, keyboard)


def wants_exact_keys(world: World, client: Client) -> bool:
    """With extended-keys off, only while typing goes to a program that has asked."""
    if world.server_options.text("extended-keys") != "off":
        return True
    if client.overlay is not None:
        screen = client.overlay.program_screen()
        return screen is not None and has_keyboard_requests(screen)
    if client.session is None or client.prompt:
        return False
    pane = client.session.current.window.active
    return pane.mode is None and has_keyboard_requests(pane.screen)


def key_for_bindings(world: World, session: Session, key: Key) -> Key:
    """Bindings see the same keys whether or not the program in the pane asked for exact ones.

    So C-i is Tab, unless extended-keys is on or something is bound to C-i itself.
    """
    if len(key.name) > 1 or world.server_options.text("extended-keys") != "off":
        return key
    prefixes = session.options.get("prefix"), session.options.get("prefix2")
    if key in prefixes or any(key in table for table in world.key_tables.values()):
        return key
    decoder = key_decoder.KeyDecoder()
    events = decoder.feed(encode_key(key, _STANDARD).encode(errors="surrogateescape"))
    return next((event for event in events + decoder.flush() if isinstance(event, Key)), key)


def press_key(
    world: World, pane: Pane, key: Key, client: Client | None = None, literal: bool = False
) -> None:
    """A `literal` key is one character, which no keyboard mode respells.

    As in tmux, a mode takes keys only on behalf of a client.
    """
    if pane.mode is not None:
        if client is not None:
            pane.mode.press(key, client)
            world.publish(EventName.PANE_CHANGED, pane=pane)
        return
    for receiver in _receivers(pane):
        screen = receiver.emulator.screen
        if screen.settings.keyboard_job and not literal:
            _forget_ended_job(world, receiver)
            receiver.write(spell_key(world, screen, key))
        else:
            receiver.write(key.name if literal else key.text or spell_key(world, screen, key))


def _forget_ended_job(world: World, pane: Pane) -> None:
    """A job that dies in a keyboard mode must not leave its shell without Ctrl+C."""
    screen, process = pane.screen, pane.process
    job = screen.settings.keyboard_job
    if process is None or job == process.pid or (in_front := process.foreground_group()) == job:
        return
    if in_front == process.pid or not process.has_group(job):
        screen.declared.kitty_flags, screen.declared.alternate_kitty_flags = [], []
        screen.declared.modify_other_keys = screen.settings.keyboard_job = 0
        world.publish(EventName.KEYBOARD_CHANGED)


def note_keyboard_request(world: World, pane: Pane) -> None:
    process, asked = pane.process, has_keyboard_requests(pane.screen)
    job = (process.foreground_group() or process.pid) if process and asked else 0
    had_asked, pane.screen.settings.keyboard_job = bool(pane.screen.settings.keyboard_job), job
    if asked != had_asked:
        world.publish(EventName.KEYBOARD_CHANGED)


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
    if report is None:
        return
    if pane.mode is not None:
        pane.mode.press(key, client, report)
        world.publish(EventName.PANE_CHANGED, pane=pane)
    elif not (pane.input_off or key.name.startswith("DoubleClick")):  # its clicks were passed
        pane.write(encode_mouse(report, pane.screen.mode).decode(errors="surrogateescape"))
