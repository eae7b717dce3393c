"""An inbox with no server: it is handed rosters and previews, and what it sends is kept."""

import pytest

from herdrmux.client.panels import inbox as inbox_module
from herdrmux.client.panels.feed import RosterFeed
from herdrmux.client.panels.inbox import Inbox
from herdrmux.client.panels.lines import tap_at
from herdrmux.client.panels.views.page import lay_out_page
from herdrmux.language.key_names import parse_key
from herdrmux.wire.roster import ABILITIES, AgentEntry, Preview, Roster

NOW = 10_000.0


class Scene:
    def __init__(self):
        self.sent, self.left, self.size = [], [], (80, 23)
        self.feed = RosterFeed(lambda *message: self.sent.append(message), has_roster=True)
        self.feeds = [self.feed]
        self.inbox = Inbox(self.feeds, lambda: self.left.append("closed"), self.left.append, print)

    def agent(self, name, state="idle", feed=None, **facts):
        """Each has waited a minute less than the one before. The first has pane 1."""
        feed = feed or self.feed
        roster = feed.roster if feed.roster.agents else Roster(abilities=ABILITIES)
        pane = len(roster.agents) + 1
        entry = AgentEntry(pane, pane, f"work:{pane}", "claude", name, state, NOW - 600 + 60 * pane)
        self.set(roster._replace(agents=[*roster.agents, entry._replace(**facts)]), feed)

    def set(self, roster, feed=None):
        (feed or self.feed).roster = roster
        self.inbox.follow()

    def machine(self, label):
        def send(*message):
            self.sent.append((label, *message))

        self.feeds.append(RosterFeed(send, label, has_roster=True))
        return self.feeds[-1]

    def show(self, lines, options=(), ticket="ticket"):
        feed, pane = self.inbox.selected.key
        feed.preview = Preview(pane, ticket, lines, bool(options), options, bool(options))
        self.inbox.follow()

    def press(self, *names):
        for name in names:
            self.inbox.take(parse_key(name))
            self.inbox.follow()

    @property
    def page(self):
        return lay_out_page(self.inbox, *self.size, NOW)

    @property
    def lines(self):
        return ["".join(piece.text for piece in line) for line in self.page.lines]

    @property
    def text(self):
        return "\n".join(self.lines)

    def line_with(self, text):
        return next(line for line in self.lines if text in line)

    def tap(self, text):
        line = self.line_with(text)
        tap_at(self.page.lines[self.lines.index(line)], line.index(text))()
        self.inbox.follow()

    def asked(self, name):
        return [message[1:] for message in self.sent if message[0] == name]


@pytest.fixture
def scene():
    return Scene()


@pytest.fixture
def no_reading_time(monkeypatch):
    monkeypatch.setattr(inbox_module, "READING_SECONDS", 0)
