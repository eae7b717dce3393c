"""Runs lists of commands: targets, errors and hooks."""

import asyncio
import logging
import time
from contextvars import ContextVar
from dataclasses import replace

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.output import ClientOutput, Output
from herdrmux.commands.running.parsing import ServerParseContext
from herdrmux.commands.running.ports import Services, Veto
from herdrmux.commands.running.registry import Declaration, DeclaredSignatures, declarations
from herdrmux.errors import UserError
from herdrmux.language.parser import parse_string
from herdrmux.language.syntax import Command, CommandList
from herdrmux.model.client import Client
from herdrmux.model.operations.access import is_onlooker
from herdrmux.model.operations.message_log import log_command
from herdrmux.model.operations.sizing import fit_windows
from herdrmux.model.targets.syntax import TargetError, TargetFinder, TargetKind
from herdrmux.model.targets.target import Target, default_client, default_target, find_client
from herdrmux.model.variables.context import FormatContext, Value

MAX_DEPTH = 100
# A long list gives panes and other clients a turn this often.
TURN_SECONDS = 0.02

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, formats: FormatContext, services: Services, vet: Veto | None = None) -> None:
        self.formats, self._services, self._vet = formats, services, vet
        self._world = formats.world
        self.signatures = DeclaredSignatures()
        self.loading_directory = ""  # while the config loads, that of the client that started us
        self.in_hook = ContextVar("in_hook", default=False)
        self.lists_paused = 0  # those that are only giving others a turn
        self.control_outputs: dict[Client, Output] = {}

    def parse_context(self, formats: FormatContext | None = None) -> ServerParseContext:
        return ServerParseContext(self.signatures, formats or self.formats)

    def parse(self, text: str, assigns: bool = True) -> CommandList:
        """With `assigns`, a `NAME=value` in it sets that variable at once."""
        return parse_string(text, replace(self.parse_context(), assigns=assigns))

    def origin_of(self, client: Client) -> Origin:
        return Origin(client, self.control_outputs.get(client) or ClientOutput(self._world, client))

    async def run(self, commands: CommandList, origin: Origin) -> None:
        """When a command fails, the rest of its group is dropped."""
        if origin.depth >= MAX_DEPTH:
            raise UserError("too many nested commands")
        clock = time.thread_time  # while a command waits, the others have their turn
        failed_group, turn_ends = None, clock() + TURN_SECONDS
        origin.depth += 1
        try:
            for command in commands:
                if command.group != failed_group and not await self._run_one(command, origin):
                    failed_group = command.group
                if clock() > turn_ends:
                    await self.give_turn()
                    turn_ends = clock() + TURN_SECONDS
        finally:
            origin.depth -= 1

    async def give_turn(self) -> None:
        self.lists_paused += 1
        try:
            await asyncio.sleep(0)
        finally:
            self.lists_paused -= 1

    async def _run_one(self, command: Command, origin: Origin) -> bool:
        declaration, call = declarations()[command.signature.name], None
        log.debug("%s: %s", origin.client.name if origin.client else "server", command)
        if not self.loading_directory:
            log_command(self._world, origin.client, origin.key, command)
        with origin.output.running(command):
            try:
                call = self._prepare(declaration, command, origin)
                if self._vet is not None:
                    self._vet(call.name, command.args.words, call.target.pane)
                if (waiting := declaration.body(call)) is not None:
                    await waiting
                failure = None
            except UserError as error:
                failure = str(error)
            except Exception as error:
                log.exception("fault in %s", command)
                failure = (
                    f"{command.signature.name}: internal error ({error!r}); see the server's log"
                )
            if failure:
                origin.output.error(failure, command)
        fit_windows(self._world)
        if call is not None and failure is None and declaration.after_hook:
            await self.after(call, f"after-{call.name}")
        elif failure is not None:
            call = call or Call(
                self._world, self._services, self, origin, command, Target(), Target(), None
            )
            await self.after(call, "command-error")
        return failure is None

    def is_from_onlooker(self, origin: Origin) -> bool:
        """A hook is the owner's, whoever has set it off."""
        client = origin.client
        return client is not None and is_onlooker(self._world, client) and not self.in_hook.get()

    def _prepare(self, declaration: Declaration, command: Command, origin: Origin) -> Call:
        world, args = self._world, command.args
        if self.is_from_onlooker(origin) and not declaration.read_only:
            raise UserError("client is read-only")
        client_name = args.get(declaration.client_flag)
        client = (
            find_client(world, client_name) if client_name else default_client(world, origin.client)
        )
        if client is None and declaration.client_flag and not declaration.client_optional:
            raise UserError(
                f"can't find client: {client_name}" if client_name else "no current client"
            )
        source_text = args.get("s") or (
            "~" if declaration.source_is_marked and world.marked_pane else None
        )
        source = self._find(declaration, declaration.source, source_text, origin)
        target = self._find(declaration, declaration.target, args.get("t"), origin)
        return Call(self._world, self._services, self, origin, command, target, source, client)

    def _find(
        self, declaration: Declaration, kind: TargetKind | None, text: str | None, origin: Origin
    ) -> Target:
        try:
            if kind is None:
                return default_target(self._world, origin.client) or Target()
            return self.find(kind, text, origin)
        except TargetError as error:
            if declaration.lenient:
                return error.partial
            raise

    def find(
        self, kind: TargetKind, text: str | None, origin: Origin, prefer_unattached: bool = False
    ) -> Target:
        current = origin.current
        if current is None or not current.is_valid:
            current = default_target(self._world, origin.client, prefer_unattached)
        if current is None:
            raise TargetError("no current target")
        mouse = origin.mouse
        pointed = Target.of_link(mouse.link, mouse.pane) if mouse and mouse.link else None
        return TargetFinder(self._world, replace(current, index=None), kind, pointed).find(text)

    async def after(self, call: Call, hook: str) -> None:
        """Run a command's hook, which sees its flags and arguments as formats."""
        known = (call.hook_target or call.target, call.origin.current)
        target = next((each for each in known if each and each.is_valid), None)
        target = target or default_target(self._world, call.caller) or Target()
        if not target.is_valid or self.in_hook.get():
            return
        if not (commands := self.hook_commands(hook, target)):
            return
        formats: dict[str, Value] = {"hook": hook, "hook_arguments": str(call.args)}
        formats |= {f"hook_argument_{n}": text for n, text in enumerate(call.args.strings)}
        for flag in call.args.flags:
            formats[f"hook_flag_{flag}"] = call.args.get(flag) or "1"
            formats |= {f"hook_flag_{flag}_{n}": v for n, v in enumerate(call.args.all(flag))}
        origin = replace(call.origin, current=target, formats=formats)
        await self.run_as_hook(commands, origin)

    def hook_commands(self, hook: str, target: Target) -> list[CommandList]:
        window_options = target.window.options if target.window else self._world.window_options
        for options in (
            target.session.options if target.session else self._world.session_options,
            target.pane.options if target.pane else window_options,
        ):
            if isinstance(value := options.get(hook), str):  # a user option, run by set-hook -R
                return [self.parse(value)]
            if value is not None:
                return options.items(hook)
        return []

    async def run_hook(self, hook: str, target: Target, formats: dict[str, Value]) -> None:
        origin = Origin(None, Output(), target, formats={"hook": hook, **formats})
        await self.run_as_hook(self.hook_commands(hook, target), origin)

    async def run_as_hook(self, lists: list[CommandList], origin: Origin) -> None:
        token = self.in_hook.set(True)
        try:
            for commands in lists:
                await self.run(commands, origin)
        finally:
            self.in_hook.reset(token)
