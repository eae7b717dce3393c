"""What the commands that put something before a client share: waiting, and acting on the answer."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from herdrmux.commands.running.call import Call, required
from herdrmux.commands.running.origin import Origin
from herdrmux.errors import UserError
from herdrmux.language.quoting import fill_template
from herdrmux.language.syntax import Arguments, CommandList, Word
from herdrmux.model.client import Client
from herdrmux.model.options.kinds import BOX_LINES
from herdrmux.view.overlays.placement import place


def asked_client(call: Call) -> Client:
    return required(call.client, "client")


def run_at_client(call: Call, word: Word, origin: Origin | None = None) -> None:
    """As if from a key at the client: after what it is running, and with errors shown to it."""
    client = asked_client(call)
    origin = origin or call.runner.origin_of(client)

    async def run() -> None:
        try:
            await call.runner.run(call.commands(word), origin)
        except UserError as error:
            origin.output.error(str(error))

    if client.session is not None:
        call.services.displays.enqueue(client, run)


class FollowUp:
    """The commands that an answer leads to. Unless it is in the background, the call waits."""

    def __init__(self, call: Call, background: bool) -> None:
        self._call, self._background = call, background
        self._settled: asyncio.Future[Word | None] = asyncio.get_running_loop().create_future()

    def settle(self, word: Word | None) -> None:
        if self._background and word is not None:
            run_at_client(self._call, word)
        if not self._settled.done():
            self._settled.set_result(word)

    async def wait(self) -> bool:
        """False if it was waited for and came to nothing."""
        if self._background:
            return True
        if (word := await self._settled) is None:
            return False
        try:
            commands = self._call.commands(word)
        except UserError as error:
            client = asked_client(self._call)
            self._call.runner.origin_of(client).output.error(str(error))
        else:
            await self._call.run(commands)
        return True


def filled(template: Word, answers: Sequence[str]) -> Word:
    """In a `{ }` block an answer stays within its argument, whatever it holds."""
    if isinstance(template, str):
        return _filled_text(template, answers)
    return CommandList(
        replace(command, args=_filled_arguments(command.args, answers)) for command in template
    )


def _filled_arguments(args: Arguments, answers: Sequence[str]) -> Arguments:
    flags = {
        flag: [value and _filled_text(value, answers) for value in values]
        for flag, values in args.flags.items()
    }
    return Arguments(flags, [filled(value, answers) for value in args.values])


def _filled_text(text: str, answers: Sequence[str]) -> str:
    for number, answer in enumerate(answers[:9], 1):
        text = fill_template(text, answer, number)
    return text


def box_position(call: Call, width: int, height: int) -> tuple[int, int]:
    """Where -x and -y put a menu or a popup."""
    args, mouse = call.args, call.origin.mouse
    report = mouse.report if mouse else None
    return place(
        call.formats(), asked_client(call), (width, height), args.get("x"), args.get("y"), report
    )


def box_lines(call: Call, option: str) -> str | None:
    """-b, which takes the values of that option."""
    given = call.args.get("b")
    try:
        return None if given is None else BOX_LINES.parse(given)
    except UserError as error:
        raise UserError(f"{option} {error}") from None
