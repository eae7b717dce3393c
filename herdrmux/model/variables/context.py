"""What a format is expanded against."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from herdrmux.language import formats
from herdrmux.language.patterns import glob_matches, posix_regex, time_limit
from herdrmux.model.client import Client
from herdrmux.model.options.store import Options
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.target import Target
from herdrmux.model.variables import agent, client, pane, server, session, window
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World

Value = str | int | float | None
JobReader = Callable[["FormatContext", str, str], str]

# name: (the attribute of the context that it describes, how to get it from the world and that)
VARIABLES: dict[str, tuple[str, Callable[[World, Any], Value]]] = {
    name: (subject, getter)
    for subject, table in (
        ("world", server.VARIABLES),
        ("client", client.VARIABLES),
        ("session", session.VARIABLES),
        ("session", agent.SESSION_VARIABLES),
        ("window", window.WINDOW_VARIABLES),
        ("window", agent.WINDOW_VARIABLES),
        ("link", window.LINK_VARIABLES),
        ("pane", pane.VARIABLES),
        ("pane", agent.PANE_VARIABLES),
    )
    for name, getter in table.items()
}


def _no_jobs(context: FormatContext, template: str, command: str) -> str:
    return ""


@dataclass(frozen=True)
class FormatContext:
    """`subject` is what the format is about: "session", "window" or "pane"."""

    world: World
    client: Client | None = None
    session: Session | None = None
    link: Link | None = None
    window: Window | None = None
    pane: Pane | None = None
    subject: str = ""
    extra: Mapping[str, Value] = field(default_factory=dict)
    jobs: JobReader = _no_jobs

    def at(self, target: Target, **extra: Value) -> FormatContext:
        """The same client and jobs, about something else. What is left out is the current one."""
        subject = (
            "pane"
            if target.pane
            else "window"
            if target.link
            else "session"
            if target.session
            else ""
        )
        session = target.session or (self.client.session if self.client else None)
        link = target.link or (session.current if session and session.links else None)
        pane = target.pane or (link.window.active if link else None)
        window = pane.window if pane else None
        extras = {**self.extra, **extra}
        return type(self)(
            self.world, self.client, session, link, window, pane, subject, extras, self.jobs
        )

    def expand(self, template: str, with_time: bool = False) -> str:
        return formats.expand(template, self, with_time)

    def holds(self, template: str) -> bool:
        return formats.is_true(self.expand(template))

    @property
    def now(self) -> float:
        return self.world.clock()

    def option(self, name: str) -> str | None:
        if name[:1] != "@" and name.partition("[")[0] not in OPTIONS:
            return None
        return next(
            (v for scope in self._scopes() if (v := scope.for_format(name)) is not None), None
        )

    def _scopes(self) -> Iterator[Options]:
        yield self.world.server_options
        yield self.pane.options if self.pane else self.world.window_options
        yield self.session.options if self.session else self.world.session_options

    def variable(self, name: str) -> str | None:
        if name in self.extra:
            return _text(self.extra[name])
        if name in VARIABLES:
            attribute, getter = VARIABLES[name]
            subject = getattr(self, attribute)
            return None if subject is None else _text(getter(self.world, subject))
        if name in ("session_format", "window_format", "pane_format"):
            return _text(name == f"{self.subject}_format")
        if name == "loop_last_flag":
            return "0"
        if (
            self.pane
            and self.pane.mode
            and (value := self.pane.mode.variables().get(name)) is not None
        ):
            return value
        if self.session and name in self.session.environment:
            return self.session.environment.value(name)
        return self.world.environment.value(name)

    def all_variables(self) -> list[tuple[str, str]]:
        """The built-in ones by name, then those of this use."""
        flags = ("session_format", "window_format", "pane_format", "loop_last_flag")
        own = {*self.extra, *(self.pane.mode.variables() if self.pane and self.pane.mode else ())}
        names = [*sorted({*VARIABLES, *flags} - own), *sorted(own)]
        return [(name, value) for name in names if (value := self.variable(name)) is not None]

    def job(self, template: str, command: str) -> str:
        return self.jobs(self, template, command)

    def has_name(self, name: str, of_session: bool) -> bool:
        if of_session:
            return self.world.session_named(name) is not None
        links = self.session.links.values() if self.session else ()
        return any(link.window.name == name for link in links)

    def search(self, pattern: str, flags: str) -> int:
        """The number of the pane's first row that matches, or 0."""
        rows = (
            [line.plain().rstrip() for line in self.pane.screen.grid.lines()] if self.pane else []
        )
        regex = posix_regex(pattern, "i" in flags) if "r" in flags else None
        with time_limit():
            for number, row in enumerate(rows, 1):
                if regex and regex.search(row):
                    return number
                if "r" not in flags and glob_matches(f"*{pattern}*", row, "i" in flags):
                    return number
        return 0

    def loop(self, kind: str, order: str) -> Sequence[tuple[FormatContext, bool]]:
        items = self._loop_items(kind, order)
        if "r" in order:
            items.reverse()
        return [
            (replace(context, extra={**self.extra, "loop_last_flag": count == len(items)}), current)
            for count, (context, current) in enumerate(items, 1)
        ]

    def _loop_items(self, kind: str, order: str) -> list[tuple[FormatContext, bool]]:
        world, viewer = self.world, self.client
        if kind == "S":
            sessions = _ordered(
                sorted(world.sessions.values(), key=lambda s: s.id), order, lambda s: s
            )
            return [(self.at(Target(s)), bool(viewer and viewer.session is s)) for s in sessions]
        if kind == "L":
            return [
                (replace(self, client=c), False)
                for c in _ordered(world.attached(), order, lambda c: c)
            ]
        if kind == "W" and (session := self.session):
            links = _ordered(session.ordered_links, order, lambda link: link.window)
            return [(self.at(Target(session, link)), link is session.current) for link in links]
        if kind == "P" and (window := self.window):
            panes = sorted(window.panes, key=lambda pane: pane.id)
            return [
                (self.at(Target(self.session, self.link, p)), p is window.active) for p in panes
            ]
        return []


def _ordered(items: list[Any], order: str, described: Callable[[Any], Any]) -> list[Any]:
    if "n" in order:
        return sorted(items, key=lambda item: described(item).name)
    return sorted(items, key=lambda item: -described(item).activity) if "t" in order else items


def _text(value: Value) -> str | None:
    return value if value is None or isinstance(value, str) else str(int(value))
