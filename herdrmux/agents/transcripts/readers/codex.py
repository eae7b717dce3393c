"""Codex: events that say when a turn starts and ends, and running totals of tokens."""

import re
from collections.abc import Iterator

from herdrmux.agents.outcomes import Ending, Outcome, Usage
from herdrmux.agents.transcripts import entries
from herdrmux.agents.transcripts.entries import BackgroundJob, Entry, JobKind
from herdrmux.agents.transcripts.failures import failure
from herdrmux.agents.transcripts.record import Record

_STILL_RUNNING = re.compile(r"(?m)^Process running with session ID ([0-9]+)$")


def read(record: Record) -> Iterator[Entry]:
    kind, time, payload = record["type"].text, record["timestamp"].time, record["payload"]
    if kind == "session_meta":
        is_subagent = bool(payload["source"]["subagent"])
        yield entries.Opened(payload["id"].text, payload["cwd"].text, is_subagent)
    elif kind == "turn_context":
        yield entries.Used("", Usage(payload["model"].text))
    elif kind == "event_msg":
        yield from _from_event(payload, time)
    elif payload["type"].text == "function_call_output":
        heading = payload["output"].text.partition("\nOutput:")[0]
        yield from (
            BackgroundJob(JobKind.SHELL, each, time) for each in _STILL_RUNNING.findall(heading)
        )


def _from_event(event: Record, time: float) -> Iterator[Entry]:
    item = event["item"]
    kind = item["type"].text if event["type"].text == "item_completed" else event["type"].text
    text = item["content"].words or event["message"].text
    if kind == "task_started":
        yield entries.Woken(time)
    elif kind in ("UserMessage", "user_message"):
        yield entries.UserMessage(time, text)
    elif kind in ("AgentMessage", "agent_message"):
        yield entries.ModelMessage(time, text)
    elif kind == "CommandExecution":
        yield entries.JobsEnded(item["process_id"].text)
    elif kind == "token_count" and event["info"]:
        yield entries.Used(entries.TOTAL, _usage(event["info"]))
    elif kind == "turn_aborted":
        yield Ending(Outcome.INTERRUPTED, time)
    elif kind == "task_complete" and (error := event["error"]):
        is_limit = error["codex_error_info"].text == "usage_limit_exceeded"
        yield failure(time, error["message"].text, is_limit)
    elif kind == "task_complete":
        yield Ending(Outcome.OK, time, answer=event["last_agent_message"].text)


def _usage(info: Record) -> Usage:
    total = info["total_token_usage"]
    return Usage(
        input=total["input_tokens"].count,
        output=total["output_tokens"].count,
        cached=total["cached_input_tokens"].count,
        context=info["last_token_usage"]["total_tokens"].count,
        window=info["model_context_window"].count or None,
    )
