"""The inbox's state and keys."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from herdrmux.client.panels.editing import edit
from herdrmux.client.panels.feed import Listed, RosterFeed, by_urgency
from herdrmux.client.panels.history import HistorySearch
from herdrmux.language.key_names import key_name
from herdrmux.terminal.input.keys import Key, Paste
from herdrmux.view.overlays.line_editor import LineEditor
from herdrmux.wire.roster import ACTIONS, CONDITIONS, UNWRAPPED, Preview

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


class Action(NamedTuple):
    verb: str
    question: str  # asked first, if it ends a process
    doing: str
    done: str


_ACTIONS = {
    "i": Action("interrupt", "Interrupt {}'s turn?", "Interrupting {}…", "Interrupted {}."),
    "s": Action(
        "sleep",
        "Put {} to sleep? Its process ends until you go there.",
        "Putting {} to sleep…",
        "{} is asleep.",
    ),
    "R": Action(
        "restart",
        "Restart {}? Its process and its turn end; its conversation stays.",
        "Restarting {}…",
        "{} is starting again.",
    ),
    "F": Action("fork", "", "Forking {}…", "A copy of {} is starting in a new window."),
}


class Proposal(NamedTuple):
    """It stays with its agent, whatever is selected by the time that it is confirmed."""

    action: Action
    listed: Listed
    ticket: str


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
        self.everyone: list[Listed] = []
        self.listed: list[Listed] = []  # those that pass the filters
        self.selected: Listed | None = None
        self.filter, self.is_filtering = LineEditor(), False
        self.state = ""  # the only one that is listed
        self.reply: LineEditor | None = None
        self.proposal: Proposal | None = None
        self.history: HistorySearch | None = None
        self.shows_keys = False
        self.notice = ("", "")  # its style, and its text
        self.scrolled = 0  # lines up from the end of the preview
        self._ticket = ""  # of the preview on show
        self._reply_ticket = ""  # of the one for which the reply is meant
        self._changed_at = 0.0
        self._is_chosen = True  # the next preview is one that the person asked for
        self._awaited: tuple[RosterFeed, int] | None = None
        self._answered: dict[tuple[RosterFeed, int], float] = {}
        self._under_way: dict[tuple[RosterFeed, int, str], Proposal] = {}

    @property
    def preview(self) -> Preview | None:
        selected = self.selected
        preview = selected.feed.preview if selected else None
        return preview if selected and preview and preview.pane == selected.agent.pane else None

    @property
    def states(self) -> list[str]:
        """Those that there is any point in filtering by."""
        present = {each.agent.label for each in self.everyone if not each.feed.stale}
        return [state for state in CONDITIONS if state in present or state == self.state]

    def follow(self, is_chosen: bool = False) -> None:
        """A roster or a preview has come, or else the person has changed a filter."""
        key, words = self.selected and self.selected.key, self.filter.text.casefold().split()
        is_held = self.reply is not None or self.proposal is not None
        self.everyone = by_urgency(self.feeds)
        self.listed = [
            each
            for each in self.everyone
            if (is_held and each.key == key)
            or (self.state in ("", each.state) and each.matches(words))
        ]
        same = next((each for each in self.listed if each.key == key), None)
        if same is None and self.reply is not None:
            # The keys that are still coming are text: they must not answer the next agent.
            self.notice = "problem", "The agent has gone. Escape drops the reply."
        elif same is None:
            self._select(self.listed[0] if self.listed else None, is_chosen or key is None)
        else:
            self.selected = same
        if (preview := self.preview) is not None and preview.ticket != self._ticket:
            self._ticket, self.scrolled = preview.ticket, 0
            self._changed_at = 0 if self._is_chosen else time.monotonic()
            self._is_chosen = False
        if self.history is not None:
            self.history.follow()

    def stop(self) -> None:
        self._select(None)

    def reconnected(self, feed: RosterFeed) -> None:
        if self.selected is not None and self.selected.feed is feed:
            self._look(self.selected)
        if self._awaited is not None and self._awaited[0] is feed:
            self._answer_ended(*self._awaited, "The link dropped; look whether the answer arrived.")
        for key in [key for key in self._under_way if key[0] is feed]:
            self._action_ended(*key, "The link dropped; look whether it was done.")
        if self.history is not None:
            self.history.reconnected(feed)

    def handle(self, feed: RosterFeed, name: str, fields: list[Any]) -> None:
        """A server's reply."""
        if name == "answered":
            self._answer_ended(feed, int(fields[0]), str(fields[1]))
        elif name == "acted":
            self._action_ended(feed, int(fields[0]), str(fields[1]), str(fields[2]))
        elif self.history is not None and name == "reopened":
            self.history.reopening, self.notice = None, ("problem", str(fields[0]))
        elif self.history is not None:
            self.history.handle(feed, name, fields)

    def click(self, index: int) -> None:
        """On an entry of the list."""
        self.notice, self.proposal, self.is_filtering = ("", ""), None, False
        if (history := self.history) is not None:
            if history.selected in history.listed[index : index + 1]:
                self._reopen(history)
            history.select(index)
        elif self.reply is None and index < len(self.listed):
            listed = self.listed[index]
            self._go(listed) if listed == self.selected else self._select(listed)

    def choose(self, index: int) -> None:
        """A click on an option."""
        if self.reply is None and self.proposal is None:
            self.is_filtering = False
            self._answer("choose", index, self._ticket)

    def move(self, step: int) -> None:
        if (history := self.history) is not None:
            if history.selected is not None:
                history.select(history.listed.index(history.selected) + step)
        elif self.selected in self.listed and self.reply is None and self.proposal is None:
            index = self.listed.index(self.selected) + step
            self._select(self.listed[min(max(index, 0), len(self.listed) - 1)])

    def scroll(self, lines: int) -> None:
        self.scrolled = max(self.scrolled + lines, 0)

    def show_only(self, state: str) -> None:
        """Asked for twice, it shows all again."""
        self.state = "" if state == self.state else state
        self.follow(is_chosen=True)

    def take(self, event: Key | Paste) -> None:
        field = self.history.query if self.history else self.filter if self.is_filtering else None
        if (field := self.reply or field) is not None and edit(field, event):
            self.notice = "", ""
            self.follow(is_chosen=True)
        elif isinstance(event, Key):
            self.press(key_name(event))

    def press(self, name: str) -> None:
        """A key that is not text, or a click on its hint."""
        self.notice = "", ""
        if name in _SCROLLS:
            self.scroll(_SCROLLS[name])
        elif self.shows_keys:
            self.shows_keys, self.scrolled = False, 0
            self._changed_at = time.monotonic()
        elif self.proposal is not None:
            proposal, self.proposal, self._changed_at = self.proposal, None, time.monotonic()
            if name == "y":
                self._act(proposal)
        elif name in _MOVES:
            self.move(_MOVES[name])
        elif self.reply or self.history or self.is_filtering:
            if name in (*_LEAVING, *_ENTERING):
                self._enter() if name in _ENTERING else self._leave()
        elif name in _LEAVING and (self.filter.text or self.state):
            self._leave()
        else:
            self._command(name)

    def _enter(self) -> None:
        if self.reply is not None and self.reply.text.strip():
            self._answer("reply", self.reply.text, self._reply_ticket)
        elif self.history is not None:
            self._reopen(self.history)
        self.is_filtering = False

    def _leave(self) -> None:
        if self.reply is None and self.history is None:
            self.filter, self.state = LineEditor(), self.state * self.is_filtering
        self.reply, self.history, self.is_filtering = None, None, False
        self.follow()

    def _command(self, name: str) -> None:
        if name in (*_LEAVING, "q"):
            self._close()
        elif name == "?":
            self.shows_keys, self.scrolled = True, 1 << 20
        elif name == "/":
            self.is_filtering = True
        elif name == "f":
            states = ["", *self.states, ""]
            self.show_only(states[states.index(self.state) + 1])
        elif name == "h":
            self.history, self.scrolled = HistorySearch(self.feeds, self.filter.text), 0
        elif name == "M":
            self._mark_seen(self.listed)
        elif name == "t":
            self._show_task("new", self.selected)
        elif self.selected is not None:
            self._command_for(self.selected, name)

    def _command_for(self, selected: Listed, name: str) -> None:
        if name in _ENTERING:
            self._go(selected)
        elif name == "d" and selected.task:
            self._show_task("review", selected)
        elif name == "d":
            self.notice = "problem", f"{selected.name} has no task to review."
        elif name == "r":
            self.reply, self._reply_ticket = LineEditor(), self._ticket
        elif name in ("y", "n"):
            self._answer("approve" if name == "y" else "deny", None, self._ticket)
        elif name in [*"123456789"]:
            self._answer("choose", int(name) - 1, self._ticket)
        elif name == "m":
            self._mark_seen([selected])
        elif name in _ACTIONS and self._can(selected, ACTIONS):
            self._propose(Proposal(_ACTIONS[name], selected, self._ticket))

    def _can(self, listed: Listed, ability: str) -> bool:
        if problem := listed.feed.why_unable(ability):
            self.notice = "problem", problem
        return not problem

    def _mark_seen(self, some: list[Listed]) -> None:
        unseen = [each for each in some if each.agent.state == "done"]
        self.notice = "faint", "Only an agent whose turn has ended unseen can be marked as seen."
        for each in unseen:
            self.notice = "", ""
            if self._can(each, ACTIONS):
                each.feed.send("act", each.agent.pane, "", "seen")
                self._answered[each.key] = time.monotonic()
        if self.selected in unseen:
            self._select_next("done")

    def _propose(self, proposal: Proposal) -> None:
        listed, action = proposal.listed, proposal.action
        if action.verb == "interrupt" and listed.agent.state not in ("working", "blocked"):
            self.notice = "faint", f"{listed.name} has no turn to interrupt."
        elif action.question:
            self.proposal = proposal
        else:
            self._act(proposal)

    def _act(self, proposal: Proposal) -> None:
        action, listed, ticket = proposal
        key = *listed.key, action.verb
        if self._can(listed, ACTIONS) and key not in self._under_way:
            self._under_way[key] = proposal
            self.notice = "faint", action.doing.format(listed.name)
            listed.feed.send("act", listed.agent.pane, ticket, action.verb)

    def _action_ended(self, feed: RosterFeed, pane: int, verb: str, problem: str) -> None:
        proposal = self._under_way.pop((feed, pane, verb), None)
        if problem:
            self.notice = "problem", problem
        elif proposal is not None:
            self.notice = "success", proposal.action.done.format(proposal.listed.name)

    def _reopen(self, history: HistorySearch) -> None:
        if history.selected is None or history.reopening is not None:
            return
        feed, past = history.selected
        if feed.stale:
            self.notice = "problem", f"{feed.label} cannot be reached."
        elif not history.is_settled:
            self.notice = "problem", "It was still searching, so nothing was resumed."
        else:
            history.reopening, self.notice = feed, ("faint", "Resuming…")
            feed.send("reopen", past)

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
        elif how != "reply" and not (preview.is_question or is_blocked):
            problem = f"{selected.name} is not asking anything."
        elif time.monotonic() - self._changed_at < READING_SECONDS:
            problem = "The question has just changed, so nothing was sent."
        else:
            self._awaited, self.notice = selected.key, ("faint", "Sending…")
            selected.feed.send("answer", preview.pane, ticket or preview.ticket, how, value)
            return
        self.notice = "problem", problem

    def _answer_ended(self, feed: RosterFeed, pane: int, problem: str) -> None:
        if self._awaited != (feed, pane):
            return
        self._awaited = None
        if problem:
            self.notice, self._reply_ticket = ("problem", problem), self._ticket
        elif self.selected is not None and self.selected.key == (feed, pane):
            self.reply, self._answered[feed, pane] = None, time.monotonic()
            self.notice = "success", f"Sent to {self.selected.name}."
            self._select_next("blocked")
        else:
            self.notice = "success", "Sent."

    def _select_next(self, state: str) -> None:
        """Not one that has just been dealt with, though the roster may not say so yet."""
        for each in self.listed:
            since = time.monotonic() - self._answered.get(each.key, -math.inf)
            if each.agent.state == state and since >= _STATE_LAG_SECONDS:
                self._select(each, is_chosen=False)
                return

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
            self._look(listed)

    def _look(self, listed: Listed) -> None:
        wraps_itself = [True] * (UNWRAPPED in listed.feed.roster.abilities)
        listed.feed.send("look", listed.agent.pane, *wraps_itself)
