"""The mark that shows an agent's state beside its window and its pane, under any theme."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from herdrmux.agents.outcomes import Outcome
from herdrmux.agents.state import ASLEEP, STOPPED, SUSPENDED, AgentState
from herdrmux.language.styled_text import styled_width
from herdrmux.language.styles import apply_style
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.pane import Pane
from herdrmux.model.variables.agent import agent_states, windows_of
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.window import Window
from herdrmux.terminal.style import Run
from herdrmux.view.rows import Row, paste
from herdrmux.wire.roster import CONDITIONS

# Each has its own colours and its own mark, so that it reads on any background and in none.
BADGES: dict[str, tuple[str, str]] = {
    Outcome.FAILED: ("fg=colour231,bg=colour88,bold", "✗ failed"),
    Outcome.LIMITED: ("fg=colour231,bg=colour91,bold", "◷ limited"),
    Outcome.EXITED: ("fg=colour231,bg=colour88,bold", "† exited"),
    STOPPED: ("fg=colour16,bg=colour214", "■ stopped"),
    SUSPENDED: ("fg=colour252,bg=colour238", "‖ suspended"),
    ASLEEP: ("fg=colour252,bg=colour238", "z asleep"),
    AgentState.BLOCKED: ("fg=colour231,bg=colour160,bold", "! blocked"),
    AgentState.DONE: ("fg=colour231,bg=colour26,bold", "✓ done"),
    AgentState.WORKING: ("fg=colour16,bg=colour184", "● working"),
    AgentState.IDLE: ("fg=colour252,bg=colour238", "○ idle"),
    AgentState.UNKNOWN: ("fg=colour252,bg=colour238", "? agent"),
}
_WIDEST = max(len(BADGES[state][1]) for state in AgentState) + 2
# Beyond this share of the status line, badges lose their words.
_MOST_OF_LINE = 0.35
_OFF = ("off", "0", "no", "false")
STATUS_SEGMENTS = "plugin_status"  # a variable only if a plugin draws some
_WINDOW_ENTRIES = ("window-status-format", "window-status-current-format")
_SESSION_LABEL = ("status-left", "status-left-length")
_LONGEST_NAME = 32
_NARROW = 70
_TITLE_AND_DATE = '"#{=21:pane_title}" %H:%M %d-%b-%y'


def badge(state: str, short: bool = False) -> str:
    style, text = BADGES[state]
    return f"#[none,{style}]{text[0] if short else f' {text} '}#[default]"


def badge_for(context: FormatContext, template: str = "") -> str:
    """For the context's pane, window or session; empty if it has no agent or wants no badge.

    A `template` that shows the state itself needs none.
    """
    if context.subject == "pane" and context.pane is not None:
        state = _most_urgent([context.pane])
    elif context.subject == "window" and context.window is not None:
        state = _most_urgent(context.window.panes)
    else:
        windows = windows_of(context.session) if context.session else []
        state = _most_urgent(pane for window in windows for pane in window.panes)
    return _badge_if_wanted(context, state, template)


def _most_urgent(panes: Iterable[Pane]) -> str | None:
    agents = (agent for pane in panes if (agent := pane.listed_agent))
    top = max(agents, key=lambda agent: agent.urgency, default=None)
    return top.condition if top else None


def waiting_elsewhere(context: FormatContext) -> str:
    """Counts the agents that need a person, and have no badge in this session's status line."""
    world, session = context.world, context.session
    occupied = (pane for pane in world.panes.values() if pane.listed_agent)
    agents = [p.listed_agent for p in occupied if session and not session.link_to(p.window)]
    agents += [lost.status for lost in world.lost_agents.values()]
    counts = Counter(agent.condition for agent in agents if agent and agent.needs_attention)
    if not counts or _setting(context) == "off" or context.option("@agent-count") in _OFF:
        return ""
    shown = [name for name in CONDITIONS if name in counts]
    marks = (f"#[none,{BADGES[n][0]}] {BADGES[n][1][0]} {counts[n]} " for n in shown)
    is_short = _setting(context) == "short" or (_is_narrow(context) and _setting(context) != "long")
    words = "#[none,fg=colour252,bg=colour238] elsewhere " * (not is_short)
    return f"{''.join(marks)}{words}#[default]"


def _is_narrow(context: FormatContext) -> bool:
    return context.client is not None and context.client.terminal.width < _NARROW


def _setting(context: FormatContext) -> str:
    value = context.option("@agent-badges")
    return "off" if value in _OFF else value or "on"


def _badge_if_wanted(
    context: FormatContext, state: str | None, template: str, crowded: bool = False
) -> str:
    shows_it = ("agent_state" if state in list(AgentState) else "agent_outcome") in template
    if state is None or shows_it or (setting := _setting(context)) == "off":
        return ""
    return badge(state, short=setting == "short" or (crowded and setting != "long"))


@dataclass(frozen=True)
class BadgedContext(FormatContext):
    """Reads each window's entry in the status line as if it ended with the window's badge.

    Likewise `status-right`, as if it began with the agents elsewhere and the segments of plugins,
    and the default `status-left`, as if it had room for the session's name.
    """

    def option(self, name: str) -> str | None:
        value = super().option(name)
        if name == "status-right" and self._wants_short_clock(value):
            value = (value or "").replace(_TITLE_AND_DATE, " %H:%M")
        if name in ("status-right", "status-right-length"):
            count, more = waiting_elsewhere(self), self.variable(STATUS_SEGMENTS) or ""
            if name == "status-right-length":
                limit = int(value or 0)  # 0 is none
                return str(limit and limit + styled_width(count) + 2 * len(more))
            return count + f"#{{{STATUS_SEGMENTS}}}" * bool(more) + (value or "")
        if name in _SESSION_LABEL and (cells := self._cells_for_name()):
            label = f"[#{{=/{cells}/…:session_name}}] "
            return label if name == "status-left" else str(cells + len("[…] "))
        if name not in _WINDOW_ENTRIES or self.window is None or value is None:
            return value
        state = _most_urgent(self.window.panes)
        return value + _badge_if_wanted(self, state, value, bool(state) and self._is_crowded())

    def _cells_for_name(self) -> int:
        """tmux cuts `[name] ` at 10 cells. That stays, where there is no agent or task."""
        session, unchanged = self.session, super().option
        if session is None or self.client is None or _setting(self) == "off":
            return 0
        if any(unchanged(name) != OPTIONS[name].default for name in _SESSION_LABEL):
            return 0
        is_ours = session.workspace.task or agent_states(windows_of(session))
        return min(self.client.terminal.width // 4, _LONGEST_NAME) if is_ours else 0

    def _wants_short_clock(self, status_right: str | None) -> bool:
        """On a phone, the pane's title and the date would leave no room for the badges."""
        if not _is_narrow(self):
            return False
        has_badges = _setting(self) != "off" and any(
            pane.listed_agent for pane in self.world.panes.values()
        )
        return has_badges and status_right == OPTIONS["status-right"].default

    def _is_crowded(self) -> bool:
        if self.session is None or self.client is None:
            return False
        badged = sum(bool(agent_states([window])) for window in windows_of(self.session))
        return badged * _WIDEST > self.client.terminal.width * _MOST_OF_LINE


def add_border_badges(context: FormatContext, window: Window, rows: list[Row]) -> None:
    """On a border of each agent's pane. Where two panes share one, an arrow says whose it is."""
    for pane in window.visible_panes:
        if (agent := pane.listed_agent) is None or not badge_for(
            _about(context, pane), _border_format(pane)
        ):
            continue
        style, text = BADGES[agent.condition]
        is_short = pane.width < 2 * _WIDEST + 4 or _setting(_about(context, pane)) == "short"
        for x, y, piece in _places(pane, text[0] if is_short else text):
            if 0 <= y < len(rows) and x >= 0:
                rows[y] = paste(rows[y], x, [Run(piece, len(piece), apply_style(style))])


def _about(context: FormatContext, pane: Pane) -> FormatContext:
    return replace(context, pane=pane, subject="pane")


def _border_format(pane: Pane) -> str:
    has_title = pane.window.layout.status_edge != "off"
    return pane.options.text("pane-border-format") if has_title else ""


def _places(pane: Pane, text: str) -> list[tuple[int, int, str]]:
    window, right, bottom = pane.window, pane.x + pane.width, pane.y + pane.height
    if pane.width < 8 and pane.height < 4:
        return []
    if (edge := window.layout.status_edge) != "off":
        return [(right - len(text) - 2, pane.y - 1 if edge == "top" else bottom, f" {text} ")]
    if pane.y > 0 and pane.width >= 8:
        return [(pane.x, pane.y - 1, f"▾{text} ")]
    if bottom < window.height and pane.width >= 8:
        return [(right - len(text) - 2, bottom, f" {text}▴")]
    if pane.x > 0:
        return [(pane.left_edge - 1, pane.y + n, char) for n, char in enumerate(text[0] + "▸")]
    if pane.right_edge < window.width:
        return [(pane.right_edge, bottom - 2 + n, char) for n, char in enumerate("◂" + text[0])]
    return []
