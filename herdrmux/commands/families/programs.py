"""Restarting a pane's program, and piping to and from it."""

from herdrmux.commands.launch_plan import plan_launch
from herdrmux.commands.launching import launch_environment, start_directory
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.ports import PipeRequest
from herdrmux.commands.running.registry import PANE, WINDOW, command
from herdrmux.errors import UserError
from herdrmux.model.operations import closing, panes, windows
from herdrmux.model.pane import Launch, Pane


@command(
    "pipe-pane",
    "pipep",
    flags="IOot:",
    args=(0, 1),
    usage="[-IOo] [-t target-pane] [shell-command]",
    target=PANE,
    after_hook=True,
)
def pipe_pane(call: Call) -> None:
    """Pipe a pane's output to a command (-O), or a command's output into the pane (-I)."""
    args, pane, was_piped = call.args, call.pane, call.pane.piped
    if not panes.is_running(pane):
        raise UserError("target pane has exited")
    pipes = call.services.pipes
    pipes.close(pane)
    if any(args.strings) and not ("o" in args and was_piped):
        shell_command = call.formats().expand(args[0], with_time=True)
        ways = "O" in args or "I" not in args, "I" in args
        pipes.open(pane, PipeRequest(shell_command, call.session, call.directory, *ways))


@command(
    "respawn-pane",
    "respawnp",
    flags="c:e:kt:",
    args=(0, None),
    usage="[-k] [-c start-directory] [-e environment] [-t target-pane] "
    "[shell-command [argument ...]]",
    target=PANE,
)
async def respawn_pane(call: Call) -> None:
    """Start a pane's program again, or another in its place. -k ends one that still runs."""
    if panes.is_running(call.pane) and "k" not in call.args:
        place = f"{call.session.name}:{call.link.index}.{call.pane.index}"
        raise UserError(f"respawn pane failed: pane {place} still active")
    await _restart(call, call.pane, _next_launch(call, call.pane), "pane")


@command(
    "respawn-window",
    "respawnw",
    flags="c:e:kt:",
    args=(0, None),
    usage="[-k] [-c start-directory] [-e environment] [-t target-window] "
    "[shell-command [argument ...]]",
    target=WINDOW,
)
async def respawn_window(call: Call) -> None:
    """Start a window again with its first pane alone. -k ends programs that still run."""
    first, *others = call.window.panes
    if any(panes.is_running(pane) for pane in call.window.panes) and "k" not in call.args:
        place = f"{call.session.name}:{call.link.index}"
        raise UserError(f"respawn window failed: window {place} still active")
    launch = _next_launch(call, first)
    for pane in others:
        closing.kill_pane(call.world, pane)
    windows.select_window(call.world, call.link)
    await _restart(call, first, launch, "window")


def _next_launch(call: Call, pane: Pane) -> Launch:
    old = pane.launch
    new = plan_launch(call.session, start_directory(call), call.args.strings)
    return Launch(
        new.argv if len(call.args) else old.argv,
        new.directory if "c" in call.args else old.directory,
        old.shell or new.shell,
    )


async def _restart(call: Call, pane: Pane, launch: Launch, what: str) -> None:
    pane.launch = launch
    panes.reset_pane(call.world, pane)
    try:
        await call.services.panes.start(pane, call.session, launch_environment(call))
    except UserError as error:
        raise UserError(f"respawn {what} failed: {error}") from None
