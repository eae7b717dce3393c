"""The `pane` commands that type and read."""

import shlex

from herdrmux.cli.herdr.call import Action, VerbCall, quietly
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Misuse, Subcommand, Value
from herdrmux.cli.herdr.driving import execute, wait_for_output
from herdrmux.cli.herdr.values import READING, STYLING, TEXT, THE_PANE, TIMEOUT


def reading(method: str) -> Action:
    def read(call: VerbCall) -> None:
        result = call.send(method, source=call.values.get("source", "recent"))
        note = result["read"].get("note", "")
        note = note if "lines" in call.values or "--last" in note else None
        call.show_text(result, result["read"]["text"], note)

    return read


def _send_text(call: VerbCall) -> None:
    call.show_text(call.send("pane.send_text", text=" ".join(call.values["text"])), "")


def _run(call: VerbCall) -> None:
    line = " ".join(call.values["text"])
    call.show_text(call.send("pane.send_input", text=line, keys=["Enter"]), "")


def _exec(call: VerbCall) -> int:
    if not (words := call.values.pop("command", None)):
        raise Misuse("COMMAND is missing")
    line = words[0] if len(words) == 1 else shlex.join(words)
    result = execute(call.api, command=line, **call.params())
    note = "the start of the output is gone" if result.get("truncated") else None
    call.show_text(result, result["output"], note)
    return int(result["exit_code"])


def _wait_output(call: VerbCall) -> None:
    kind = call.one_of(substring="--match", regex="--regex")
    match = {"type": kind, "value": call.values.pop(kind)}
    call.values.setdefault("source", "recent")
    call.show(wait_for_output(call.api, match=match, **call.params()))


_COMMAND = Value("COMMAND")
KEYS = Argument("keys", Value("KEY"), "such as enter, esc, ctrl+c, y, or tmux's C-c", Count.WORDS)

COMMANDS = [
    Subcommand("read", "Print a pane's text", reading("pane.read"), [THE_PANE, *READING, *STYLING]),
    Subcommand(
        "run",
        "Type a line and Enter, without waiting",
        _run,
        [THE_PANE, Argument("text", _COMMAND, "joined with spaces", Count.TEXTS)],
    ),
    Subcommand(
        "exec",
        "Run a command at a pane's shell and wait for it",
        _exec,
        [
            THE_PANE,
            Argument(
                "command",
                _COMMAND,
                "one word is a line for the shell; several are a program and its arguments",
                Count.AFTER_DASHES,
            ),
            TIMEOUT,
        ],
        "Prints its output and exits with its status. At a timeout it goes on running.",
    ),
    Subcommand(
        "send-text",
        "Type text, without Enter",
        _send_text,
        [THE_PANE, Argument("text", TEXT, "joined with spaces", Count.TEXTS)],
    ),
    Subcommand("send-keys", "Press keys", quietly("pane.send_keys"), [THE_PANE, KEYS]),
    Subcommand(
        "wait-output",
        "Wait for a line to show in a pane",
        _wait_output,
        [
            THE_PANE,
            Flag("--match", TEXT, "a line that holds this", "substring"),
            Flag("--regex", Value("PATTERN"), "or one that matches this"),
            *READING,
            TIMEOUT,
            Flag("--raw", None, "send strip_ansi: false, as herdr does", "strip_ansi", False),
        ],
        "Text that is already there counts, and so does the command as it was typed.",
    ),
]
