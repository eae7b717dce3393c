"""The words that may come next on a command line."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.call import whole_path
from herdrmux.cli.herdr.declarations import Misuse, Subcommand, Value, load_group
from herdrmux.cli.herdr.parsing import Parser, flags_of
from herdrmux.cli.herdr.servers import open_api
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.verbs import GROUPS, VERBS
from herdrmux.errors import UserError

# By a value's label: the method that lists them, its key, and the fields that name one.
_LISTED = {
    "WORKSPACE": ("workspace.list", "workspaces", ("workspace_id",)),
    "TAB": ("tab.list", "tabs", ("tab_id",)),
    "PANE": ("pane.list", "panes", ("pane_id",)),
    "AGENT": ("agent.list", "agents", ("name", "pane_id")),
}

_TASK_NAMES = {"TASK": "tasks", "DROPPED": "dropped"}


def completions(executable: str, words: Sequence[str]) -> list[str]:
    """The last of `words` is the one being typed."""
    *before, start = words or [""]
    with suppress(Failure, Misuse, UserError):
        found = _candidates(Invocation([executable, *before]), start)
        return sorted({word for word in found if word.startswith(start) and word.isprintable()})
    return []


def _candidates(invocation: Invocation, start: str) -> Iterable[str]:
    name, *words = invocation.command or [""]
    if name not in GROUPS:
        tmux_words = _tmux_words(name, start) if invocation.name != "herdr" else []
        return tmux_words if name else [*VERBS, *tmux_words]
    group = load_group(name)
    names = [command.name.split() for command in group.commands]
    further = [each[len(words)] for each in names if each[: len(words)] == words != each]
    if (command := group.find(words)) is None or (further and not start.startswith("-")):
        return further
    return _for_command(invocation, command, words[len(command.name.split()) :], start)


def _tmux_words(name: str, start: str) -> list[str]:
    from herdrmux.commands.running.registry import declarations
    from herdrmux.model.options.table import OPTIONS

    for signature in (each.signature for each in declarations().values() if name):
        if name in (signature.name, signature.alias):
            if start.startswith("-"):
                return [f"-{flag}" for flag in signature.flags if flag.isalnum()]
            return list(OPTIONS) if "option" in signature.name else []
    return [] if name else list(declarations())


def _for_command(
    invocation: Invocation, command: Subcommand, words: list[str], start: str
) -> Iterable[str]:
    flags = flags_of(command)
    if words and words[-1] in flags and (value := flags[words[-1]].value):
        return _values(invocation, value)
    due = Parser(command, text_first=True).read(words).due
    return flags if due is None or start.startswith("-") else _values(invocation, due.value)


def _values(invocation: Invocation, value: Value) -> Iterable[str]:
    if value.choices is not None:
        return value.choices()
    if value.label == "SESSION":
        from herdrmux.cli.herdr.groups.session import session_names

        return session_names()
    if value.label == "MACHINE":
        from herdrmux.machines.saved import read_machines

        return [machine.label for machine in read_machines()]
    if value.label in _TASK_NAMES:
        names = open_api(invocation).exchange("task.names", {"cwd": whole_path(".")}, patience=1)
        return list(names[_TASK_NAMES[value.label]])
    if value.label not in _LISTED:
        return []
    method, key, fields = _LISTED[value.label]
    records = open_api(invocation).exchange(method, {}, patience=1)[key]
    return [record[field] for record in records for field in fields if field in record]
