"""What the review asks of the server. No request holds up the screen."""

import asyncio
import os
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.herdr.servers import own_pane
from herdrmux.cli.tasks import wording
from herdrmux.cli.tasks.review.state import Review, ReviewDialog
from herdrmux.errors import CodedError
from herdrmux.system.loop.background import in_background, off_loop

_WATCH_SECONDS = 1.0

Then = Callable[[Json], None]


class ReviewActions:
    def __init__(
        self, api: ApiClient, review: Review, redraw: Callable[[], None], close: Callable[[], None]
    ) -> None:
        self._api, self._review, self._redraw, self._close = api, review, redraw, close
        self._which = {"name": review.task["name"], "cwd": review.task["repository"]}
        self._unsaved: dict[str, Json] = {}
        self._saving = asyncio.Lock()
        self.doing = ""
        self.farewell: list[str] = []

    async def _call(self, method: str, **params: Any) -> Json:
        return await off_loop(lambda: self._api.call(method, **self._which | params))

    def _request(self, doing: str, method: str, then: Then, **params: Any) -> None:
        review = self._review

        async def run() -> None:
            try:
                await self.save_comments()
                result = await self._call(method, **params)
            except CodedError as error:
                self.doing, review.notice = "", ("", "")
                await self._refused(error, partial(self._request, doing, method, then, **params))
            else:
                self.doing, review.notice = "", ("", "")
                then(result)

        review.notice = "faint", f"{self.doing or doing}…"
        if not self.doing:
            self.doing = doing
            self._start(run())

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        async def run() -> None:
            try:
                await work
            except CodedError as error:
                self._review.notice = "problem", error.message
            self._redraw()

        in_background(run())

    async def _refused(self, error: CodedError, again: Callable[..., None]) -> None:
        dialog = ReviewDialog("That was not done", error.message.split("; "))
        if error.code == "agent_working":
            dialog.choices = {"F": ("do it anyway", partial(again, force=True))}
        elif error.code == "task_has_unkept_work":
            dialog.choices = {"F": ("do it anyway", partial(again, discard=True))}
        elif error.code == "merge_conflict":
            dialog.choices = {"S": ("have the agent resolve it", partial(self.sync, send=True))}
        elif error.code == "task_uncommitted":
            dialog.choices = {"y": ("commit it, and go on", partial(again, commit=True))}
        elif error.code == "check_failed":
            dialog = self._failed_check(error.message.split("\n"))
            await self._load()
            if self._review.task["behind"]:  # it failed together with the base's newer commits
                then = partial(self._request, "Syncing", "task.sync", lambda _: self.check(True))
                dialog.choices = {"S": ("sync, and send it to the agent", then)}
        elif error.code == "commands_not_approved":
            settings = await self._call("task.settings")
            given = {"digest": settings["digest"], "pane_id": own_pane(self._api)}
            approve = partial(
                self._request, "Approving", "task.approve", lambda _: again(), **given
            )
            lines = list(wording.commands(settings))
            dialog = ReviewDialog("Let these run?", lines, {"y": ("approve", approve)})
        self._review.dialog = dialog
        await self._load()

    async def _load(self, is_last_turn: bool | None = None) -> None:
        review = self._review
        wanted = review.is_last_turn if is_last_turn is None else is_last_turn
        async with self._saving:
            diff = await self._call("task.diff", by_file=True, last_turn=wanted)
            if is_last_turn is not None or wanted == review.is_last_turn:
                review.load(diff | {"comments": self._with_unsaved(diff["comments"])}, wanted)

    def reload(self, is_last_turn: bool | None = None) -> None:
        self._start(self._load(is_last_turn))

    async def follow_agent(self) -> None:
        """Asking for the agent's state costs no git, so the diff is read only when that changes."""
        review = self._review
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            with suppress(CodedError):
                await self.save_comments()
                if (pane := review.task.get("pane_id")) and review.range_start is None:
                    state = (await self._call("pane.get", pane_id=pane))["pane"]["agent_status"]
                    if review.task["state"] not in (state, "merged") and not self.doing:
                        await self._load()
                        self._redraw()

    def put_comment(self, comment: Json, is_draft: bool = False) -> Json:
        """One with no text is deleted. A draft is saved within a second, and is not shown yet."""
        comment = {"id": os.urandom(8).hex()} | comment | {"is_queued": False}
        self._unsaved[comment["id"]] = comment
        if not is_draft:
            self._review.set_comments(self._with_unsaved(self._review.comments))
            self._start(self.save_comments())
        return comment

    def _with_unsaved(self, comments: list[Json]) -> list[Json]:
        merged = {each["id"]: each for each in comments} | self._unsaved
        return [each for each in merged.values() if each["text"].strip()]

    async def save_comments(self) -> None:
        """Those that fail are tried again, so they wait here while the server is being replaced."""
        async with self._saving:
            for key, comment in list(self._unsaved.items()):
                await self._call("task.comment", **comment)
                if self._unsaved[key] is comment:
                    del self._unsaved[key]

    async def finish(self) -> None:
        try:
            await self.save_comments()
        except CodedError as error:
            lost = (f"{c['path']}:{c['line']}: {c['text']}" for c in self._unsaved.values())
            self.farewell += [f"These comments could not be saved: {error.message}", *lost]

    def send_comments(self) -> None:
        def sent(result: Json) -> None:
            count = f"{result['count']} comment{'s' * (result['count'] > 1)}"
            words = f"{count} will go once the agent is free." if result["queued"] else ""
            self._review.set_comments(result["comments"])
            self._review.notice = "success", words or f"Sent {count} to the agent."

        self._request("Sending", "task.send_comments", sent)

    def check(self, send: bool = False) -> None:
        def checked(result: Json) -> None:
            if result["passed"] or result["sent"]:
                self._review.notice = "success", wording.checked(result)
            else:
                self._review.dialog = self._failed_check(result["output"].splitlines())
            self.reload()

        self._request("Checking", "task.check", checked, send=send)

    def _failed_check(self, lines: list[str]) -> ReviewDialog:
        choices = {"S": ("send it to the agent", partial(self.check, send=True))}
        return ReviewDialog("The check failed", lines, choices, scrolled=1 << 30)

    def sync(self, send: bool = False) -> None:
        def synced(result: Json) -> None:
            self._review.notice = "success", wording.synced(result)
            self.reload()

        self._request("Syncing", "task.sync", synced, send=send)

    def offer_merge(self) -> None:
        task, unsent = self._review.task, self._review.unsent
        lines = [
            "It is checked first. Then its agent is stopped, and its worktree and branch go.",
            *["Its uncommitted work is committed too."] * task["uncommitted"],
            *[f"Comments that you have not sent: {unsent}."] * bool(unsent),
            *(f"It {each}" for each in wording.conflicts(task)),
        ]
        merge = partial(self._request, "Merging", "task.merge", self._merged)
        choices = {
            how[0]: (how, partial(merge, strategy=how, commit=task["uncommitted"]))
            for how in ("merge", "squash", "rebase")
        }
        self._review.dialog = ReviewDialog(
            f"Merge {task['name']} into {task['base']}?", lines, choices
        )

    def _merged(self, result: Json) -> None:
        self.farewell += [wording.merged(result), *result["notes"]]
        rivals = result["rivals"]
        if not rivals and not result["notes"]:
            self._close()
            return
        lines = [*result["notes"], *[f"Its rivals are {', '.join(rivals)}."] * bool(rivals)]
        choices = {"y": ("drop them", partial(self._drop, *rivals))} if rivals else {}
        self._review.dialog = ReviewDialog(
            wording.merged(result), lines, choices, on_close=self._close
        )

    def offer_drop(self) -> None:
        name = self._review.task["name"]
        lines = ["Its agent is stopped. Its work is kept for 30 days, for `herdrmux task restore`."]
        self._review.dialog = ReviewDialog(
            f"Drop {name}?", lines, {"y": ("drop", partial(self._drop, name))}
        )

    def _drop(self, name: str, *others: str) -> None:
        def dropped(result: Json) -> None:
            self.farewell += [wording.dropped(result), *result["notes"]]
            self._drop(*others) if others else self._close()

        self._request(f"Dropping {name}", "task.drop", dropped, name=name)
