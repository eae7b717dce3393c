"""The requests of one inbox that take time. Each is answered, with a problem or with none."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from herdrmux.api import history
from herdrmux.errors import UserError
from herdrmux.model.herdr.workspaces import home_of_window
from herdrmux.model.session import Session
from herdrmux.server.agents.inbox.answers import give_answer, read_answer
from herdrmux.server.agents.inbox.rosters import Rosters
from herdrmux.system.loop.background import in_background
from herdrmux.wire.history import unpack_conversations

_MOST_FOUND = 50

Reply = Callable[[str], None]


class Requests:
    def __init__(
        self,
        rosters: Rosters,
        send: Callable[..., None],
        may_write: Callable[[], bool],
        session: Callable[[], Session | None],
    ) -> None:
        self._rosters, self._world = rosters, rosters.world
        self._send, self._may_write, self._session = send, may_write, session

    def answer(self, pane_id: int, ticket: str, how: str, value: object) -> None:
        async def work(reply: Reply) -> None:
            if (pane := self._world.panes.get(pane_id)) is None:
                raise UserError("The agent has gone, so nothing was sent.")
            typist, answer = self._rosters.typist, read_answer(how, value)
            await give_answer(self._world, typist, pane, ticket, answer, lambda: reply(""))

        self._start(work, "answered", pane_id)

    def act(self, pane_id: int, ticket: str, verb: str) -> None:
        async def work(reply: Reply) -> None:
            await self._rosters.actions.act(pane_id, ticket, verb)
            reply("")

        self._start(work, "acted", pane_id, verb)

    def index(self) -> None:
        async def work(reply: Reply) -> None:
            await history.update_index(self._world, partial(self._send, "indexing"))
            reply("")

        self._start(work, "indexed")

    def search(self, query: str) -> None:
        async def work(_: Reply) -> None:
            self._send("found", query, "", await history.search_index(str(query), _MOST_FOUND))

        self._start(work, "found", query)

    def reopen(self, fields: list[Any]) -> None:
        (past,) = unpack_conversations([fields])

        async def work(_: Reply) -> None:
            pane = await self._rosters.actions.reopen(self._session(), past)
            if pane.closed:
                raise UserError("Its pane closed at once.")
            self._send("reopened", "", home_of_window(pane.window).id, pane.id)

        self._start(work, "reopened")

    def _start(self, work: Callable[[Reply], Awaitable[None]], *heading: object) -> None:
        """`heading` starts the reply, and the problem follows it."""
        reply = partial(self._send, *heading)

        async def run() -> None:
            try:
                if not self._may_write():
                    raise UserError("This client is read-only.")
                await work(reply)
            except UserError as error:
                words = str(error)
                reply(f"{words[:1].upper()}{words[1:].removesuffix('.')}.")

        in_background(run())
