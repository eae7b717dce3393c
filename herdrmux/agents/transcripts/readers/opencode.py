"""opencode: rows of a database. A record is a message's data, with its `id` and its `parts`."""

from collections.abc import Iterator

from herdrmux.agents.outcomes import Ending, Outcome, Usage
from herdrmux.agents.transcripts import entries
from herdrmux.agents.transcripts.entries import Entry
from herdrmux.agents.transcripts.failures import failure
from herdrmux.agents.transcripts.record import Record


def read(record: Record) -> Iterator[Entry]:
    parts = [each for each in record["parts"].items if each["type"].text == "text"]
    text = "".join(each["text"].text for each in parts if not each["synthetic"])
    if record["role"].text == "user":
        time = record["time"]["created"].time
        yield entries.UserMessage(time, text) if text else entries.Woken(time)
    elif record["role"].text == "assistant":
        yield entries.Continued(record["time"]["created"].time)
        if time := record["time"]["completed"].time:
            yield from _from_model(record, text, time)


def _from_model(record: Record, text: str, time: float) -> Iterator[Entry]:
    tokens, error = record["tokens"], record["error"]
    cached, output = tokens["cache"]["read"].count, tokens["output"].count
    sent = tokens["input"].count + tokens["cache"]["write"].count + cached
    output += tokens["reasoning"].count
    usage = Usage(record["modelID"].text, sent, output, cached, record["cost"].number, sent or None)
    yield entries.Used(record["id"].text, usage)
    if not record["summary"]:
        yield entries.ModelMessage(time, text, record["id"].text)
    if error["name"].text == "MessageAbortedError":
        yield Ending(Outcome.INTERRUPTED, time)
    elif error:
        details = error["data"]["responseBody"].text
        message = details if '"message"' in details else error["data"]["message"].text
        yield failure(time, message or error["name"].text)
    elif record["finish"].text not in ("", "tool-calls", "unknown"):
        yield Ending(Outcome.OK, time)
    elif any(map(_was_refused, record["parts"].items)):
        yield Ending(Outcome.INTERRUPTED, time)


def _was_refused(part: Record) -> bool:
    return part["state"]["error"].text.startswith(("The user rejected", "The user dismissed"))
