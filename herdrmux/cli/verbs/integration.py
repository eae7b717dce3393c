"""`herdrmux integration`: the hooks through which agents tell which conversation they hold."""

import os
import sys

from herdrmux.agents.manifests.library import Library
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Subcommand, Value
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.verbs.declaring import Options, verb
from herdrmux.errors import UserError
from herdrmux.system.files import integrations
from herdrmux.system.files.manifest_files import manifest_files

_AGENTS = Argument("names", Value("AGENT"), "a kind of agent, such as claude", Count.WORDS)
_STATUS_TAKES = (
    _AGENTS._replace(amount=Count.ANY_WORDS),
    Flag("--outdated-only", None, "only those that should be installed again"),
)


@verb(
    Subcommand("install", "Add the hook to each agent's settings", takes=[_AGENTS]),
    Subcommand("uninstall", "Take it out again", takes=[_AGENTS]),
    Subcommand("status", "Say which hooks are installed", takes=_STATUS_TAKES),
    summary="Manage the hooks in agents' own settings",
)
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
    library, failed = Library(manifest_files), False
    for name in options.names or sorted(each.id for each in library if each.hook):
        try:
            manifest = integrations.hookable(library, name)
            if options.verb == "install":
                lines = integrations.install(manifest, own_path(invocation))
            elif options.verb == "uninstall":
                lines = integrations.uninstall(manifest)
            else:
                found = integrations.status(manifest)
                is_shown = found.state in ("outdated", "needs repair") or not options.outdated_only
                lines = [f"{manifest.id}: {_described(found)} ({found.path})"] * is_shown
        except UserError as error:
            print(error, file=sys.stderr)
            failed = True
        else:
            sys.stdout.writelines(f"{line}\n" for line in lines)
    return int(failed)


def own_path(invocation: Invocation) -> str:
    """Not the `herdr` link in a server's folder, which may go."""
    path = invocation.executable
    return os.path.abspath(path) if invocation.name == "herdrmux" else os.path.realpath(path)


def _described(found: integrations.Status) -> str:
    if found.version is None:
        return found.state
    newer = f" < v{integrations.VERSION}" * (found.state == "outdated")
    return f"{found.state} (v{found.version}{newer})"
