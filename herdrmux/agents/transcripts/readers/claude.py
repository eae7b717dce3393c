"""Claude Code: a record for each block of a message, each with the whole message's usage.

It records a cost only as a conversation is left, so that figure would be out of date.
"""

import re
from collections.abc import Iterator

from herdrmux.agents.outcomes import Ending, Outcome, Usage
from herdrmux.agents.transcripts import entries
from herdrmux.agents.transcripts.entries import BackgroundJob, Entry, JobKind, JobsEnded
from herdrmux.agents.transcripts.failures import failure
from herdrmux.agents.transcripts.record import Record

_LAST_STOPS = ("end_turn", "stop_sequence", "refusal")
_NOT_FOR_THE_MODEL = ("<command-", "<local-command-", "<bash-")


def read(record: Record) -> Iterator[Entry]:
    kind, time = record["type"].text, record["timestamp"].time
    if record["isSidechain"]:
        return
    if kind == "user":
        yield entries.Opened(record["sessionId"].text, record["cwd"].text)
        yield from _from_user(record, time)
    elif kind == "assistant":
        yield from _from_assistant(record, time)
    elif kind == "queue-operation":
        yield from notified_jobs(record["content"].text)
    elif record["subtype"].text == "turn_duration" and not record["pendingBackgroundAgentCount"]:
        yield JobsEnded(kind=JobKind.SUBAGENT)


def notified_jobs(text: str) -> Iterator[JobsEnded]:
    if text.startswith("<task-notification>") and "<status>" in text:
        yield from map(JobsEnded, re.findall("<task-id>([^<]+)</task-id>", text))


def _from_user(record: Record, time: float) -> Iterator[Entry]:
    content = record["message"]["content"]
    text = content.words
    if any(part["type"].text == "tool_result" for part in content.items):
        yield entries.Continued(time)
        yield from _jobs(record["toolUseResult"], time)
    elif text.startswith("[Request interrupted by user") and not record["origin"]:
        yield Ending(Outcome.INTERRUPTED, time)
    elif text.startswith("<task-notification>"):
        yield from notified_jobs(text)
        yield entries.Woken(time)
    elif text.startswith("<command-message>"):  # a slash command that is a prompt
        yield entries.Woken(time)
    elif not (
        record["isMeta"] or record["isCompactSummary"] or text.startswith(_NOT_FOR_THE_MODEL)
    ):
        yield entries.UserMessage(time, text)


def _from_assistant(record: Record, time: float) -> Iterator[Entry]:
    message = record["message"]
    text, model, usage = message["content"].words, message["model"].text, message["usage"]
    if record["isApiErrorMessage"]:
        limits = record["quotaLimits"]
        resets_at = limits["resetsAt"].time if record["error"].text == "rate_limit" else 0
        yield failure(time, text, resets_at=resets_at)
    elif model != "<synthetic>":
        cached, output = usage["cache_read_input_tokens"].count, usage["output_tokens"].count
        sent = usage["input_tokens"].count + usage["cache_creation_input_tokens"].count + cached
        yield entries.Used(message["id"].text, Usage(model, sent, output, cached, context=sent))
        yield entries.ModelMessage(time, text, message["id"].text, record["uuid"].text)
        for part in message["content"].items:
            if part["name"].text == "CronDelete":
                yield JobsEnded(part["input"]["id"].text)
        # Reasoning has a record of its own, which is not yet the message's last.
        is_reasoning = any("thinking" in part["type"].text for part in message["content"].items)
        if message["stop_reason"].text in _LAST_STOPS and (text or not is_reasoning):
            yield Ending(Outcome.OK, time)


def _jobs(result: Record, time: float) -> Iterator[Entry]:
    if shell := result["backgroundTaskId"].text:
        yield BackgroundJob(JobKind.SHELL, shell, time)
    elif result["isAsync"] and result["agentId"]:
        yield BackgroundJob(JobKind.SUBAGENT, result["agentId"].text, time)
    elif result["taskId"] and result["timeoutMs"].number is not None:  # a monitor
        yield BackgroundJob(JobKind.SHELL, result["taskId"].text, time)
    elif result["task_type"]:  # it was stopped
        yield JobsEnded(result["task_id"].text)
    elif result["humanSchedule"]:
        until = None if result["recurring"] else result["nextFireAt"].time or None
        yield BackgroundJob(JobKind.WAKE_UP, result["id"].text, time, until)
    elif result["scheduledFor"].number is not None:
        yield BackgroundJob(JobKind.WAKE_UP, "next", time, result["scheduledFor"].time)
