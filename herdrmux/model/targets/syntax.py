"""tmux's `session:window.pane` syntax, and herdr's ids."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeVar

from herdrmux.errors import UserError
from herdrmux.language.numbers import INT_MAX, number_or_none
from herdrmux.language.patterns import glob_matches
from herdrmux.model.herdr.ids import HERDR_ID
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.targets import neighbours
from herdrmux.model.targets.target import Target, find_client, target_of_window
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World

T = TypeVar("T")

_WINDOW_WORDS = {"{start}": "^", "{last}": "!", "{end}": "$", "{next}": "+", "{previous}": "-"}
_PANE_WORDS = {
    "{last}": "!",
    "{next}": "+",
    "{previous}": "-",
    **{f"{{{place}}}": place for place in neighbours.PLACES},
}


class TargetKind(Enum):
    SESSION = auto()
    WINDOW = auto()
    PANE = auto()
    INDEX = auto()  # a window's place in a session, which need not be taken


class TargetError(UserError):
    """`partial` is as much of the target as was found."""

    def __init__(self, message: str, partial: Target | None = None) -> None:
        super().__init__(message)
        self.partial = partial or Target()


@dataclass(frozen=True)
class TargetFinder:
    world: World
    current: Target
    kind: TargetKind
    mouse: Target | None = None

    def find(self, text: str | None) -> Target:
        if not text:
            return self.current
        if text in ("=", "{mouse}"):
            if self.mouse is None or not self.mouse.is_valid:
                raise TargetError("no mouse target")
            return self.mouse
        if text in ("~", "{marked}"):
            if self.world.marked is None or self.world.marked_pane is None:
                raise TargetError("no marked target")
            return Target.of_link(*self.world.marked)
        try:
            return self._find_parts(*self._split(text))
        except TargetError:
            # tmux's reading comes first, so that a session may be called w1.
            if (found := self._by_herdr_id(text)) is None:
                raise
            return replace(found, index=found.link.index) if ":" in text and found.link else found

    def _split(self, text: str) -> tuple[str, str, str]:
        session, colon, rest = text.partition(":")
        window, period, pane = (rest if colon else text).partition(".")
        if colon:
            return session, window, pane
        if period:
            return "", f"\0{window}", pane
        kind = {"$": TargetKind.SESSION, "@": TargetKind.WINDOW, "%": TargetKind.PANE}.get(
            text[0], self.kind
        )
        if kind is TargetKind.SESSION:
            return text, "", ""
        # A bare word may still turn out to name a window, or a session.
        return ("", "", f"\0{text}") if kind is TargetKind.PANE else ("", f"\0{text}", "")

    def _find_parts(self, session_text: str, window_text: str, pane_text: str) -> Target:
        loose_window, loose_pane = window_text.startswith("\0"), pane_text.startswith("\0")
        window_text, pane_text = window_text.lstrip("\0"), pane_text.lstrip("\0")
        pane_text = _PANE_WORDS.get(pane_text, pane_text)
        if pane_text and self.kind is TargetKind.INDEX:
            raise TargetError("can't specify pane here")

        session = self._session(session_text) if session_text.removeprefix("=") else None
        if session_text.removeprefix("=") and session is None:
            raise TargetError(f"can't find session: {session_text.removeprefix('=')}")
        found = Target.of_session(session) if session else self.current
        if window_text.removeprefix("="):
            window = self._window(window_text, session, loose_window)
            if window is None:
                name = window_text.removeprefix("=")
                known = session or not (loose_window or name.startswith("@"))
                raise TargetError(
                    f"can't find window: {_WINDOW_WORDS.get(name, name)}",
                    Target(found.session) if known else None,
                )
            found = window
        if not pane_text:
            return found
        pane = self._pane(pane_text, found, session, within_window=bool(window_text))
        if pane is None and loose_pane:
            pane = self._window(pane_text, None, loose=True, exact_prefix=False)
        if pane is None:
            named = session or window_text or not (loose_pane or pane_text.startswith("%"))
            partial = Target(found.session, found.link) if named else None
            raise TargetError(f"can't find pane: {pane_text}", partial)
        return pane

    def _session(self, text: str) -> Session | None:
        world, name = self.world, text.removeprefix("=")
        if name.startswith("$"):
            return _by_id(world.sessions, name)
        if session := world.session_named(name):
            return session
        if client := find_client(world, name):
            return client.session
        names = [(session.name, session) for session in world.sessions.values()]
        return None if text.startswith("=") else _by_name(names, name)

    def _window(
        self, text: str, session: Session | None, loose: bool, exact_prefix: bool = True
    ) -> Target | None:
        if text.startswith("=") and not exact_prefix:
            return None
        exact, name = text.startswith("="), text.removeprefix("=")
        name = _WINDOW_WORDS.get(name, name)
        if name.startswith("@"):
            window = _by_id(self.world.windows, name)
            if window is None or (session and not session.link_to(window)):
                return None
            found = target_of_window(self.world, window, session=session)
            return found and found.link and self._at(found.link)
        within = session or self.current.session
        if within and (found := self._window_in(within, name, exact)):
            return found
        named = self._session(name) if loose else None
        return named and Target.of_session(named)

    def _at(self, link: Link) -> Target:
        return replace(Target.of_link(link), index=link.index)

    def _window_in(self, session: Session, name: str, exact: bool) -> Target | None:
        links, wants_index = session.ordered_links, self.kind is TargetKind.INDEX
        index = number_or_none(name) if name[0] not in "+-" else None
        if not exact and (offset := _offset(name)) is not None:
            if not wants_index:
                return self._at(links[(links.index(session.current) + offset) % len(links)])
            index = session.current.index + offset
            return Target(session, session.current, index=index) if 0 <= index <= INT_MAX else None
        if not exact and name in ("!", "^", "$"):
            chosen = {"!": session.last_links, "^": links, "$": links[-1:]}[name]
            return self._at(chosen[0]) if chosen else None
        if index is not None and index in session.links:
            return self._at(session.links[index])
        if index is not None and wants_index:
            return Target(session, index=index)
        same = [link for link in links if link.window.name == name]
        if same or exact:
            return self._at(same[0]) if len(same) == 1 else None
        link = _by_name([(link.window.name, link) for link in links], name)
        return link and self._at(link)

    def _pane(
        self, text: str, base: Target, session: Session | None, within_window: bool
    ) -> Target | None:
        if text.startswith("%"):
            pane = _by_id(self.world.panes, text)
            if pane is None or (session and not session.link_to(pane.window)):
                return None
            if not within_window:
                return target_of_window(self.world, pane.window, pane, session)
        else:
            pane = base.window and _pane_in(base.window, text)
        return (
            Target.of_link(base.link, pane)
            if pane and base.link and pane.window is base.window
            else None
        )

    def _by_herdr_id(self, text: str) -> Target | None:
        world, match = self.world, HERDR_ID.fullmatch(text)
        if match is None:
            return None
        if match[1] == "p":
            panes = (p for p in world.panes.values() if text in (p.herdr_id, *p.former_herdr_ids))
            return next((target_of_window(world, pane.window, pane) for pane in panes), None)
        if match[1] == "t":
            windows = (window for window in world.windows.values() if window.herdr_id == text)
            return next((Target.of_link(window.links[0]) for window in windows), None)
        sessions = (session for session in world.sessions.values() if session.workspace.id == text)
        return next(map(Target.of_session, sessions), None)


def _pane_in(window: Window, text: str) -> Pane | None:
    panes = window.panes
    if text == "!":
        return next(iter(window.last_panes), None)
    if match := re.fullmatch(r"\{(up|down|left|right)-of\}", text):
        return neighbours.beside(window.active, match[1])
    if (offset := _offset(text)) is not None:
        return panes[(panes.index(window.active) + offset) % len(panes)]
    if (index := number_or_none(text)) is not None:
        position = index - window.options.number("pane-base-index")
        return panes[position] if 0 <= position < len(panes) else None
    return neighbours.at_place(window, text.lower())


def _offset(text: str) -> int | None:
    """As in tmux, a sign before anything but a count stays where it is."""
    sign = {"+": 1, "-": -1}.get(text[0])
    return sign and sign * (number_or_none(text[1:] or "1") or 0)


def _by_id(registry: dict[int, T], text: str) -> T | None:
    number = number_or_none(text[1:])
    return None if number is None else registry.get(number)


def _by_name(named: list[tuple[str, T]], text: str) -> T | None:
    """The only one whose name starts with the text, or else matches it as a pattern."""
    found = [item for name, item in named if name.startswith(text)]
    found = found or [item for name, item in named if glob_matches(text, name)]
    return found[0] if len(found) == 1 else None
