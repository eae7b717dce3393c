"""From a request's line to its reply."""

import inspect
import json
import logging
from collections.abc import Awaitable, Callable, Iterable

from herdrmux.api.context import Api, HungUp, Peer
from herdrmux.api.feed import EventFeed
from herdrmux.api.lookup import pane_named
from herdrmux.api.metadata_clock import MetadataClock
from herdrmux.api.pane_io.executions import Executions
from herdrmux.api.pane_io.watches import Watches
from herdrmux.api.protocol.registry import Method, declarations
from herdrmux.api.protocol.shapes import Json, without_nulls
from herdrmux.api.typist.service import Typist
from herdrmux.checking import check_fields
from herdrmux.commands.running.ports import Services, Veto
from herdrmux.commands.running.runner import Runner
from herdrmux.errors import CodedError, UserError
from herdrmux.model.operations.sizing import fit_windows
from herdrmux.model.targets.target import target_of_window
from herdrmux.model.world import World

log = logging.getLogger(__name__)


def encode(message: Json) -> bytes:
    text = json.dumps(without_nulls(message), ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace") + b"\n"


def failure(request_id: str, code: str, message: str) -> Json:
    return {"id": request_id, "error": {"code": code, "message": message}}


class Dispatcher:
    def __init__(
        self,
        world: World,
        services: Services,
        runner: Runner,
        feed: EventFeed,
        watches: Watches,
        typist: Typist,
        vet: Veto,
        load_config: Callable[[], Awaitable[None]],
        parts: Iterable[object],
    ) -> None:
        """`parts` are for the methods of packages above this one, which ask for them by class."""
        self._world, self._services, self._runner, self.feed = world, services, runner, feed
        self._veto, self._load_config = vet, load_config
        self._watches, self._typist = watches, typist
        self._parts = {type(part): part for part in parts}
        self._executions = Executions(self._world)
        self._metadata_clock = MetadataClock(self._world)

    def take_up_work(self, follows_crash: bool) -> None:
        """Carry on with what the model says is under way, as after a handoff."""
        self._typist.take_up_work(follows_crash)
        self._metadata_clock.wind()

    async def answer(self, line: str, peer: Peer) -> tuple[Json, bool]:
        """The reply, and whether the connection stays open. Raises HungUp."""
        request_id, method = "", None
        try:
            request = _parse(line)
            peer.request_id = request_id = check_fields(request, {"id": str}, "request")["id"]
            method = self._find(check_fields(request, {"method": str}, "request")["method"])
            result = await self._call(method, _arguments(method, request), peer)
            return {"id": request_id, "result": result}, method.streams
        except CodedError as error:
            code, message = error.code, str(error)
        except UserError as error:
            code, message = method.fails if method else "invalid_request", str(error)
        except HungUp:
            raise
        except Exception as error:
            log.exception("fault in %s", method.name if method else "a request")
            code, message = "internal_error", f"internal error ({error!r}); see the server's log"
        return failure(request_id, code, message), False

    def _find(self, name: str) -> Method:
        if self._services.lifetime.is_ending and name != "ping":
            raise CodedError("server_unavailable", "the server is stopping")
        if name.startswith("pane.graphics."):
            raise CodedError("cell_size_unavailable", "panes show no graphics")
        if name not in declarations():
            raise CodedError("unknown_method", f"unknown method: {name[:200]}")
        return declarations()[name]

    async def _call(self, method: Method, arguments: Json, peer: Peer) -> Json:
        await self._load_config()
        api = Api(
            self._world,
            self._services,
            self._runner,
            self._watches,
            self.feed,
            self._typist,
            self._executions,
            peer,
        )
        self._vet(method, arguments)
        try:
            value = method.body(api, *(self._parts[kind] for kind in method.parts), **arguments)
            result = method.result(await value if inspect.isawaitable(value) else value)
        finally:
            fit_windows(self._world)
            self.feed.catch_up()
        for hook, pane in api.due_hooks:
            if not pane.closed and (target := target_of_window(self._world, pane.window, pane)):
                await self._runner.run_hook(hook, target, {})
        return result

    def _vet(self, method: Method, arguments: Json) -> None:
        def words() -> list[str]:
            return [f"{name}={value}" for name, value in arguments.items() if value is not None]

        named = arguments.get("pane_id") or arguments.get("target")
        pane = pane_named(self._world, named) if named else None
        self._veto(method.name, words, pane)


def _parse(line: str) -> Json:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise CodedError("invalid_request", f"the request is not JSON: {error}") from None
    if not isinstance(request, dict):
        raise CodedError("invalid_request", "the request must be an object")
    return request


def _arguments(method: Method, request: Json) -> Json:
    try:
        return method.arguments(request.get("params"))
    except RecursionError:
        raise CodedError("invalid_request", "params is nested too deeply") from None
