"""`herdrmux restore [--list] [SNAPSHOT]`."""

import os
import sys
import time

from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Subcommand, Value
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask
from herdrmux.cli.verbs.declaring import Options, verb
from herdrmux.errors import UserError
from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.saving.snapshot import read_snapshot
from herdrmux.system.files.snapshot_files import SnapshotFile, entries, snapshot_folder

_TAKES = (
    Argument("snapshot", Value("SNAPSHOT"), "a name from the list, or a path", Count.OPTIONAL),
    Flag("--list", None, "list the snapshots, newest first"),
)


@verb(Subcommand("", "Bring back saved sessions", takes=_TAKES))
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
    if options.list:
        for entry in entries(snapshot_folder(os.path.abspath(socket_path))):
            print(f"{entry.name}  {_describe(entry)}")
        return 0
    choice = [] if options.snapshot is None else ["--", options.snapshot]
    answer = ask(invocation, socket_path, ["start-server", ";", "restore-sessions", *choice])
    print(answer.output, end="")
    print(answer.errors, end="", file=sys.stderr)
    return answer.status


def _describe(entry: SnapshotFile) -> str:
    try:
        saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.path.stat().st_mtime))
        outline = read_snapshot(entry.path.read_bytes())
    except (OSError, UserError) as error:
        return f"cannot be restored: {error}"
    names = escape_unprintable(", ".join(session.name for session in outline.sessions))
    agents = sum(pane.agent is not None for pane in outline.panes)
    counts = f"panes: {len(outline.panes)}  agents: {agents}  sessions: {len(outline.sessions)}"
    return f"{saved}  {counts} ({names})"
