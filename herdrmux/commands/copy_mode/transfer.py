"""Where copied text goes: a paste buffer, the terminal's clipboard, a shell command."""

from herdrmux.commands.running.call import Call
from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.buffers import set_buffer
from herdrmux.model.operations.clipboard import send_to_clipboard
from herdrmux.system.loop.background import in_background


def copy(call: Call, text: str, prefix: str, to_buffer: bool, to_clipboard: bool) -> None:
    data = text.encode(errors="surrogateescape")
    if to_clipboard:
        _set_clipboard(call, data)
    if to_buffer:
        set_buffer(call.world, data, prefix=prefix)


def append(call: Call, text: str) -> None:
    data, top = text.encode(errors="surrogateescape"), call.world.buffers.top
    _set_clipboard(call, data)
    if data:
        set_buffer(call.world, top.data + data if top else data, top.name if top else None)


def pipe(call: Call, command: str, text: str) -> None:
    """Nothing waits for the command: a clipboard tool may stay to serve the selection."""
    command, session = command or call.world.server_options.text("copy-command"), call.session

    async def run() -> None:
        try:
            data = text.encode(errors="surrogateescape")
            await call.services.jobs.run(command, session, call.directory, stdin=data)
        except UserError as error:
            call.complain(str(error))

    if command:
        in_background(run())


def _set_clipboard(call: Call, data: bytes) -> None:
    world, pane = call.world, call.pane
    if data and world.server_options.text("set-clipboard") != "off":
        for client in world.viewers(pane.window):
            send_to_clipboard(client, data)
        world.publish(EventName.PANE_SET_CLIPBOARD, pane=pane)
