"""Typing a command at a pane's shell, so that it arrives as it is."""

import re
import shlex

from herdrmux.agents.detection.identify import program_name
from herdrmux.api.pane_io.keys import as_paste
from herdrmux.model.operations.panes import is_running
from herdrmux.model.pane import Pane
from herdrmux.system.processes import group_members

POSIX_SHELLS = ("sh", "ash", "dash", "bash", "ksh", "mksh", "oksh", "yash", "zsh")
SHELLS = (*POSIX_SHELLS, "fish", "csh", "tcsh", "nu", "pwsh", "elvish", "xonsh")
# A terminal that is not in raw mode drops what is past 1024 bytes of a line, on some systems.
_PIECE = 120
# The space is there to be removed: some shells ring the bell when there is nothing to.
_CLEAR_LINE = " \x05\x15"
_PROMPT_END = re.compile(r"[$#%>❯➜»λ›→]\s*\Z")


def waiting_shell(pane: Pane) -> str | None:
    """The name of the interactive shell that is alone in the foreground."""
    process = pane.process
    group = process.foreground_group() if process and is_running(pane) else None
    members = group_members(group, process.pid) if process and group else []
    if len(members) != 1 or not members[0].argv:
        return None
    program, *arguments = members[0].argv
    name = program_name(program)
    is_shell = name in SHELLS or name == program_name(pane.launch.shell)
    if arguments[:1] in (["--rcfile"], ["--init-file"]):
        del arguments[:2]
    return name if is_shell and all(word.startswith("-") for word in arguments) else None


def shows_prompt(pane: Pane) -> bool:
    """What is before the cursor ends as shells' prompts do."""
    cursor = pane.screen.cursor
    return bool(_PROMPT_END.search(pane.screen.row(cursor.y).plain(0, cursor.x)))


def has_unsent_line(pane: Pane) -> bool:
    """What was typed may have been for a program that has ended, so the screen must agree."""
    cursor, typed = pane.screen.cursor, pane.input.unsent.strip()[-8:]
    before = pane.screen.row(cursor.y).plain(0, cursor.x)
    return bool(typed) and before.rstrip().endswith(typed)


def quote(shell: str, text: str) -> str:
    """One word, on short lines with no control character for a line editor to act on."""
    pieces = [text[at : at + _PIECE] for at in range(0, len(text), _PIECE)] or [""]
    if shell == "fish":
        return "\\\n".join(map(_fish_word, pieces))
    if text.isprintable():
        word = "\\\n".join(map(shlex.quote, pieces))
        return "\\" + word if word.startswith("=") else word  # to zsh, =name is a program's path
    spelled = (re.sub(r"[\x00-\x1f\x7f\\]", lambda m: f"\\0{ord(m[0]):03o}", p) for p in pieces)
    return '"$(printf %b ' + "\\\n".join(map(shlex.quote, spelled)) + ')"'


def _fish_word(text: str) -> str:
    if re.fullmatch(r"[\w./-]+", text):
        return text
    escaped = re.sub(r"[\\']", r"\\\g<0>", text)
    return "'" + re.sub(r"[\x00-\x1f\x7f]", lambda m: f"'\\x{ord(m[0]):02x}'", escaped) + "'"


def type_command(pane: Pane, line: str) -> None:
    """On a line of its own, even if an old one has been called up from the shell's history."""
    pane.write(f"{_CLEAR_LINE}{as_paste(pane, line)}\r")
