"""What tools report about a pane or a workspace, for display only."""

from dataclasses import dataclass, field

from herdrmux.stored import stored


@stored("value expires")
@dataclass
class MetadataToken:
    value: str
    expires: float | None = None


@stored("title display_agent state_labels agent holder expires")
@dataclass
class Presentation:
    """One source's words for a pane. `agent` and `holder` limit when they show."""

    title: str | None = None
    display_agent: str | None = None
    state_labels: dict[str, str] = field(default_factory=dict)
    agent: str | None = None
    holder: str | None = None
    expires: float | None = None


@stored("tokens presentations sequences revision revised_title")
@dataclass
class Metadata:
    tokens: dict[str, MetadataToken] = field(default_factory=dict)
    presentations: dict[str, Presentation] = field(default_factory=dict)  # by source, newest last
    sequences: dict[str, int] = field(default_factory=dict)
    revision: int = 0
    revised_title: str = ""  # the pane's title at that revision

    @property
    def token_values(self) -> dict[str, str]:
        return {name: token.value for name, token in self.tokens.items()}

    def forget_agent(self) -> None:
        self.presentations = {
            source: each
            for source, each in self.presentations.items()
            if each.agent is None and each.holder is None
        }
