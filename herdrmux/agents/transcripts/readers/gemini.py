"""Gemini CLI: a message is written again whenever it changes.

Records that rewind or patch the history say what the model is sent next, not what happened.
"""

import re
from collections.abc import Iterator

from herdrmux.agents.outcomes import Ending, Outcome, Usage
from herdrmux.agents.transcripts import entries
from herdrmux.agents.transcripts.entries import BackgroundJob, Entry, JobKind
from herdrmux.agents.transcripts.failures import failure
from herdrmux.agents.transcripts.record import Record

_BACKGROUND = re.compile(r"Command moved to background \(PID: ([0-9]+)\)")


def read(record: Record) -> Iterator[Entry]:
    kind, time, content = record["type"].text, record["timestamp"].time, record["content"]
    if record["projectHash"]:
        is_subagent = record["kind"].text == "subagent"
        yield entries.Opened(record["sessionId"].text, record["projectHash"].text, is_subagent)
    elif kind == "user":
        yield from _from_user(record, time)
    elif kind == "gemini":
        yield from _from_model(record, time)
    elif kind == "error" and content.words.startswith("[API Error"):
        yield failure(time, content.words)
    elif kind == "info" and content.words.startswith("Request cancelled"):
        yield Ending(Outcome.INTERRUPTED, time)
    elif kind == "info" and content.words.startswith("A potential loop was detected"):
        yield failure(time, content.words)


def _from_user(record: Record, time: float) -> Iterator[Entry]:
    results = [part["functionResponse"] for part in record["content"].items]
    if any(results):
        yield entries.Continued(time)
        for result in results:
            if found := _BACKGROUND.search(result["response"]["output"].text[:100]):
                yield BackgroundJob(JobKind.SHELL, found[1], time)
    elif not (text := record["content"].words).startswith("<session_context>"):
        yield entries.UserMessage(time, record["displayContent"].words or text)


def _from_model(record: Record, time: float) -> Iterator[Entry]:
    key, text = record["id"].text, record["content"].words
    if tokens := record["tokens"]:
        sent, cached = tokens["input"].count, tokens["cached"].count
        output = tokens["output"].count + tokens["thoughts"].count
        model = record["model"].text
        yield entries.Used(key, Usage(model, sent, output, cached, context=sent))
    yield entries.ModelMessage(time, text, key)
    if text and not record["toolCalls"]:
        yield Ending(Outcome.OK, time)
