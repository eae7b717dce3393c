"""Asking in the status line."""

import re
from functools import partial

from herdrmux.commands.completion.candidates import complete
from herdrmux.commands.dialogs.asking import FollowUp, asked_client, filled, run_at_client
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import command
from herdrmux.errors import UserError
from herdrmux.language.syntax import Word
from herdrmux.model.operations.prompt_history import PROMPT_TYPES, clear_history
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.view.overlays.line_prompt import LinePrompt
from herdrmux.view.overlays.prompt import CharacterPrompt, KeyPrompt, NumberPrompt, Prompt

_PROMPTS_BY_FLAG = {"1": CharacterPrompt, "N": NumberPrompt, "i": LinePrompt, "k": KeyPrompt}


@command(
    "command-prompt",
    flags="1bFkliI:Np:t:T:",
    args=(0, 1),
    usage="[-1bFkliN] [-I inputs] [-p prompts] [-t target-client] [-T prompt-type] [template]",
    blocks=True,
    client_flag="t",
    differs="Tab also completes flags, targets and values, in a menu with help. "
    "Panes go on being drawn while the prompt is open.",
)
async def command_prompt(call: Call) -> None:
    """Ask for text, and run a command with it."""
    if asked_client(call).prompt is None:
        questions = _Questions(call)
        questions.ask_next()
        await questions.follow_up.wait()


class _Questions:
    """One command-prompt's prompts, asked in turn."""

    def __init__(self, call: Call) -> None:
        self._call, args = call, call.args
        self._template: Word = args.values[0] if len(args) else "%1"
        if "F" in args and isinstance(self._template, str):
            self._template = call.expand(self._template)
        self._type = args.get("T") or "command"
        if self._type not in PROMPT_TYPES:
            raise UserError(f"unknown type: {self._type}")
        self._kind = next((k for flag, k in _PROMPTS_BY_FLAG.items() if flag in args), LinePrompt)
        self._is_incremental = "i" in args and self._kind is LinePrompt
        self._labels = self._read_labels()
        self._inputs = self._split(args.get("I") or "")
        self._answers: list[str] = []
        self.follow_up = FollowUp(call, background="b" in args or "i" in args)

    def _read_labels(self) -> list[str]:
        args = self._call.args
        if (given := args.get("p")) is not None:
            return [given] if "l" in args else [f"{label} " for label in self._split(given)]
        return [f"({_command_name(self._template)}) " if len(args) else ":"]

    def _split(self, text: str) -> list[str]:
        return [text] if "l" in self._call.args else text.split(",")

    def ask_next(self) -> None:
        call, number = self._call, len(self._answers)
        context = _prompt_formats(call)
        label = context.expand(self._labels[number], with_time=True)
        text = context.expand("".join(self._inputs[number : number + 1]), with_time=True)
        prompt: Prompt
        if self._kind is LinePrompt:
            on_change = self._changed if self._is_incremental else None
            completer = partial(complete, context, self._type)
            prompt = LinePrompt(
                context, label, self._answered, text, self._type, on_change, completer
            )
        else:
            prompt = self._kind(context, label, self._answered, text)
        prompt.open(asked_client(call))

    def _changed(self, text: str) -> None:
        run_at_client(self._call, filled(self._template, [text]))

    def _answered(self, answer: str | None) -> None:
        if answer is None or self._is_incremental:
            self.follow_up.settle(None)
            return
        self._answers.append(answer)
        if len(self._answers) < len(self._labels):
            self.ask_next()
        else:
            self.follow_up.settle(filled(self._template, self._answers))


def _command_name(template: Word) -> str:
    if isinstance(template, str):
        return re.split("[ ,]", template)[0]
    return template[0].signature.name if template else ""


def _prompt_formats(call: Call) -> FormatContext:
    """About what the key or the mouse was at, if that is still there."""
    current = call.origin.current
    target = current if current and current.is_valid else call.target
    return call.formats(target if target.is_valid else Target(asked_client(call).session))


@command(
    "confirm-before",
    "confirm",
    flags="bc:p:t:y",
    args=(1, 1),
    usage="[-by] [-c confirm-key] [-p prompt] [-t target-client] command",
    blocks=True,
    client_flag="t",
)
async def confirm_before(call: Call) -> None:
    """Ask before running a command."""
    args, word = call.args, call.args.values[0]
    commands = call.commands(call.expand(word) if isinstance(word, str) else word)
    key = "y" if (given := args.get("c")) is None else given
    if not re.fullmatch("[ -~]", key):
        raise UserError("invalid confirm key")
    label = args.get("p")
    label = f"Confirm '{_command_name(commands)}'? ({key}/n)" if label is None else label
    follow_up, context = FollowUp(call, background="b" in args), _prompt_formats(call)

    def answered(char: str | None) -> None:
        follow_up.settle(commands if char == key or (char == "\r" and "y" in args) else None)

    label = context.expand(f"{label} ", with_time=True)
    CharacterPrompt(context, label, answered).open(asked_client(call))
    if not await follow_up.wait() and call.caller is not None and call.caller.session is None:
        call.caller.exit_status = 1


@command("show-prompt-history", "showphist", flags="T:", usage="[-T prompt-type]")
def show_prompt_history(call: Call) -> None:
    """List what has been entered at prompts."""
    for prompt_type in _prompt_types(call):
        call.print(f"History for {prompt_type}:\n")
        for number, entry in enumerate(call.world.prompt_history.get(prompt_type, ()), 1):
            call.print(f"{number}: {entry}")
        call.print("")


@command("clear-prompt-history", "clearphist", flags="T:", usage="[-T prompt-type]")
def clear_prompt_history(call: Call) -> None:
    """Forget what has been entered at prompts."""
    for prompt_type in _prompt_types(call):
        clear_history(call.world, prompt_type)


def _prompt_types(call: Call) -> tuple[str, ...]:
    if (given := call.args.get("T")) is None:
        return PROMPT_TYPES
    if given not in PROMPT_TYPES:
        raise UserError(f"invalid type: {given}")
    return (given,)
