"""`herdrmux load FILE`: run tmuxp or tmuxinator with herdrmux as its tmux.

In tmux, `load` is short for `load-buffer`, and so it is here for all but a project's file.
"""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.declarations import Argument, Flag, Subcommand, Value
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.verbs.declaring import Options, verb
from herdrmux.system.paths import read_text

_INSTALLING = {"tmuxp": "pipx install tmuxp", "tmuxinator": "gem install tmuxinator"}
_TAKES = (
    Argument("file", Value("FILE", Path), "the project's file"),
    Flag("--detached", None, "do not attach", aliases=("-d",)),
)


def asks_for_project(words: list[str]) -> bool:
    if any(re.fullmatch(r"-|-[btw].*|.*;", word) for word in words):
        return False
    if len(files := [word for word in words if word != "--"]) != 1 or files[0].startswith("-"):
        return True
    file = Path(files[0])
    with suppress(OSError):
        if file.is_file() and _tool_for(file):  # a pipe could be read only once
            return True
    return file.suffix in (".yaml", ".yml")


@verb(Subcommand("", "Open a tmuxp or tmuxinator project", takes=_TAKES))
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
    words = _command(options.file.absolute(), options.detached or not os.isatty(0))
    if shutil.which(words[0]) is None:
        raise Failure(
            f"{options.file} needs {words[0]}, which is not installed: {_INSTALLING[words[0]]}"
        )
    socket_path, environment = os.path.abspath(socket_path), dict(os.environ)
    if not environment.get("TMUX", "").startswith(f"{socket_path},"):
        environment = {
            name: text for name, text in environment.items() if name not in ("TMUX", "TMUX_PANE")
        }
    with TemporaryDirectory() as folder:
        (named := Path(folder, "named")).mkdir()
        (named / "tmux").symlink_to(os.path.realpath(invocation.executable))
        line = shlex.join([str(named / "tmux"), "-S", socket_path])
        Path(folder, "tmux").write_text(f'#!/bin/sh\nexec {line} "$@"\n')
        Path(folder, "tmux").chmod(0o700)
        path = f"{folder}:{environment.get('PATH', os.defpath)}"
        return subprocess.call(words, env=environment | {"PATH": path})


def _tool_for(file: Path) -> str | None:
    """tmuxinator's files are templates, and may be no YAML until it has filled them in."""
    text = read_text(file.read_bytes())
    if re.search(r"""(?m)^[ \t{]*["']?session_name["']?\s*:|"session_name"\s*:""", text):
        return "tmuxp"
    return "tmuxinator" if re.search(r"(?m)^(name|project_name)\s*:", text) else None


def _command(file: Path, is_detached: bool) -> list[str]:
    try:
        tool = _tool_for(file)
    except OSError as error:
        raise Failure(f"{file}: {error.strerror}") from None
    if tool == "tmuxp":
        return ["tmuxp", "load", *["-d"] * is_detached, str(file)]
    if tool == "tmuxinator":
        return ["tmuxinator", "start", *["--no-attach"] * is_detached, "-p", str(file)]
    raise Failure(
        f"{file} has neither tmuxp's session_name nor tmuxinator's name; "
        "load-buffer puts a file in a paste buffer"
    )
