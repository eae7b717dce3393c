"""Tries config files on a model of its own: there is no server, and no shell command runs."""

import asyncio
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, cast

from herdrmux.cli.doctor.config_advice import advice_for
from herdrmux.cli.doctor.newer_tmux import advice_on_version, version_with
from herdrmux.commands.config.files import matching_files, parse_config, read_config
from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.output import ConfigOutput
from herdrmux.commands.running.ports import Services
from herdrmux.commands.running.registry import declarations
from herdrmux.commands.running.runner import Runner
from herdrmux.errors import UserError
from herdrmux.language.parser import LineError, parse_string
from herdrmux.language.syntax import Command, CommandList, Word
from herdrmux.model.options.table import OPTIONS, match_option
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.world import World

FAILS, MAY_FAIL, SKIPPED, NO_EFFECT = "fails", "may fail", "is skipped", "has no effect"

_COMMENT_RULE = " As in tmux, a line that ends in a comment fails together with the next."
_SETTING = ("set-option", "set-window-option", "set-hook")
# These change nothing but the model.
_HARMLESS = (*_SETTING, "bind-key", "unbind-key", "set-environment")
_MAKING_SESSIONS = ("new-session", "attach-session")


class Finding(NamedTuple):
    file: str
    line: int  # 0 for the whole file
    verdict: str
    reason: str
    advice: str


class _Place(NamedTuple):
    file: str
    line: int = 0
    open_files: tuple[str, ...] = ()
    is_certain: bool = True  # not so in a branch that a shell command chooses


class ConfigCheck:
    def __init__(self, world: World) -> None:
        # No command that needs a service is ever run.
        self._runner = Runner(FormatContext(world), cast(Services, None))
        self._runner.loading_directory = os.getcwd()
        self._makes_session = False
        self.files: list[str] = []
        self.findings: list[Finding] = []

    def check(self, path: str) -> None:
        async def without_hooks() -> None:
            self._runner.in_hook.set(True)
            await self._file(path, _Place(path))

        asyncio.run(without_hooks())

    def _note(self, place: _Place, reason: str, verdict: str = FAILS, advice: str = "") -> None:
        verdict = MAY_FAIL if verdict == FAILS and not place.is_certain else verdict
        finding = Finding(place.file, place.line, verdict, reason, advice or advice_for(reason))
        if finding not in self.findings:
            self.findings.append(finding)

    def _formats(self, place: _Place) -> FormatContext:
        return replace(self._runner.formats, extra={"current_file": place.file})

    async def _file(self, path: str, parent: _Place, quiet: bool = False) -> None:
        if os.path.realpath(path) in parent.open_files:
            self._note(parent, f"{path} sources itself", advice="Remove the line.")
            return
        place = _Place(path, 0, (*parent.open_files, os.path.realpath(path)), parent.is_certain)
        errors: list[LineError] = []
        commands = CommandList()
        try:
            data = await read_config(path)
            self.files += [path] * (path not in self.files)
            commands = parse_config(self._runner, data, path, self._runner.formats, errors=errors)
        except LineError as error:
            errors.append(error)
        except OSError as error:
            if not quiet:
                self._note(parent, f"{error.strerror}: {path}")
        except UserError as error:
            self._note(parent, str(error))
        for each in errors:
            advice = f"{advice_for(each.reason)} Until then, no line of this file applies."
            self._note(place._replace(line=each.first_line), each.reason, advice=advice)
        await self._commands(commands, place)

    async def _commands(self, commands: CommandList, outer: _Place) -> None:
        failed: Command | None = None
        for command in commands:
            place = outer._replace(line=command.first_line) if command.file else outer
            if failed is not None and failed.group == command.group and place.is_certain:
                joined = failed.first_line != command.first_line
                reason = f"{command.signature.name} follows a command that fails"
                self._note(place, reason, SKIPPED, "Correct that command." + _COMMENT_RULE * joined)
                continue
            try:
                await self._command(command, place)
            except UserError as error:
                failed = command
                self._note(place, str(error))

    async def _command(self, command: Command, place: _Place) -> None:
        name, args = command.signature.name, command.args
        self._makes_session |= name in _MAKING_SESSIONS
        if name in _HARMLESS and "R" not in args:
            await self._apply(command, place)
        elif name == "source-file":
            await self._source(command, place)
        elif name == "if-shell":
            await self._condition(command, place)
        elif name == "run-shell" and len(args) and "C" in args:
            await self._commands(self._parsed(args.values[0], place, expand=True), place)
        elif name == "run-shell" and len(args):
            self._look_for_program(self._formats(place).expand_argument(args[0]), place)
        elif self._needs_session(command):
            raise UserError("no current target")
        for word in _copy_commands(command):
            if version := version_with(word):
                self._note(place, f"copy mode lacks {word}", NO_EFFECT, advice_on_version(version))
        for reason in _lacking_effect(command):
            self._note(place, reason, NO_EFFECT, "It does no harm; keep it if tmux needs it.")

    def _needs_session(self, command: Command) -> bool:
        declaration = declarations()[command.signature.name]
        return bool(declaration.target) and not declaration.lenient and not self._makes_session

    async def _apply(self, command: Command, place: _Place) -> None:
        output = ConfigOutput()
        origin = Origin(None, output, formats={"current_file": place.file})
        await self._runner.run(CommandList([replace(command, file=None)]), origin)
        for reason in output.notes:
            if not (self._makes_session and reason.startswith(("no current ", "no such "))):
                raise UserError(reason)

    async def _source(self, command: Command, place: _Place) -> None:
        args = command.args
        for word in args.strings if "n" not in args else ():
            pattern = self._formats(place).expand_argument(word) if "F" in args else word
            paths = matching_files(self._runner.loading_directory, pattern)
            if not paths and "q" not in args:
                self._note(place, f"No such file or directory: {pattern}")
            for path in paths:
                await self._file(path, place, quiet="q" in args)

    async def _condition(self, command: Command, place: _Place) -> None:
        test, branches = command.args[0], command.args.values[1:]
        if "F" in command.args:
            holds = self._formats(place).expand_argument(test)[:1] not in ("", "0")
            branches = branches[0 if holds else 1 :][:1]
        else:
            place = place._replace(is_certain=False)
        for branch in branches:
            # `if "test -f FILE" "source FILE"` is how configs spell an optional file.
            before = len(self.findings)
            try:
                await self._commands(self._parsed(branch, place), place)
            except UserError as error:
                self._note(place, str(error))
            self.findings[before:] = [f for f in self.findings[before:] if not _guarded(f, test)]

    def _parsed(self, word: Word, place: _Place, expand: bool = False) -> CommandList:
        if isinstance(word, CommandList):
            return word
        formats = self._formats(place)
        text = formats.expand_argument(word) if expand else word
        return parse_string(text, self._runner.parse_context(formats))

    def _look_for_program(self, shell_command: str, place: _Place) -> None:
        with suppress(ValueError):
            words = shlex.split(shell_command)
            program = os.path.expanduser(os.path.expandvars(words[0])) if words else ""
            is_plain_path = program.startswith("/") and not {*program} & {*"$`*?;|&<>"}
            if is_plain_path and not os.access(program, os.X_OK):
                self._note(
                    place,
                    f"{program} is {'not executable' if os.path.exists(program) else 'missing'}",
                    advice="Install it, or remove the line.",
                )


def _guarded(finding: Finding, test: str) -> bool:
    prefix, _, path = finding.reason.partition(": ")
    return prefix == "No such file or directory" and os.path.basename(path) in test


def _copy_commands(command: Command) -> list[str]:
    """Those that a binding sends."""
    words = " ".join(map(str, command.args.values)) if command.signature.name == "bind-key" else ""
    return re.findall(r"\bsend\S* -X (\S+)", words)


def _lacking_effect(command: Command) -> Iterator[str]:
    name = command.signature.name
    differs = declarations()[name].differs
    if name in _SETTING:
        with suppress(UserError, KeyError):
            name = match_option(command.args[0])[0]
            differs = OPTIONS[name].differs
    if differs.startswith("No effect"):
        yield name + differs.removeprefix("No effect").rstrip(".")
