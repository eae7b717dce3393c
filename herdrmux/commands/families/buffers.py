"""Paste buffers."""

from herdrmux.commands.families.listing import print_each
from herdrmux.commands.files import read_file, write_file
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.buffers import PasteBuffer
from herdrmux.model.operations import buffers
from herdrmux.model.operations.clipboard import send_to_clipboard
from herdrmux.model.operations.panes import is_running
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.buffer import buffer_variables


def _chosen(call: Call, unknown: str = "no buffer {}", none: str = "no buffers") -> PasteBuffer:
    """The buffer of -b, or the newest automatic one. tmux's commands word the errors apart."""
    name = call.args.get("b")
    buffer = call.world.buffers.top if name is None else call.world.buffers.get(name)
    if buffer is None:
        raise UserError(none if name is None else unknown.format(name))
    return buffer


def _store(call: Call, data: bytes) -> None:
    buffers.set_buffer(call.world, data, call.args.get("b"))
    if data and "w" in call.args and call.client is not None:
        send_to_clipboard(call.client, data)


def _file(call: Call) -> str:
    text = call.expand(call.args[0])
    return text if text == "-" else call.path(text)


@command(
    "set-buffer",
    "setb",
    flags="ab:t:n:w",
    args=(0, 1),
    usage="[-aw] [-b buffer-name] [-n new-buffer-name] [-t target-client] [data]",
    client_flag="t",
    client_optional=True,
    after_hook=True,
)
def set_buffer(call: Call) -> None:
    """Fill a buffer, add to it (-a) or rename it (-n)."""
    args = call.args
    if (new_name := args.get("n")) is not None:
        old_name = _chosen(call, "unknown buffer: {}", "no buffer").name
        return buffers.rename_buffer(call.world, old_name, new_name)
    if not len(args):
        raise UserError("no data specified")
    data = args[0].encode(errors="surrogateescape")
    earlier = call.world.buffers.get(args.get("b") or "") if "a" in args and data else None
    return _store(call, earlier.data + data if earlier else data)


@command("delete-buffer", "deleteb", flags="b:", usage="[-b buffer-name]", after_hook=True)
def delete_buffer(call: Call) -> None:
    """Delete a buffer."""
    buffers.delete_buffer(call.world, _chosen(call, "unknown buffer: {}", "no buffer").name)


@command("list-buffers", "lsb", flags="F:f:", usage="[-F format] [-f filter]", after_hook=True)
def list_buffers(call: Call) -> None:
    """List the buffers, newest first."""
    about = call.runner.formats.at(Target(), **call.origin.formats, command=call.name)
    print_each(
        call,
        '#{buffer_name}: #{buffer_size} bytes: "#{buffer_sample}"',
        (about.at(Target(), **buffer_variables(each)) for each in call.world.buffers.newest_first),
    )


@command("show-buffer", "showb", flags="b:", usage="[-b buffer-name]", after_hook=True)
def show_buffer(call: Call) -> None:
    """Print a buffer."""
    text, caller = _chosen(call).text, call.caller
    if caller is not None and "control-mode" in caller.flags:
        call.print(text)
    elif caller is not None and caller.session is not None:
        call.print(escape_unprintable(text, keep="\t\n\\"))
    else:
        call.origin.output.write(text)


@command(
    "load-buffer",
    "loadb",
    flags="b:t:w",
    args=(1, 1),
    usage="[-b buffer-name] [-t target-client] path",
    client_flag="t",
    client_optional=True,
    after_hook=True,
)
async def load_buffer(call: Call) -> None:
    """Fill a buffer from a file, or with `-` from standard input."""
    try:
        _store(call, await read_file(call, _file(call)))
    except UserError as error:
        call.complain(str(error))  # as in tmux, the rest of the line still runs


@command(
    "save-buffer",
    "saveb",
    flags="ab:",
    args=(1, 1),
    usage="[-a] [-b buffer-name] path",
    after_hook=True,
)
async def save_buffer(call: Call) -> None:
    """Write a buffer to a file, or with `-` to standard output."""
    data = _chosen(call).data
    try:
        await write_file(call, _file(call), data, "a" in call.args)
    except UserError as error:
        call.complain(str(error))


@command(
    "paste-buffer",
    "pasteb",
    flags="db:prs:t:",
    usage="[-dpr] [-s separator] [-b buffer-name] [-t target-pane]",
    target=PANE,
    after_hook=True,
)
def paste_buffer(call: Call) -> None:
    """Type a buffer into a pane."""
    args = call.args
    if not is_running(call.pane):
        raise UserError("target pane has exited")
    if "b" not in args and call.world.buffers.top is None:
        return
    buffer, separator = _chosen(call), args.get("s")
    if separator is None:
        separator = "\n" if "r" in args else "\r"
    buffers.paste_buffer(call.pane, buffer, separator, "p" in args)
    if "d" in args:
        buffers.delete_buffer(call.world, buffer.name)
