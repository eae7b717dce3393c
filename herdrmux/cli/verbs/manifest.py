"""`herdrmux manifest`: checking, listing and updating the files that describe agents."""

import os
import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

from herdrmux.agents.manifests.library import ManifestSelection, Source
from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask
from herdrmux.errors import UserError
from herdrmux.system.files.manifest_catalog import (
    URL_OPTION,
    URL_VARIABLE,
    CatalogResult,
    update_from_catalog,
)
from herdrmux.system.files.manifest_files import manifest_file, manifest_files


def _parser() -> ArgumentParser:
    parser = ArgumentParser("herdrmux manifest")
    verbs = parser.add_subparsers(dest="verb", required=True)
    check = verbs.add_parser("check", help="check files; with none, list the manifests in force")
    check.add_argument("files", nargs="*", metavar="FILE")
    update = verbs.add_parser("update", help="fetch newer manifests from a catalog")
    update.add_argument("url", nargs="?", metavar="URL", help=f"default: {URL_OPTION}")
    return parser


def main(invocation: Invocation, socket_path: str) -> int:
    try:
        options = _parser().parse_args(invocation.command[1:])
    except SystemExit as ending:
        return int(ending.code or 0)
    if options.verb == "check":
        problems = _check(options.files) if options.files else _list()
    else:
        outcomes = update(invocation, socket_path, options.url)
        for outcome in outcomes:
            print(f"{outcome.agent}: {outcome.result} {outcome.version}".rstrip())
        problems = [outcome.error for outcome in outcomes if outcome.error]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


def _check(paths: list[str]) -> list[str]:
    below, problems = [file for file in manifest_files() if file.source is not Source.USER], []
    for path in paths:
        try:
            manifest = ManifestSelection.of(below).add(manifest_file(Source.USER, Path(path)))
        except UserError as error:
            problems.append(str(error))
        else:
            count = len(manifest.rules)
            print(f"{path}: {manifest.id}, {count} rule{'s' * (count != 1)}")
    return problems


def _list() -> list[str]:
    selection = ManifestSelection.of(manifest_files())
    for kind, entry in sorted(selection.entries.items()):
        print(f"{kind:12} {entry.names.version or '-':14} {entry.origin}")
    return selection.problems


def update(invocation: Invocation, socket_path: str, url: str | None) -> list[CatalogResult]:
    def ask_server(*command: str) -> str:
        with suppress(Failure):  # none is running
            return ask(invocation, socket_path, command).output.strip()
        return ""

    url = url or ask_server("display-message", "-p", f"#{{{URL_OPTION}}}")
    if not (url := url or os.environ.get(URL_VARIABLE)):
        raise UserError(f"no catalog: give its address, or set {URL_OPTION}")
    outcomes = update_from_catalog(url)
    ask_server("reload-agent-manifests")
    return outcomes
