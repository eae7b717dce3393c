"""Starting a pane's program as the commands that make panes do."""

import os

from herdrmux.commands.running.call import Call
from herdrmux.errors import UserError
from herdrmux.model.environment import Environment
from herdrmux.model.operations.closing import kill_pane
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target

PANE_LOCATION = "#{session_name}:#{window_index}.#{pane_index}"


def start_directory(call: Call) -> str:
    """Ask before the model changes, because -c is a format about the target as it was."""
    given = call.args.get("c")
    return os.path.join(call.directory, call.expand(given)) if given else call.directory


def launch_environment(call: Call) -> dict[str, str]:
    """-e, and the PATH of a caller that is not attached."""
    environment, caller = Environment(), call.caller
    environment.put(call.args.all("e"))
    if caller is not None and caller.session is None and "PATH" in caller.environment:
        environment.set("PATH", caller.environment["PATH"])
    return environment.exported()


async def start_new_pane(call: Call, session: Session, pane: Pane, failure: str) -> None:
    """If the program cannot start, the pane goes again."""
    try:
        await call.services.panes.start(pane, session, launch_environment(call))
    except UserError as error:
        if not pane.closed:
            kill_pane(call.world, pane)
        raise UserError(f"{failure}: {error}") from None


def print_if_asked(call: Call, target: Target, default: str = PANE_LOCATION) -> None:
    if "P" in call.args:
        template = call.args.get("F")
        call.print(call.expand(default if template is None else template, target))
