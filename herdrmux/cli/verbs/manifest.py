"""`herdrmux manifest`: checking, listing and updating the files that describe agents."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from herdrmux.agents.manifests.library import ManifestSelection, Source
from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.declarations import Argument, Count, Subcommand, Value
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask
from herdrmux.cli.verbs.declaring import Options, verb
from herdrmux.errors import UserError
from herdrmux.system.files.manifest_catalog import (
    URL_OPTION,
    URL_VARIABLE,
    CatalogResult,
    update_from_catalog,
)
from herdrmux.system.files.manifest_files import manifest_file, manifest_files

_FILES = Argument("files", Value("FILE"), "with none, list the manifests in force", Count.ANY_WORDS)
_URL = Argument("url", Value("URL"), f"default: {URL_OPTION}", Count.OPTIONAL)


@verb(
    Subcommand("check", "Check manifests' files", takes=[_FILES]),
    Subcommand("update", "Fetch newer manifests from a catalog", takes=[_URL]),
    summary="Check or update the files that describe agents",
)
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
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
