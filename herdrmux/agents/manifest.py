"""A manifest: how to know one agent, and the rules that read its state off the screen."""

from __future__ import annotations

import re
from dataclasses import dataclass

from herdrmux.agents.regions import Evidence, Lines, Region
from herdrmux.agents.state import AgentState, Observation


@dataclass(frozen=True)
class Gate:
    """Holds when all of its parts do."""

    contains: tuple[str, ...] = ()
    regex: tuple[re.Pattern[str], ...] = ()
    line_regex: tuple[re.Pattern[str], ...] = ()
    all_of: tuple[Gate, ...] = ()
    any_of: tuple[Gate, ...] = ()
    none_of: tuple[Gate, ...] = ()

    def holds(self, lines: Lines, text: str) -> bool:
        return (
            all(wanted in text.lower() for wanted in self.contains)
            and all(pattern.search(text) for pattern in self.regex)
            and all(any(map(pattern.search, lines)) for pattern in self.line_regex)
            and all(gate.holds(lines, text) for gate in self.all_of)
            and (not self.any_of or any(gate.holds(lines, text) for gate in self.any_of))
            and not any(gate.holds(lines, text) for gate in self.none_of)
        )


@dataclass(frozen=True)
class Rule:
    id: str
    priority: int
    region: Region
    gate: Gate
    observation: Observation

    def matches(self, evidence: Evidence) -> bool:
        lines = self.region(evidence)
        return self.gate.holds(lines, "\n".join(lines))


@dataclass(frozen=True)
class Manifest:
    id: str
    processes: frozenset[str]
    rules: tuple[Rule, ...]  # by falling priority; of two equals, the earlier in the file
    fallback: AgentState

    def matching_rule(self, evidence: Evidence) -> Rule | None:
        return next((rule for rule in self.rules if rule.matches(evidence)), None)

    def observe(self, evidence: Evidence) -> Observation:
        rule = self.matching_rule(evidence)
        return rule.observation if rule else Observation(self.fallback)
