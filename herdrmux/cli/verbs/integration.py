"""`herdrmux integration`: the hooks through which agents tell which conversation they hold."""

import os
import sys
from argparse import ArgumentParser

from herdrmux.agents.manifests.library import Library
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.errors import UserError
from herdrmux.system.files import integrations
from herdrmux.system.files.manifest_files import manifest_files


def _parser() -> ArgumentParser:
    parser = ArgumentParser("herdrmux integration")
    verbs = parser.add_subparsers(dest="verb", required=True)
    for verb, summary in (
        ("install", "add the hook to each agent's settings"),
        ("uninstall", "take it out again"),
    ):
        verbs.add_parser(verb, help=summary).add_argument("names", nargs="+", metavar="AGENT")
    status = verbs.add_parser("status", help="say which hooks are installed")
    status.add_argument("names", nargs="*", metavar="AGENT")
    status.add_argument("--outdated-only", action="store_true")
    return parser


def main(invocation: Invocation, socket_path: str) -> int:
    try:
        options = _parser().parse_args(invocation.command[1:])
    except SystemExit as ending:
        return int(ending.code or 0)
    library, failed = Library(manifest_files), False
    for name in options.names or sorted(each.id for each in library if each.hook):
        try:
            manifest = integrations.hookable(library, name)
            if options.verb == "install":
                lines = integrations.install(manifest, _own_path(invocation))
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


def _own_path(invocation: Invocation) -> str:
    """Not the `herdr` link in a server's folder, which may go."""
    path = invocation.executable
    return os.path.abspath(path) if invocation.name == "herdrmux" else os.path.realpath(path)


def _described(found: integrations.Status) -> str:
    if found.version is None:
        return found.state
    newer = f" < v{integrations.VERSION}" * (found.state == "outdated")
    return f"{found.state} (v{found.version}{newer})"
