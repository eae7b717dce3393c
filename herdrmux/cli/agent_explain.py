"""`herdrmux agent explain`: why an agent has its state, live or on a saved screen."""

import json
import re
import sys
from argparse import ArgumentParser
from pathlib import Path

from herdrmux.agents.explanation import Explanation, explain, explanation_lines
from herdrmux.agents.library import Selection
from herdrmux.agents.regions import Evidence
from herdrmux.cli.asking import ask
from herdrmux.cli.flags import Invocation
from herdrmux.errors import UserError
from herdrmux.system.manifest_files import manifest_files
from herdrmux.system.paths import read_text

# What `capture-pane -e` adds.
_STYLES = re.compile(r"\x1b\[[0-9;:]*m|\x1b\]8;[^\x1b]*\x1b\\")


def parser() -> ArgumentParser:
    parser = ArgumentParser("herdrmux agent explain", description="Say why an agent has its state.")
    parser.add_argument("target", nargs="?", help="an agent's name or a pane; default: this pane")
    parser.add_argument("--file", metavar="PATH", help="a saved screen, or - for standard input")
    parser.add_argument("--agent", metavar="KIND", help="whose screen the file is")
    parser.add_argument("--json", dest="format", action="store_const", const="json")
    parser.add_argument("--format", choices=("text", "json"))
    parser.add_argument("-v", "--verbose", action="store_true", help="show every rule")
    return parser


def main(invocation: Invocation, socket_path: str, words: list[str]) -> int:
    try:
        options = parser().parse_args(words)
        if bool(options.file) != bool(options.agent) or (options.file and options.target):
            parser().error("give either a target, or both --file and --agent")
    except SystemExit as ending:
        return int(ending.code or 0)
    if options.file:
        found = _explain_file(options.file, options.agent)
    else:
        answer = ask(
            invocation, socket_path, ["explain-agent", "--", *filter(None, [options.target])]
        )
        if answer.status:
            raise UserError(answer.errors.strip())
        found = json.loads(answer.output)
    is_json = options.format == "json"
    print(json.dumps(found) if is_json else "\n".join(explanation_lines(found, options.verbose)))
    return 0


def _explain_file(path: str, kind: str) -> Explanation:
    try:
        text = read_text(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    if re.search("[\0\udc80-\udcff]", text):
        raise UserError(f"{path}: not UTF-8 text")
    selection = Selection.of(manifest_files())
    entry = selection.find(kind)
    found = explain(
        entry.names.id if entry else kind, entry, Evidence.of_text(_STYLES.sub("", text))
    )
    if entry is None:  # perhaps because its file is broken
        found["warning"] = "; ".join([f"no manifest for {kind}", *selection.problems])
    return found
