"""Why an agent has the state that it has, in herdr's shape."""

from typing import Any

from herdrmux.agents.detection.reading import matching_rules, printable, read_state
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.manifests.library import Entry, Source
from herdrmux.agents.manifests.manifest import Manifest, Rule
from herdrmux.agents.state import AgentState
from herdrmux.agents.tracking import Tracking
from herdrmux.agents.transcripts.entries import JobKind
from herdrmux.language.patterns import time_limit

Explanation = dict[str, Any]

_PREVIEW_LENGTH = 240
_TEXTS = ("manifest_source", "manifest_version", "cached_remote_version", "warning")
_UPDATE = ("remote_update_status", "remote_update_error")
_REASONS = ("fallback_reason", "skipped_update_reason", "screen_detection_skip_reason")
_OF_TRANSCRIPT = (
    *("outcome", "transcript", "transcript_bound_by", "transcript_fallback", "background"),
)
_FLAGS = ("visible_idle", "visible_blocker", "visible_working", "skip_state_update")


def explain(kind: str, entry: Entry | None, evidence: Evidence) -> Explanation:
    """Raises UserError for a slow rule."""
    manifest = entry.manifest if entry else None
    seen, rule, by_program = read_state(manifest, evidence)
    found = _blank(kind, entry, seen.state or AgentState.UNKNOWN)
    found["decided_by"] = "program" if by_program else "rule" if rule else "fallback"
    found["program_status"] = evidence.status or None
    if seen.guessed:
        found["fallback_reason"] = "default_known_agent_idle_fallback" if entry else "unknown_agent"
    if rule is not None:
        found["matched_rule"] = _outline(rule)
        found["skip_state_update"] = rule.keeps_state
        found["skipped_update_reason"] = f"matched_rule:{rule.id}" if rule.keeps_state else None
        if rule.visible:
            found[f"visible_{rule.state.replace('blocked', 'blocker')}"] = True
    if manifest is not None:
        matching = matching_rules(manifest, evidence, only_first=False)
        with time_limit():
            found["evaluated_rules"] = [
                {**_outline(each), "matched": each in matching, "evidence": _shown(each, evidence)}
                for each in manifest.rules
            ]
    return found


def explain_hook_authority(kind: str, entry: Entry | None, state: AgentState) -> Explanation:
    return _blank(kind, entry, state) | {
        "decided_by": "report",
        "screen_detection_skipped": True,
        "screen_detection_skip_reason": "full_lifecycle_hook_authority",
    }


def explain_transcript(known: Tracking, manifest: Manifest | None, now: float) -> Explanation:
    """To be laid over what the screen says."""
    account, ending = known.account, known.turn.ending
    if manifest is None or manifest.transcripts is None:
        problem = "its manifest names no transcripts"
    else:
        problem = account.problem if account else "its folder of transcripts was not found"
    jobs = [job for kind in JobKind for job in account.running(kind, now)] if account else []
    found: Explanation = {
        "outcome": ending and ending.outcome,
        "transcript": known.transcript or None,
        "transcript_bound_by": (account.evidence or None) if account else None,
        "transcript_fallback": f"only the screen is read: {problem}" if problem else None,
        "background": ", ".join(f"{job.kind} {job.id}" for job in jobs) or None,
    }
    if known.suspended:
        found |= {"state": AgentState.UNKNOWN, "decided_by": "suspension"}
    elif known.asleep:
        found |= {"state": AgentState.IDLE, "decided_by": "sleep"}
    elif known.turn.stopped is not None:
        found |= {"state": AgentState.WORKING, "decided_by": "transcript"}
    return found


def _blank(kind: str, entry: Entry | None, state: AgentState) -> Explanation:
    is_shadowing = bool(entry and entry.catalog_version and entry.file.source is Source.USER)
    texts = (
        (entry.origin, entry.names.version, entry.catalog_version, entry.warning) if entry else ()
    )
    return {
        "agent": kind,
        "state": state,
        **dict.fromkeys((*_TEXTS, *_UPDATE, *_REASONS, "matched_rule", "program_status")),
        **{key: text for key, text in zip(_TEXTS, texts, strict=False) if text},
        **dict.fromkeys((*_FLAGS, "screen_detection_skipped"), False),
        "local_override_shadowing_remote": is_shadowing,
        "evaluated_rules": [],
    }


def _outline(rule: Rule) -> Explanation:
    return {
        "id": rule.id,
        "priority": rule.priority,
        "region": rule.region.name,
        "state": rule.state,
    }


def _shown(rule: Rule, evidence: Evidence) -> Explanation:
    gate, text = rule.gate, rule.region.text(rule.region.lines(evidence))
    return {
        "contains": gate.contains,
        "regex": gate.regex,
        "line_regex": gate.line_regex,
        "all_count": len(gate.all_of),
        "any_count": len(gate.any_of),
        "not_count": len(gate.none_of),
        "region_bytes": len(text.encode(errors="replace")),
        "region_preview": text[:_PREVIEW_LENGTH] + "..." * (len(text) > _PREVIEW_LENGTH),
    }


def explanation_lines(found: Explanation, verbose: bool) -> list[str]:
    source = " ".join(filter(None, (found["manifest_source"], found["manifest_version"])))
    lines = [
        f"agent: {found['agent']}",
        f"state: {found['state']}",
        f"manifest: {source or 'none'}",
    ]
    winner, rules = found["matched_rule"], found["evaluated_rules"]
    lines.append(f"rule: {_rule_line(winner) if winner else 'none'}")
    if winner:
        evidence = next(
            r["evidence"] for r in rules if r["matched"] and winner.items() <= r.items()
        )
        lines.append(f"evidence: {evidence['region_preview']!r}")
    notes = "decided_by", "program_status", *_REASONS, "remote_update_error", "warning"
    for key in (*notes, *_OF_TRANSCRIPT):
        lines += [f"{key}: {printable(found[key], 4096)}"] if found.get(key) else []
    for rule in rules if verbose else ():
        lines.append(f"  {'✓' if rule['matched'] else '✗'} {_rule_line(rule)} {rule['state']}")
        lines.append(f"      {rule['evidence']['region_preview']!r}")
    return lines


def _rule_line(rule: Explanation) -> str:
    return f"{rule['id']} (region={rule['region']} priority={rule['priority']})"
