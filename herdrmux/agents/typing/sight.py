"""An agent's pane at one moment, as far as typing at it goes."""

from dataclasses import dataclass, field

from herdrmux.agents.answers import Question, read_draft, read_question
from herdrmux.agents.choices import looks_like_dialog
from herdrmux.agents.detection.reading import read_state
from herdrmux.agents.detection.regions import Evidence, Lines
from herdrmux.agents.manifests.manifest import Manifest
from herdrmux.agents.state import AgentState
from herdrmux.terminal import modes
from herdrmux.terminal.screen import Screen


@dataclass(frozen=True)
class Sight:
    now: float
    rows: Lines = field(default_factory=list)
    state: AgentState | None = AgentState.UNKNOWN  # none while a pager or a picker covers it
    is_guess: bool = True  # no rule and no report gives the state
    question: Question | None = None
    draft: str | None = None  # none if no prompt box is found
    takes_pastes: bool = False
    is_present: bool = True  # the same agent still has the keyboard
    has_read: bool = True  # all that has been typed at it
    is_line_mode: bool = False  # the terminal itself echoes, and keeps each line until Enter

    @property
    def is_asking(self) -> bool:
        return self.question is not None or self.state is AgentState.BLOCKED

    @property
    def may_be_asking(self) -> bool:
        """A guess is enough to keep us from typing."""
        is_unknown = self.is_guess and self.draft is None
        return self.is_asking or (is_unknown and looks_like_dialog(self.rows))


def sight_of(manifest: Manifest | None, screen: Screen, now: float) -> Sight:
    """What the screen alone tells. Raises UserError for a slow pattern."""
    evidence = Evidence.of(screen)
    seen = read_state(manifest, evidence).observation
    return Sight(
        now,
        evidence.lines,
        seen.state,
        seen.guessed,
        read_question(manifest, evidence, screen) if manifest else None,
        read_draft(manifest, screen) if manifest else None,
        modes.BRACKETED_PASTE in screen.mode,
    )
