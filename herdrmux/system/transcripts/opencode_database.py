"""opencode's transcripts, which are rows of one SQLite database."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from herdrmux.agents.transcripts.digest import Digest
from herdrmux.agents.transcripts.entries import Entry, Opened
from herdrmux.agents.transcripts.readers import opencode
from herdrmux.agents.transcripts.record import Record
from herdrmux.late import LateModule
from herdrmux.system.transcripts.store import Transcript

if TYPE_CHECKING:
    import sqlite3
else:
    sqlite3 = LateModule("sqlite3")

_SLICE_ROWS = 200
_MESSAGE_BYTES = 10_000  # with its parts, as a rule
_SESSIONS = "select id, directory from session where parent_id is null and "
# Tools' output and the diffs of a user's message may be large, so they stay in the database.
_MESSAGES = f"""
    select time_created, json_set(json_remove(data, '$.summary.diffs'), '$.id', id, '$.parts', (
        select json_group_array(json(kept)) from (
            select json_remove(data, '$.state.output', '$.state.input', '$.state.metadata',
                               '$.state.attachments', '$.url') as kept
            from part where message_id = message.id and json_valid(data) order by id)))
    from message where session_id = ? and (time_created, id) > (?, ?) and json_valid(data)
    order by time_created, id limit {_SLICE_ROWS}"""


def _query(path: str, statement: str, *values: object) -> list[Any]:
    try:
        with closing(sqlite3.connect(f"file:{quote(path)}?mode=ro", uri=True, timeout=0.2)) as db:
            return db.execute(statement, values).fetchall()
    except (sqlite3.Error, UnicodeError) as error:
        raise OSError(0, str(error)) from None


class OpencodeSession:
    def __init__(self, path: str, opened: Opened, since: float = 0) -> None:
        self.id, self.path, self.digest = opened.id, path, Digest()
        self.is_whole = self.is_current = False
        self.digest.take([opened])
        self._after = int(since * 1000), ""  # the last message that will change no more

    def advance(self) -> None:
        rows = _query(self.path, _MESSAGES, self.id, *self._after)
        messages = [Record(json.loads(data)) for _, data in rows]
        self.is_whole = self.is_current = len(rows) < _SLICE_ROWS
        for at, message in enumerate(messages):
            is_finished = _is_finished(message, messages[at + 1 :])
            if is_finished or message["role"].text != "user":
                self.digest.take(opencode.read(message))
            if not is_finished:
                break
            self._after = rows[at][0], message["id"].text


def _is_finished(message: Record, later: list[Record]) -> bool:
    """A message is added first, and filled in afterwards."""
    is_followed = any(each["role"].text == "assistant" for each in later)
    is_from_user = message["role"].text == "user"
    return is_followed or bool(message["parts"] if is_from_user else message["time"]["completed"])


class Database:
    def __init__(self, path: str) -> None:
        self._path = path

    def find(self, conversation: str) -> Transcript | None:
        with suppress(OSError):
            for row in _query(self._path, _SESSIONS + "id = ?", conversation):
                return OpencodeSession(self._path, Opened(*row))
        return None

    def recent(self, since: float) -> list[Transcript]:
        found: list[Transcript] = []
        with suppress(OSError):
            for row in _query(self._path, _SESSIONS + "time_updated >= ?", int(since * 1000)):
                found.append(OpencodeSession(self._path, Opened(*row), since))
                found[-1].advance()
        return found


def listing(path: str) -> list[tuple[str, str, int, str]]:
    """Each conversation's id, a stamp that changes with it, its rough size and its directory."""
    statement = """
        select id, time_updated, directory,
            (select count(*) from message where session_id = session.id),
            (select length(data) from message where session_id = session.id
             order by time_created desc, id desc limit 1)
        from session where parent_id is null"""
    return [
        (name, f"{updated} {count} {last}", count * _MESSAGE_BYTES, directory)
        for name, updated, directory, count, last in _query(path, statement)
    ]


def entries_of(path: str, conversation: str) -> Iterator[Entry]:
    after = 0, ""
    while rows := _query(path, _MESSAGES, conversation, *after):
        for created, data in rows:
            message = Record(json.loads(data))
            after = created, message["id"].text
            yield from opencode.read(message)
