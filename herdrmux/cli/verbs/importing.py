"""`herdrmux import`."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from herdrmux.agents.manifests.library import Library
from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.declarations import Flag, Subcommand, Value
from herdrmux.cli.questions import says_yes
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask
from herdrmux.cli.verbs.declaring import Options, verb
from herdrmux.errors import UserError
from herdrmux.importer import live, planning, reading, resurrect
from herdrmux.importer.found import Found
from herdrmux.importer.source import Tmux, real_tmux
from herdrmux.system.connections.sockets import is_ours, named_socket
from herdrmux.system.files.manifest_files import manifest_files
from herdrmux.wire.records import Codec

_LIVE_NOTICE = """\
--live changes tmux: each pane moves to a session of its own, named herdrmux-bridge-N, and a
placeholder takes its place. Some commands get an alias, so that calls from those panes reach
herdrmux. No program is restarted, and tmux must go on running.
The same command with --undo in place of --live puts the panes back."""
_BRIDGE_SECONDS = 10.0  # since the last one came
_TAKES = (
    Flag("--socket-name", Value("NAME"), "as for tmux -L", excludes=("--socket-path",)),
    Flag("--socket-path", Value("PATH"), "as for tmux -S"),
    Flag("--tmux", Value("PROGRAM"), "default: the first real one on PATH"),
    Flag("--only", Value("NAME", lambda name: [name]), "this session", repeats=True),
    Flag("--live", None, "keep the programs running, and show them here", excludes=("--undo",)),
    Flag("--undo", None, "give the panes of --live back"),
    Flag(
        "--resurrect",
        Value("FILE"),
        "from a save of tmux-resurrect; default: its latest",
        if_bare="",
        excludes=("--live", "--undo"),
    ),
    Flag("--dry-run", None, "only print the plan"),
    Flag("--rerun", None, "start the old commands, which are otherwise only typed"),
    Flag("--resume-agents", None, "likewise for agents, whose conversations may be open in tmux"),
    Flag("--rename", None, "give a session whose name is taken another"),
    Flag("--yes", None, "do not ask before --live"),
)


@verb(Subcommand("", "Bring in the sessions of a running tmux", takes=_TAKES))
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
    library = Library(manifest_files)
    tmux = _source(options) if options.resurrect is None else None
    if tmux and options.undo:
        return _undo(tmux, options.dry_run)
    if tmux:
        found = reading.read_structure(tmux, library)
    else:
        path = Path(options.resurrect) if options.resurrect else resurrect.latest_save()
        found = resurrect.read_save(path, library)
    planning.choose_sessions(
        found, options.only, _existing(invocation, socket_path), options.rename
    )
    planning.choose_fates(
        found, options.rerun, options.resume_agents, tmux if options.live else None
    )
    outline = found.plan.outline
    if options.live and outline.sessions:
        _announce_live(options)
    if options.dry_run or not outline.sessions:
        print(*planning.tree(found), *found.notes, "nothing was changed", sep="\n")
        return 0
    if tmux:
        reading.read_contents(tmux, found, _show_progress)
    _build(invocation, socket_path, found)
    if tmux and options.live:
        _await_bridges(tmux, found)
    counts = {
        "session": len(outline.sessions),
        "window": len(outline.windows),
        "pane": len(outline.panes),
    }
    summary = ", ".join(f"{each} {name}{'s' * (each != 1)}" for name, each in counts.items())
    print(*found.notes, f"imported {summary}; `herdrmux` shows them", sep="\n")
    return 0


def _source(options: Options) -> Tmux:
    inherited = os.environ.get("TMUX", "").partition(",")[0]
    path = options.socket_path or (
        inherited if not (options.socket_name or is_ours(inherited)) else ""
    )
    try:
        path = os.path.abspath(path or named_socket(options.socket_name or "default"))
    except OSError as error:
        raise Failure(str(error)) from None
    tmux = Tmux(os.path.abspath(options.tmux) if options.tmux else real_tmux(), path)
    tmux.check()
    return tmux


def _existing(invocation: Invocation, socket_path: str) -> dict[str, str]:
    with suppress(Failure):  # no server is running
        listed = ask(invocation, socket_path, ["list-sessions", "-F#S:#{session_imported_from}"])
        return dict(line.partition(":")[::2] for line in listed.output.splitlines())
    return {}


def _announce_live(options: Options) -> None:
    print(_LIVE_NOTICE, flush=True)
    if os.isatty(0) and not (options.yes or options.dry_run or says_yes("Go on?")):
        raise Failure("nothing was changed")


def _show_progress(done: int, total: int) -> None:
    if os.isatty(2):
        print(f"\rreading pane {done} of {total}", end="\n" * (done == total), file=sys.stderr)


def _build(invocation: Invocation, socket_path: str, found: Found) -> None:
    with NamedTemporaryFile("w") as file:
        file.write(json.dumps(Codec().save(found.plan)))
        file.flush()
        answer = ask(invocation, socket_path, ["start-server", ";", "import-sessions", file.name])
    if answer.status:
        raise UserError(f"no session was imported: {answer.errors.strip()}")
    found.notes += answer.output.splitlines()


def _await_bridges(tmux: Tmux, found: Found) -> None:
    bridges = (found.plan.panes[pane.id].bridge for pane in found.plan.outline.panes)
    waiting, last_came = {bridge.pane for bridge in bridges if bridge}, time.monotonic()
    while waiting and time.monotonic() - last_came < _BRIDGE_SECONDS:
        time.sleep(0.05)
        attached = {f"={name}:" for name in tmux.lines("list-clients", "-F#S")}
        if came := {pane for pane in waiting if live.session_for(pane) in attached}:
            waiting, last_came = waiting - came, time.monotonic()
    found.notes += [f"pane {pane} could not be bridged" for pane in sorted(waiting)]


def _undo(tmux: Tmux, is_dry: bool) -> int:
    loans = live.loans(tmux)
    with live.one_at_a_time():
        stranded = [] if is_dry else [loan for loan in loans if not live.give_back(tmux, loan)]
    for loan in () if is_dry else loans:
        live.restore_last_pane(tmux, loan)
    for loan in stranded:
        print(
            f"the place of pane {loan.pane} was closed, so it stays in session {loan.session[1:-1]}"
        )
    print(f"panes {'to give' if is_dry else 'given'} back to tmux: {len(loans) - len(stranded)}")
    return int(bool(stranded))
