"""Qwen Code: messages, and telemetry that has the errors. Each retry is recorded as an error."""

import re
from collections.abc import Iterator

from herdrmux.agents.outcomes import Ending, Outcome, Usage
from herdrmux.agents.transcripts import entries
from herdrmux.agents.transcripts.entries import BackgroundJob, Entry, JobKind
from herdrmux.agents.transcripts.failures import failure
from herdrmux.agents.transcripts.readers.claude import notified_jobs
from herdrmux.agents.transcripts.record import Record

# In the id of the user's own prompts. `subagent_name` is no guide: it lingers after a subagent.
_OWN_PROMPT = "########"
_JOBS = {
    JobKind.SHELL: re.compile(r"Background shell started\.\nid: (\S+)"),
    JobKind.SUBAGENT: re.compile(r"Background agent launched successfully\.\ntask_id: (\S+)"),
    JobKind.WAKE_UP: re.compile(r"Scheduled (?:recurring job|one-shot task) (\S+)"),
}


def read(record: Record) -> Iterator[Entry]:
    kind, time, parts = record["type"].text, record["timestamp"].time, record["message"]["parts"]
    event = record["systemPayload"]["uiEvent"]
    if kind == "user":
        yield entries.Opened(record["sessionId"].text, record["cwd"].text)
        yield from notified_jobs(parts.words)
        is_typed = record["provenance"].text in ("", "real_user")
        yield entries.UserMessage(time, parts.words) if is_typed else entries.Woken(time)
    elif kind == "assistant":
        yield from _from_model(record, time)
    elif kind == "tool_result":
        is_cancelled = record["toolCallResult"]["status"].text == "cancelled"
        yield Ending(Outcome.INTERRUPTED, time) if is_cancelled else entries.Continued(time)
        for part in parts.items:
            yield from _jobs(part["functionResponse"]["response"]["output"].text, time)
    elif event["event.name"].text.endswith(".api_error") and _OWN_PROMPT in event["prompt_id"].text:
        yield failure(time, event["error_message"].text)


def _from_model(record: Record, time: float) -> Iterator[Entry]:
    parts, tokens = record["message"]["parts"], record["usageMetadata"]
    yield entries.ModelMessage(time, parts.words)
    if not tokens:  # as when it was cut short
        return
    sent, cached = tokens["promptTokenCount"].count, tokens["cachedContentTokenCount"].count
    output = max(tokens["candidatesTokenCount"].count, tokens["totalTokenCount"].count - sent)
    window = record["contextWindowSize"].count or None
    usage = Usage(record["model"].text, sent, output, cached, context=sent, window=window)
    yield entries.Used(record["uuid"].text, usage)
    if not any(part["functionCall"] for part in parts.items):
        yield Ending(Outcome.OK, time)


def _jobs(output: str, time: float) -> Iterator[Entry]:
    for kind, pattern in _JOBS.items():
        if found := pattern.match(output):
            yield BackgroundJob(kind, found[1], time)
    if found := re.match(r"Cancelled job ([\w-]+)", output):
        yield entries.JobsEnded(found[1])
