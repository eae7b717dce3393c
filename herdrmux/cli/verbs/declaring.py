"""How one of our own verbs declares its flags: as herdr's groups do, with the same parser."""

from collections.abc import Callable
from types import SimpleNamespace

from herdrmux.cli.herdr.declarations import MISUSE_STATUS, Count, Group, Json, Subcommand
from herdrmux.cli.herdr.dispatch import dispatch
from herdrmux.cli.tmux.flags import Invocation

Options = SimpleNamespace  # every flag and argument by its key, and `verb`, the subcommand's name
Body = Callable[[Invocation, str, Options], int]


class Verb:
    def __init__(self, group: Group, body: Body) -> None:
        self.group, self._body = group, body

    def __call__(self, invocation: Invocation, socket_path: str) -> int:
        def run(command: Subcommand, values: Json) -> int:
            options = Options(**_defaults(command) | values, verb=command.name)
            return self._body(invocation, socket_path, options)

        name, *words = invocation.command
        return dispatch(f"{invocation.name} {name}", self.group, words, run)


def verb(
    *commands: Subcommand, summary: str = "", misuse_status: int = MISUSE_STATUS
) -> Callable[[Body], Verb]:
    """Makes a module's `main`. A verb with no subcommands has one whose name is empty.

    Scripts may rely on a verb's `misuse_status`, so one that was released with 1 keeps that.
    """
    plain = [command._replace(is_plain=True) for command in commands]
    group = Group(summary or commands[0].summary, plain, misuse_status=misuse_status)
    return lambda body: Verb(group, body)


def _defaults(command: Subcommand) -> Json:
    several = (Count.WORDS, Count.ANY_WORDS)
    return {
        **{each.key: [] if each.amount in several else None for each in command.arguments},
        **{f.key: [] if f.repeats else None if f.value else False for f in command.flags},
    }
