"""GitHub Copilot CLI: events, with those of subagents among them. Its "turn" is one request."""

import re
from collections.abc import Iterator

from herdrmux.agents.outcomes import Ending, Outcome, Usage
from herdrmux.agents.transcripts import entries
from herdrmux.agents.transcripts.entries import BackgroundJob, Entry, JobKind, JobsEnded
from herdrmux.agents.transcripts.failures import failure
from herdrmux.agents.transcripts.record import Record

_SHELL = re.compile(r"<[^<>]*shellId: ([\w-]+)([^<>]*)>\s*\Z")


def read(record: Record) -> Iterator[Entry]:
    kind, time, data = record["type"].text, record["timestamp"].time, record["data"]
    subagent = record["agentId"].text
    if kind == "session.usage_record":
        yield entries.Used(record["id"].text, _usage(data["usage"], is_main=not subagent))
    elif kind == "subagent.started":
        yield BackgroundJob(JobKind.SUBAGENT, subagent, time)
    elif kind in ("subagent.completed", "subagent.failed"):
        yield JobsEnded(subagent)
    elif not subagent and not data["parentToolCallId"]:
        yield from _from_main_agent(kind, data, time)


def _from_main_agent(kind: str, data: Record, time: float) -> Iterator[Entry]:
    if kind == "session.start":
        yield entries.Opened(data["sessionId"].text, data["context"]["cwd"].text)
    elif kind == "user.message":
        yield entries.UserMessage(time, data["content"].text)
    elif kind == "assistant.turn_start":
        yield entries.Continued(time)
    elif kind == "assistant.message":
        chunk = data["chunkIndex"].count
        message = data["apiCallId"].text or data["messageId"].text
        yield entries.ModelMessage(time, data["content"].text, message, str(chunk))
        if not data["toolRequests"] and chunk + 1 >= data["chunkCount"].count:
            yield Ending(Outcome.OK, time)
    elif kind == "session.error":
        yield failure(time, data["message"].text, data["errorType"].text == "quota")
    elif kind == "abort":
        yield JobsEnded(kind=JobKind.SUBAGENT)
        yield Ending(Outcome.INTERRUPTED, time)
    elif kind == "system.notification":
        yield JobsEnded(data["kind"]["shellId"].text or data["kind"]["agentId"].text)
    elif found := _SHELL.search(data["result"]["content"].text[-1000:]):
        has_ended = re.search("exit code|stopped", found[2])
        yield JobsEnded(found[1]) if has_ended else BackgroundJob(JobKind.SHELL, found[1], time)


def _usage(usage: Record, is_main: bool) -> Usage:
    """Its `cost` is in requests, not money."""
    sent, output = usage["inputTokens"].count, usage["outputTokens"].count
    cached, window = usage["cacheReadTokens"].count, usage["maxPromptTokens"].count or None
    if not is_main or usage["interactionType"].text not in ("", "conversation-agent"):
        return Usage("", sent, output, cached)
    return Usage(usage["model"].text, sent, output, cached, context=sent, window=window)
