"""The agents, and what the selected one asks or shows."""

import re
from functools import partial

from herdrmux.client.panels import wording
from herdrmux.client.panels.feed import Listed
from herdrmux.client.panels.inbox import Inbox
from herdrmux.client.panels.lines import (
    Line,
    Piece,
    age,
    fitted_line,
    line_width,
    paragraph,
    restyled,
    wrapped,
)
from herdrmux.client.panels.views.dialog import ShownOption, is_rule, split_dialog
from herdrmux.client.panels.views.view import Sheet
from herdrmux.terminal.width import packed, text_width
from herdrmux.wire.roster import SETUP, UNATTENDED

_NARROW = 60
_LEAST_NAME, _MOST_NAME = 10, 24
_LEAST_GIST = 30
_NO_AGENT = SETUP, UNATTENDED
_SIDES = re.compile(r"^(\s*)│ (.*?)\s*│$|^\s*│\s*│$")
_GAPS = re.compile(r"(?<=\S) {3,}")


class AgentsView:
    def __init__(self, inbox: Inbox, now: float) -> None:
        self._inbox, self._now, listed = inbox, now, inbox.listed
        self.count = len(listed)
        self.at = listed.index(inbox.selected) if inbox.selected in listed else -1
        self._shared_places = _shared(list(map(wording.whereabouts, inbox.everyone)))
        kinds = [[each.agent.kind] for each in inbox.everyone if each.agent.kind not in _NO_AGENT]
        self._unsaid_kinds = {*_shared(kinds), UNATTENDED}
        self._state_cells = max((len(each.state) for each in inbox.everyone), default=0)
        names = list(map(self._name, listed))
        self._name_cells = max((line_width(name[:-1]) for name in names), default=0)
        self._cells_with_kind = max(map(line_width, names), default=0)
        columns = zip(*map(self._figures, listed), strict=True)
        self._figure_cells = [max(map(line_width, column)) for column in columns]

    def title(self, width: int) -> Line:
        """With a count of each state, which a click filters by."""
        inbox, words = self._inbox, self._inbox.filter.text
        states = [each.state for each in inbox.everyone]
        start = [Piece("strong", " Inbox "), *[Piece("key", f"/{words} ")] * bool(words)]
        start += [Piece("key", "only ")] * bool(inbox.state)
        for has_words in (True, False):
            line = list(start)
            for state in [inbox.state] if inbox.state else inbox.states:
                count = f"{states.count(state)}{f' {state}' * has_words}"
                badge = wording.badge(state, count)._replace(tap=partial(inbox.show_only, state))
                line += [badge, Piece("", " ")]
            if line_width(line) <= width:
                break
        return line

    def entry(self, index: int, width: int, height: int) -> list[Line]:
        listed, is_narrow = self._inbox.listed[index], width < _NARROW
        state = listed.state.ljust(self._state_cells) * (height > 1 or not is_narrow)
        badge = wording.badge(listed.state, state)
        room = width - 2 - text_width(badge.text)
        name, gist, place = self._name(listed), wording.gist(listed), self._place(listed)
        if height == 1:
            has_kind = self._cells_with_kind <= room // 4
            cells = min(self._name_cells, _LEAST_NAME if is_narrow else _MOST_NAME)
            name, cells = (name, self._cells_with_kind) if has_kind else (name[:-1], cells)
            figures = self._figure_line(listed, room - cells - _LEAST_GIST, is_narrow)
            start = [*fitted_line(name, cells), Piece("", "  "), *([gist] if gist.text else place)]
            below = []
        else:
            least = min(line_width(name[:-1]), 2 * _LEAST_NAME)
            figures = self._figure_line(listed, room - least, is_narrow)
            left = room - line_width(figures)
            name = name if line_width(name) <= left and not is_narrow else name[:-1]
            is_beside = height == 2 and gist.text and not is_narrow
            start = [*name, Piece("", "  "), *place] if is_beside else name
            below = [line for line in ([gist], place) if line_width(line)][: height - 1]
        head = [Piece("", " "), *fitted_line(start, room - line_width(figures)), *figures]
        style, mark = ("selected", "▸") if index == self.at else ("", " ")
        indent = Piece("", " " * (2 if is_narrow else width - room))
        tap = partial(self._inbox.click, index)
        first = restyled([Piece("key", mark)], style, tap)
        first += [badge._replace(tap=tap), *restyled(head, style, tap)]
        rest = ([indent, *line] for line in [*below, [], []][: height - 1])
        return [first, *(restyled(fitted_line(line, width), style, tap) for line in rest)]

    def _name(self, listed: Listed) -> Line:
        """Its last piece can be spared."""
        agent, machine = listed.agent, f"{listed.feed.label}: " * (len(self._inbox.feeds) > 1)
        kind = f" ({agent.kind})" * (agent.kind not in (listed.name, *self._unsaid_kinds))
        machine *= listed.feed is not self._inbox.feeds[0]
        return [Piece("machine", machine), Piece("strong", listed.name), Piece("faint", kind)]

    def _place(self, listed: Listed) -> Line:
        words = (each for each in wording.whereabouts(listed) if each not in self._shared_places)
        return [Piece("faint", " · ".join(words))]

    def _figures(self, listed: Listed) -> list[Line]:
        agent = listed.agent
        return [
            wording.changes(*listed.changes),
            [Piece("faint", wording.context_used(agent))],
            [Piece("faint", age(self._now - agent.since).rjust(3))],
        ]

    def _figure_line(self, listed: Listed, room: int, is_narrow: bool) -> Line:
        """In columns, unless it is narrow. The time always stays."""
        figures, gap = self._figures(listed), 1 if is_narrow else 2
        sizes = list(map(line_width, figures)) if is_narrow else list(self._figure_cells)
        for spared in (1, 0):
            sizes[spared] *= sum(size + gap for size in sizes if size) < room
        line: Line = []
        for figure, size in zip(figures, sizes, strict=True):
            line += [Piece("", " " * (size + gap - line_width(figure))), *figure] if size else []
        return [*line, Piece("", " ")]

    def remarks(self, width: int) -> list[Line]:
        inbox = self._inbox
        stale = (f"{feed.label} is stale: {feed.stale}" for feed in inbox.feeds if feed.stale)
        lines = [[Piece("problem", text)] for text in stale]
        if inbox.everyone and not inbox.listed:
            lines += paragraph("", "No agent passes the filter. Escape clears it.", width)
        elif not inbox.listed and all(feed.has_roster or feed.stale for feed in inbox.feeds):
            text = "No agent is running. Start one in any pane, and it appears here."
            lines += paragraph("", text, width)
        return lines

    def subject(self) -> Line:
        selected, preview = self._inbox.selected, self._inbox.preview
        if selected is None:
            return []
        verb = "asks" if preview and preview.is_question else "shows"
        return [Piece("strong", f" {selected.name} "), Piece("", f"{verb} ")]

    def sheet(self, width: int) -> Sheet:
        selected, preview = self._inbox.selected, self._inbox.preview
        if selected is None:
            return Sheet()
        details = [line for text in self._details(selected, width) for line in wrapped(text, width)]
        conflicts = selected.task.conflicts.splitlines() if selected.task else []
        sheet = Sheet(
            details=[[Piece("faint", line)] for line in details],
            warnings=[line for text in conflicts for line in paragraph("problem", text, width)],
        )
        if preview is None or not preview.is_question:
            texts, summary = list(preview.lines if preview else ()), selected.agent.summary
            said = "".join("".join([selected.state, *texts]).split()).lower()
            is_said = "".join(summary.split()).lower() in said
            texts += [] if is_said else [*[""] * bool(texts), summary]
            return sheet._replace(body=[line for text in texts for line in _shown(text, width)])
        dialog = split_dialog(preview.lines, preview.options)
        body = [line for text in dialog.question for line in _asked(text, width)]
        options = [line for each in dialog.options for line in self._option(each, width)]
        before = [line for text in selected.feed.lead_up for line in _shown(text, width)]
        lead_up = [restyled(line, "faint") for line in before]
        lead_up += [[Piece("frame", "╌" * width)]] * bool(before)
        pinned = options and [[], *options]
        return sheet._replace(body=body, pinned=pinned, lead_up=lead_up, is_question=True)

    def _details(self, listed: Listed, width: int) -> list[str]:
        agent, task = listed.agent, listed.task
        machine = f" on {listed.feed.label}" * (len(self._inbox.feeds) > 1)
        window = f" of {wording.thousands(agent.window)}" * bool(agent.window)
        added, removed = listed.changes
        branch = "" if task and agent.branch == task.name else agent.branch
        lines = (
            (f"{agent.kind} in {agent.place}{machine}", agent.directory, branch),
            (
                f"task {task.name}" + f", +{added} -{removed}" * bool(added or removed)
                if task
                else "",
                agent.model,
                f"context {wording.thousands(agent.context)}{window}" * bool(agent.context),
                *wording.token_words(agent.tokens),
            ),
            (f"> {agent.prompt}" * bool(agent.prompt),),
        )
        return [line for words in lines for line in packed(filter(None, words), " · ", width)]

    def _option(self, option: ShownOption, width: int) -> list[Line]:
        number, tap = f"{option.place + 1:>2}  ", partial(self._inbox.choose, option.place)
        lines = paragraph("", option.label, width - len(number))
        lines += paragraph("faint", option.note, width - len(number)) if option.note else []
        leads = [number, *[" " * len(number)] * len(lines)]
        return [
            restyled(fitted_line([Piece("key", lead), *line], width), "", tap)
            for lead, line in zip(leads, lines, strict=False)
        ]


def _shared(rows: list[list[str]]) -> set[str]:
    """The words that are in every row, and so tell none from another."""
    return set(rows[0]).intersection(*rows) if rows[1:] else set()


def _asked(text: str, width: int) -> list[Line]:
    if is_rule(text):
        return [[Piece("frame", text[:width])]]
    return paragraph("strong" if text.endswith("?") else "", text, width)


def _shown(text: str, width: int) -> list[Line]:
    """A screen's frames and padding go before its words are wrapped."""
    if is_rule(text):
        return [[Piece("frame", text[:width])]]
    if text_width(text) > width:
        text = _GAPS.sub("  ", _SIDES.sub(r"\1\2", text))
    return paragraph("", text, width)
