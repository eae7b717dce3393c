"""pi: a tree of messages, whose last is on the branch in use. A retry is recorded as an error."""

from collections.abc import Iterator

from herdrmux.agents.outcomes import Ending, Outcome, Usage
from herdrmux.agents.transcripts import entries
from herdrmux.agents.transcripts.entries import Entry
from herdrmux.agents.transcripts.failures import failure
from herdrmux.agents.transcripts.record import Record


def read(record: Record) -> Iterator[Entry]:
    time, message = record["timestamp"].time, record["message"]
    if record["type"].text == "session":
        yield entries.Opened(record["id"].text, record["cwd"].text)
    elif record["usage"]:  # of a compaction, say
        yield entries.Used(record["id"].text, _usage(record["usage"], model=""))
    elif message["role"].text == "user":
        yield entries.UserMessage(time, message["content"].words)
    elif message["role"].text == "assistant":
        yield entries.Used(record["id"].text, _usage(message["usage"], message["model"].text))
        yield entries.ModelMessage(time, message["content"].words)
        stop = message["stopReason"].text
        if stop == "error":
            yield failure(time, message["errorMessage"].text)
        elif stop == "aborted":
            yield Ending(Outcome.INTERRUPTED, time)
        elif stop in ("stop", "length"):
            yield Ending(Outcome.OK, time)


def _usage(usage: Record, model: str) -> Usage:
    cached, output = usage["cacheRead"].count, usage["output"].count
    sent = usage["input"].count + usage["cacheWrite"].count + cached
    context = sent + output if model and sent else None
    return Usage(model, sent, output, cached, usage["cost"]["total"].number, context)
