"""The inbox's state and keys."""

import math
import time
from collections.abc import Callable, Sequence

from herdrmux.client.panels.feed import Listed, RosterFeed, by_urgency
from herdrmux.language.key_names import key_name
from herdrmux.terminal.input.keys import Key, Paste
from herdrmux.view.overlays.line_editor import LineEditor
from herdrmux.wire.roster import Preview

# A key pressed this soon after a question replaced another was meant for the other.
READING_SECONDS = 0.5
_STATE_LAG_SECONDS = 3.0

_MOVES = {
    **dict.fromkeys(("Down", "j", "C-n", "Tab"), 1),
    **dict.fromkeys(("Up", "k", "C-p", "BTab"), -1),
    **dict.fromkeys(("End", "G"), 1 << 20),
    **dict.fromkeys(("Home", "g"), -(1 << 20)),
}
_SCROLLS = {"PPage": 5, "C-u": 5, "NPage": -5, "C-d": -5}
_LEAVING = ("Escape", "C-c", "C-g", "C-[")
_ENTERING = ("Enter", "KPEnter", "C-m")


class Inbox:
    """The selection stays with its agent, however the order changes around it."""

    def __init__(
        self,
        feeds: Sequence[RosterFeed],
        close: Callable[[], None],
        go: Callable[[Listed], None],
        show_task: Callable[[str, Listed | None], None],
    ) -> None:
        self.feeds, self._close, self._go = feeds, close, go
        self._show_task = show_task
        self.listed: list[Listed] = []
        self.selected: Listed | None = None
        self.reply: LineEditor | None = None
        self.notice = ("", "")  # its style, and its text
        self.scrolled = 0  # lines up from the end of the preview
        self._ticket = ""  # of the preview on show
        self._reply_ticket = ""  # of the one for which the reply is meant
        self._changed_at = 0.0
        self._is_chosen = True  # the next preview is one that the person asked for
        self._awaited: tuple[RosterFeed, int] | None = None
        self._answered: dict[tuple[RosterFeed, int], float] = {}

    @property
    def preview(self) -> Preview | None:
        selected = self.selected
        preview = selected.feed.preview if selected else None
        return preview if selected and preview and preview.pane == selected.agent.pane else None

    def follow(self) -> None:
        """A roster or a preview has come."""
        self.listed = by_urgency(self.feeds)
        key = self.selected and self.selected.key
        same = next((each for each in self.listed if each.key == key), None)
        if same is None and self.reply is not None:
            # The keys that are still coming are text: they must not answer the next agent.
            self.notice = "problem", "The agent has gone. Escape drops the reply."
        elif same is None:
            self._select(self.listed[0] if self.listed else None, is_chosen=key is None)
        else:
            self.selected = same
        if (preview := self.preview) is not None and preview.ticket != self._ticket:
            self._ticket, self.scrolled = preview.ticket, 0
            self._changed_at = 0 if self._is_chosen else time.monotonic()
            self._is_chosen = False

    def stop(self) -> None:
        self._select(None)

    def reconnected(self, feed: RosterFeed) -> None:
        if self.selected is not None and self.selected.feed is feed:
            feed.send("look", self.selected.agent.pane)
        if self._awaited is not None and self._awaited[0] is feed:
            self.answered(*self._awaited, "The link dropped; look whether the answer arrived.")

    def answered(self, feed: RosterFeed, pane: int, problem: str) -> None:
        if self._awaited != (feed, pane):
            return
        self._awaited = None
        if problem:
            self.notice, self._reply_ticket = ("problem", problem), self._ticket
            return
        if self.selected is not None and self.selected.key == (feed, pane):
            agent, self.reply = self.selected.agent, None
            self._answered[feed, pane] = time.monotonic()
            self.notice = "success", f"Sent to {agent.name or agent.kind}."
            for each in self.listed:
                if each.agent.state == "blocked" and not self._is_answered(each):
                    self._select(each, is_chosen=False)
                    break
        else:
            self.notice = "success", "Sent."

    def _is_answered(self, listed: Listed) -> bool:
        """Though the roster may not say so yet."""
        return time.monotonic() - self._answered.get(listed.key, -math.inf) < _STATE_LAG_SECONDS

    def click(self, index: int) -> None:
        if self.reply is None and self.listed[index] == self.selected:
            self._go(self.listed[index])
        elif self.reply is None:
            self._select(self.listed[index])

    def move(self, step: int) -> None:
        if self.selected in self.listed and self.reply is None:
            index = self.listed.index(self.selected) + step
            self._select(self.listed[min(max(index, 0), len(self.listed) - 1)])

    def take(self, event: Key | Paste) -> None:
        self.notice = "", ""
        if isinstance(event, Paste):
            if self.reply is not None:
                self.reply.insert(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        elif self.reply is not None:
            self._edit(self.reply, event)
        else:
            self._command(key_name(event))

    def _command(self, name: str) -> None:
        if name in (*_LEAVING, "q"):
            self._close()
        elif name in _MOVES:
            self.move(_MOVES[name])
        elif name in _SCROLLS:
            self.scrolled = max(self.scrolled + _SCROLLS[name], 0)
        elif name == "t":
            self._show_task("new", self.selected)
        elif self.selected is None:
            return
        elif name == "d" and self.selected.task:
            self._show_task("review", self.selected)
        elif name in _ENTERING:
            self._go(self.selected)
        elif name == "r":
            self.reply, self._reply_ticket = LineEditor(), self._ticket
        elif name in ("y", "n"):
            self._answer("approve" if name == "y" else "deny", None, self._ticket)
        elif name in [*"123456789"]:
            self._answer("choose", int(name) - 1, self._ticket)

    def _edit(self, line: LineEditor, key: Key) -> None:
        name, at, end = key_name(key), line.cursor, len(line.text)
        moves = {"Left": at - 1, "C-b": at - 1, "Right": at + 1, "C-f": at + 1}
        moves |= {"Home": 0, "C-a": 0, "End": end, "C-e": end}
        cuts = {"BSpace": (at - 1, at), "C-h": (at - 1, at), "C-w": (line.word_start(""), at)}
        cuts |= {"DC": (at, at + 1), "C-d": (at, at + 1), "C-u": (0, at), "C-k": (at, end)}
        if key.text:
            line.insert(key.text)
        elif name in moves:
            line.move_to(moves[name])
        elif name in cuts:
            line.replace(*cuts[name])
        elif name in _LEAVING:
            self.reply = None
            self.follow()
        elif name in _ENTERING and line.text.strip():
            self._answer("reply", line.text, self._reply_ticket)

    def _answer(self, how: str, value: object, ticket: str) -> None:
        selected, preview = self.selected, self.preview
        if selected is None or self._awaited == selected.key:
            return
        is_blocked = selected.agent.state == "blocked"
        if selected.feed.stale:
            problem = f"{selected.feed.label} cannot be reached, so nothing was sent."
        elif preview is None or (not ticket and (preview.is_question or is_blocked)):
            problem = "Its question was not on show yet, so nothing was sent."
            self._reply_ticket = self._ticket
        elif time.monotonic() - self._changed_at < READING_SECONDS:
            problem = "The question has just changed, so nothing was sent."
        else:
            self._awaited, self.notice = selected.key, ("faint", "Sending…")
            selected.feed.send("answer", preview.pane, ticket or preview.ticket, how, value)
            return
        self.notice = "problem", problem

    def _select(self, listed: Listed | None, is_chosen: bool = True) -> None:
        before, self.selected = self.selected, listed
        if (before and before.key) == (listed and listed.key):
            return
        self._ticket, self.scrolled, self._is_chosen = "", 0, is_chosen
        if before is not None:
            before.feed.preview = None
            before.feed.send("look", None)
        if listed is not None:
            listed.feed.preview = None
            listed.feed.send("look", listed.agent.pane)
