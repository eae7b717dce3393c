"""What a format is expanded against."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from herdrmux.errors import UserError
from herdrmux.language import formats
from herdrmux.language.patterns import glob_matches, posix_regex, time_limit
from herdrmux.model.client import Client
from herdrmux.model.environment import IMPLIED
from herdrmux.model.options.store import Options
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target
from herdrmux.model.variables import agent, buffer, client, pane, server, session, window
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World
from herdrmux.terminal.colours import colour_name

Value = str | int | float | None
JobReader = Callable[["FormatContext", str, str], str]

# name: (the attribute of the context that it describes, how to get it from the world and that)
VARIABLES: dict[str, tuple[str, Callable[[World, Any], Value]]] = {
    name: (subject, getter)
    for subject, table in (
        ("world", server.VARIABLES),
        ("world", buffer.VARIABLES),
        ("world", agent.SERVER_VARIABLES),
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

# The variables that describe the expansion itself.
_OF_CONTEXT: dict[str, Callable[[FormatContext], Value]] = {
    "loop_last_flag": lambda _: False,
    "pane_bg": lambda context: _pane_colour(context, "bg"),
    "pane_fg": lambda context: _pane_colour(context, "fg"),
    "pane_format": lambda context: context.subject == "pane",
    "session_active": lambda context: (
        context.client.session is context.session if context.client and context.session else None
    ),
    "session_format": lambda context: context.subject == "session",
    "window_format": lambda context: context.subject == "window",
}
# A refused format has cost its whole allowance, so it is not tried again at every redraw.
_REFUSAL_SECONDS = 5


def _pane_colour(context: FormatContext, ground: str) -> str | None:
    if context.pane is None:
        return None
    # The styles are formats, which may ask for these colours in their turn.
    inner = replace(context, extra={**context.extra, "pane_bg": None, "pane_fg": None})
    style = pane.window_style(context.pane, inner.expand)
    return colour_name(getattr(pane.default_style(context.pane, style), ground))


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
    refusals: dict[tuple[str, Pane | None], tuple[float, str]] = field(default_factory=dict)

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
        return replace(
            self,
            session=session,
            link=link,
            window=window,
            pane=pane,
            subject=subject,
            extra=extras,
        )

    def expand(self, template: str, with_time: bool = False) -> str:
        """For showing: a format that is refused gives the reason in place of its text."""
        key = template, self.pane
        for old in [old for old, (until, _) in self.refusals.items() if until < self.now]:
            del self.refusals[old]
        if key not in self.refusals:
            try:
                return formats.expand(template, self, with_time)
            except UserError as error:
                self.refusals[key] = self.now + _REFUSAL_SECONDS, f"<{error}>"
        return self.refusals[key][1]

    def expand_or_refuse(self, template: str, with_time: bool = False) -> str:
        """For a command, which fails with the reason."""
        return formats.expand(template, self, with_time)

    def expand_argument(self, template: str) -> str:
        """A name, title or path may come from anywhere, so a job in it does not run."""
        return self.without_jobs().expand_or_refuse(template)

    def without_jobs(self) -> FormatContext:
        return replace(self, jobs=_no_jobs)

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
        if name in _OF_CONTEXT:
            return _text(_OF_CONTEXT[name](self))
        return self.pane.mode.variable(name) if self.pane and self.pane.mode else None

    def environment(self, name: str) -> str | None:
        if self.session and name in self.session.environment:
            return self.session.environment.value(name)
        own = self.world.environment
        return own.value(name) if name in own else IMPLIED.get(name)

    def all_variables(self) -> list[tuple[str, str]]:
        """The built-in ones by name, then those of this use."""
        own = {*self.extra, *(self.pane.mode.variables() if self.pane and self.pane.mode else ())}
        values = {name: self.variable(name) for name in sorted({*VARIABLES, *_OF_CONTEXT} - own)}
        if self.session and not self.session.last_attached:
            values["session_last_attached"] = "0"  # though it expands to nothing
        values |= {name: self.variable(name) for name in sorted(own)}
        return [(name, value) for name, value in values.items() if value is not None]

    def job(self, template: str, command: str) -> str:
        return self.jobs(self, template, command)

    def has_name(self, name: str, of_session: bool) -> bool | None:
        if of_session:
            return self.world.session_named(name) is not None
        if self.session is None:
            return None
        return any(link.window.name == name for link in self.session.links.values())

    def search(self, pattern: str, flags: str) -> int:
        """The number of the pane's first row that matches, or 0."""
        rows = [line.plain().rstrip() for line in self.pane.screen.rows()] if self.pane else []
        regex = posix_regex(pattern, "i" in flags) if "r" in flags else None
        with time_limit():
            for number, row in enumerate(rows, 1):
                if regex and regex.search(row):
                    return number
                if "r" not in flags and glob_matches(f"*{pattern}*", row, "i" in flags):
                    return number
        return 0

    def loop(self, kind: str, order: str) -> Sequence[tuple[FormatContext, bool]] | None:
        if (items := self._loop_items(kind, order)) is None:
            return None
        if "r" in order:
            items.reverse()
        return [
            (replace(context, extra={**self.extra, "loop_last_flag": count == len(items)}), current)
            for count, (context, current) in enumerate(items, 1)
        ]

    def _loop_items(self, kind: str, order: str) -> list[tuple[FormatContext, bool]] | None:
        world, viewer = self.world, self.client
        if kind == "S":
            sessions = _ordered(
                sorted(world.sessions.values(), key=lambda s: s.id), order, lambda s: s
            )
            return [(self.at(Target(s)), bool(viewer and viewer.session is s)) for s in sessions]
        if kind == "L":
            return [
                (replace(self, client=c), False)
                for c in _ordered(world.clients, order, lambda c: c)
            ]
        if kind == "W" and (session := self.session):
            links = _ordered(session.ordered_links, order, lambda link: link.window)
            return [(self.at(Target(session, link)), link is session.current) for link in links]
        if kind == "P" and (window := self.window):
            panes = sorted(window.panes, key=lambda pane: pane.id)
            return [
                (self.at(Target(self.session, self.link, p)), p is window.active) for p in panes
            ]
        return None


def _ordered(items: list[Any], order: str, described: Callable[[Any], Any]) -> list[Any]:
    if "n" in order:
        return sorted(items, key=lambda item: described(item).name)
    return sorted(items, key=lambda item: -described(item).activity) if "t" in order else items


def _text(value: Value) -> str | None:
    return value if value is None or isinstance(value, str) else str(int(value))
