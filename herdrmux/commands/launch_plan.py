"""What a new pane or popup runs, whoever asks for it."""

from collections.abc import Sequence

from herdrmux.model.pane import Launch
from herdrmux.model.session import Session
from herdrmux.system.paths import is_usable_shell


def plan_launch(session: Session, directory: str, words: Sequence[str] = ()) -> Launch:
    """As in tmux, one word is a line for the shell, and none is `default-command`."""
    default, shell = session.options.text("default-command"), session.options.text("default-shell")
    argv = tuple(words) or ((default,) if default else ())
    return Launch(argv, directory, shell if is_usable_shell(shell) else "/bin/sh")


def as_program(argv: Sequence[str]) -> Sequence[str]:
    """Words that run a program directly, even if it has no arguments."""
    return ("env", *argv) if len(argv) == 1 else argv
