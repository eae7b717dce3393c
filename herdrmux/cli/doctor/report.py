"""`herdrmux doctor`: what this user's config, terminal, PATH and agents mean for herdrmux."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import cast

from herdrmux.cli.doctor.agent_check import AgentCheck
from herdrmux.cli.doctor.config_check import FAILS, MAY_FAIL, ConfigCheck
from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.declarations import Flag, Subcommand, Value
from herdrmux.cli.herdr.tables import broken, terminal_columns
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask
from herdrmux.cli.verbs.declaring import Options, verb
from herdrmux.client.description import read_terminfo
from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.client import Client, Connection, Terminal
from herdrmux.model.clients.terminal_features import capabilities_of, features_of
from herdrmux.model.world import World
from herdrmux.native import why_not_compiled
from herdrmux.server.jobs.process_environment import ProcessEnvironment
from herdrmux.server.lifecycle.setup import new_world
from herdrmux.system.paths import default_config_files

_ABOUT = (
    "The status is 1 if a line of the config fails. For another config: herdrmux -f FILE doctor."
)
_FIX = Flag(
    "--fix",
    Value("AGENT", lambda word: [word]),
    "mend what the report lists for this agent: add its options to herdrmux.conf, set them in the "
    "running server, and install its hook",
    repeats=True,
)
_BEFORE_COMMAND = re.compile(r"(?<=:) (?=set |herdrmux )")
_PATIENCE = 5
_OLDEST_TMUX = (3, 2)
_WANTED_FEATURES = {
    "RGB": "true colour",
    "clipboard": "copying to the system clipboard",
    "extkeys": "keys such as Shift+Enter",
}


@verb(
    Subcommand("", "Check your config, your terminal and your agents", "", [_FIX], _ABOUT),
    misuse_status=1,
)
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
    world = new_world(socket_path, os.environ)
    check, named = ConfigCheck(world), invocation.flags.get("f")
    for path in named or filter(os.path.exists, default_config_files()):
        check.check(os.path.abspath(path))
    agents = AgentCheck(world, invocation, socket_path)
    if options.fix:
        for line in (line for name in options.fix for line in agents.fix(name)):
            print(line, flush=True)
        return 0
    for title, lines in (
        ("Config files", check.files or ["None read. The defaults apply."]),
        ("Config lines", _findings(check)),
        ("Terminal", _terminals(world, invocation, socket_path)),
        ("Emulator", _emulator()),
        ("`tmux` in panes", _tmux_in_panes(world, os.path.realpath(invocation.executable))),
        ("Agents", agents.report()),
    ):
        shown = (f"  {escape_unprintable(line, keep=chr(92))}" for line in lines)
        print(title, *(piece for line in shown for piece in _fitted(line)), sep="\n")
    return int(any(finding.verdict == FAILS for finding in check.findings))


def _fitted(line: str) -> list[str]:
    """A command is left whole on a line of its own, so that it can be copied."""
    width = terminal_columns()
    if not width or len(line) <= width:
        return [line]
    words, *command = _BEFORE_COMMAND.split(line, maxsplit=1)
    indent = " " * (len(line) - len(line.lstrip()) + 2)
    return [*broken(words, width, indent), *(indent + each for each in command)]


def _findings(check: ConfigCheck) -> Iterator[str]:
    order = {path: index for index, path in enumerate(check.files)}
    for finding in sorted(check.findings, key=lambda f: (order.get(f.file, -1), f.line)):
        place = f"{finding.file}:{finding.line}" if finding.line else finding.file
        yield f"{place}: {finding.verdict}: {finding.reason}"
        yield f"    {finding.advice}"
    if not check.findings:
        yield "No line fails or lacks its effect."
    if any(finding.verdict == MAY_FAIL for finding in check.findings):
        yield '"may fail" is in a branch of if-shell, whose condition was not run.'


def _terminals(world: World, invocation: Invocation, socket_path: str) -> Iterator[str]:
    """An attached terminal has told the server about itself, which beats a guess from TERM."""
    rows: list[str] = []
    with suppress(Failure):
        template = (
            "#{?client_control_mode,,#{client_termname} on #{client_tty}|#{client_termfeatures}}"
        )
        rows = ask(invocation, socket_path, ["list-clients", "-F", template]).output.splitlines()
    attached = [row.rpartition("|") for row in rows if row]
    for name, _, features in attached:
        yield from _features(name, set(features.split(",")))
    if not attached:
        yield from _this_terminal(world)


def _this_terminal(world: World) -> Iterator[str]:
    name = os.environ.get("TERM", "")
    if name in ("", "dumb"):
        yield f"TERM is {name or 'not set'}: there is no terminal to attach from."
        return
    client = Client(cast(Connection, None), 0, 0, environment=dict(os.environ))
    client.terminal = Terminal(name)
    features, terminfo = features_of(client, world.server_options), read_terminfo(1)
    capabilities = capabilities_of(client, features, terminfo, world.server_options)
    features |= {"256"} if int(capabilities.get("colors") or 0) >= 256 else set()
    features |= {"RGB"} if {"RGB", "Tc"} & capabilities.keys() else set()
    yield from _features(name, features)
    yield "A terminal may announce more when it attaches."


def _features(name: str, features: set[str]) -> Iterator[str]:
    yield f"{name}: {', '.join(sorted(features, key=str.lower))}"
    for feature, purpose in _WANTED_FEATURES.items():
        if feature not in features:
            setting = f"set -as terminal-features '{name.split()[0]}:{feature}'"
            yield f"    No {purpose}. If the terminal can do it: {setting}"


def _emulator() -> list[str]:
    reason = why_not_compiled()
    return (
        ["Python core, which is slower.", f"    Why: {reason}."] if reason else ["Compiled core."]
    )


def _tmux_in_panes(world: World, launcher: str) -> Iterator[str]:
    """A login shell may reset PATH, so only asking one tells."""
    shell = world.session_options.text("default-shell")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tmux").symlink_to(launcher)
        environment = ProcessEnvironment(world, folder).build(None)
        environment["TMUX"] = f"{folder}/no-server,0,0"  # keeps a profile off any real server
        flags = [] if world.session_options.text("default-command") else ["-l"]
        path = _last_line([shell, *flags, "-c", "printenv PATH"], environment)
        found = shutil.which("tmux", path=path or "")
        is_ours = found is not None and os.path.realpath(found) == launcher
    remedy = "Run `herdrmux shim install DIR`, with a DIR that comes early in that PATH."
    if path is None:
        yield f"Not known: {shell} did not answer."
    elif is_ours:
        yield "herdrmux itself."
    elif found is None:
        yield f"None: {shell} resets PATH when it starts, and no tmux is on the new one."
        yield f"    {remedy}"
    else:
        version = _last_line([found, "-V"], environment) or "unknown version"
        numbers = tuple(map(int, re.findall("[0-9]+", version)[:2]))
        yield f"{found} ({version}), because {shell} resets PATH when it starts."
        works = numbers >= _OLDEST_TMUX
        yield "    Its commands reach herdrmux." if works else f"    It is too old. {remedy}"


def _last_line(argv: list[str], environment: dict[str, str]) -> str | None:
    # A file, not a pipe: a daemon that a profile starts would hold a pipe open.
    with tempfile.TemporaryFile() as output, suppress(OSError, subprocess.SubprocessError):
        subprocess.run(
            argv,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
            timeout=_PATIENCE,
            start_new_session=True,
        )
        output.seek(0)
        return next(reversed(os.fsdecode(output.read()).splitlines()), None)
    return None
