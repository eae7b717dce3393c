"""The index of conversations: an SQLite database that only its owner can read.

Messages are joined into passages. A passage's row number is its conversation's key followed by a
count, so that a match names its conversation with no further look-up.
"""

import fcntl
import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple
from pathlib import Path

from herdrmux.errors import CodedError
from herdrmux.system.history import reading
from herdrmux.system.history.reading import Progress, Shelf, ShelvedConversation
from herdrmux.system.paths import make_private_folder, state_folder
from herdrmux.wire.history import PastConversation, pattern_of, terms_of

_NAME = "index-1.db"
_COUNT_BITS = 24
_PASSAGE_LENGTH = 4000
_BYTES_A_COMMIT = 16 << 20
_EXCERPT_BEFORE, _EXCERPT_LENGTH = 60, 600
_MOST_TERMS = 16
_PROGRESS = "id, directory, title, time, is_subagent, offset, checksum"
_SCHEMA = f"""
    pragma journal_mode = wal;
    create table if not exists conversation (
        key integer primary key, kind, path, part, stamp, {_PROGRESS}, unique (path, part));
    create virtual table if not exists passage
        using fts5(text, tokenize = 'unicode61 remove_diacritics 2');"""
# Chinese and Japanese have no spaces between words, so each character is indexed as one.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_BREAK = "\u200b"


def index_folder() -> Path:
    return state_folder() / "history"


def update(shelves: Iterable[Shelf], report: Callable[[int], None] = lambda _: None) -> None:
    """Read what is new, and forget what has gone. `report` is told the percentage done."""
    with _explained(), _sole_writer():
        try:
            _update(list(shelves), report)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            _remove()
            _update(list(shelves), report)


def clear() -> None:
    if index_folder().is_dir():
        with _explained(), _sole_writer():
            _remove()


def search(query: str, limit: int) -> list[PastConversation]:
    """Those that hold every term: first those that have them close together, the newest first."""
    if not (index_folder() / _NAME).exists():
        return []
    query = reading.storable(query)
    with _explained(), closing(_connect()) as database:
        database.execute("begin")
        matches = _matches(database, query)
        listed = "select key, kind, id, path, directory, time, title from conversation"
        rows = database.execute(f"{listed} where title != '' order by time desc").fetchall()
        if matches is not None:
            rows = sorted((r for r in rows if r[0] in matches), key=lambda r: not matches[r[0]][1])
        found: list[PastConversation] = []
        for key, kind, name, path, directory, time, title in rows:
            if len(found) < limit and os.path.exists(path):
                excerpt = _excerpt(database, key, matches and matches[key][0], query)
                found.append(PastConversation(kind, name, path, directory, time, title, excerpt))
        return found


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        message = f"the index in {index_folder()} cannot be used: {error}"
        raise CodedError("history_unavailable", message) from None


@contextmanager
def _sole_writer() -> Iterator[None]:
    make_private_folder(index_folder())
    folder = os.open(index_folder(), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def _remove() -> None:
    for path in index_folder().iterdir():
        path.unlink(missing_ok=True)


def _connect() -> sqlite3.Connection:
    (path := index_folder() / _NAME).touch(0o600)
    database = sqlite3.connect(path, timeout=30)
    try:
        database.executescript(f"pragma secure_delete = on; pragma synchronous = normal; {_SCHEMA}")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _update(shelves: list[Shelf], report: Callable[[int], None]) -> None:
    sources: dict[tuple[str, str], ShelvedConversation] = {}
    unreadable = set()
    for shelf in shelves:
        try:
            sources |= {(each.path, each.part): each for each in reading.sources_on(shelf)}
        except OSError:
            unreadable.add(shelf.files)
    with closing(_connect()) as database:
        rows = database.execute("select path, part, key, stamp from conversation").fetchall()
        # A caller with other variables has other shelves, so only what is missing is forgotten.
        listed = {shelf.files for shelf in shelves} - unreadable
        gone = [
            key
            for path, part, key, _ in rows
            if (path, part) not in sources and (path in listed or not os.path.exists(path))
        ]
        _forget(database, gone)
        stamps = {(path, part): stamp for path, part, _, stamp in rows}
        due = [each for name, each in sources.items() if stamps.get(name) != each.stamp]
        total, done, committed = sum(each.size for each in due), 0, 0
        for source in due:
            with suppress(OSError):  # it stays due
                _take(database, source)
            done += source.size
            if done - committed >= _BYTES_A_COMMIT:
                database.commit()
                committed = done
                report(100 * done // (total + 1))
        database.commit()


def _forget(database: sqlite3.Connection, keys: list[int]) -> None:
    for key in keys:
        database.execute("delete from passage where rowid between ? and ?", _span(key))
        database.execute("delete from conversation where key = ?", (key,))
    if keys:  # FTS5 keeps the words of deleted rows until it merges its segments
        database.execute("insert into passage (passage) values ('optimize')")
        database.commit()


def _take(database: sqlite3.Connection, source: ShelvedConversation) -> None:
    known = f"select key, {_PROGRESS} from conversation where path = ? and part = ?"
    key, *fields = database.execute(known, (source.path, source.part)).fetchone() or (None,)
    progress = Progress(*fields)
    goes_on = key is not None and reading.has_only_grown(source, progress)
    progress = progress if goes_on else Progress()
    passages = list(_passages(reading.messages_of(source, progress)))
    if key is not None and not goes_on:
        database.execute("delete from passage where rowid between ? and ?", _span(key))
    row = key, source.shelf.kind, source.path, source.part, source.stamp, *astuple(progress)
    marks = ", ".join("?" * len(row))
    key = database.execute(f"replace into conversation values ({marks})", row).lastrowid or 0
    numbered = enumerate(passages, (_last_passage(database, key) or _span(key)[0]) + 1)
    database.executemany("insert into passage (rowid, text) values (?, ?)", numbered)


def _passages(messages: Iterable[str]) -> Iterator[str]:
    passage = ""
    for message in messages:
        passage += f"{_spaced(message)}\n"
        if len(passage) >= _PASSAGE_LENGTH:
            yield passage
            passage = ""
    if passage:
        yield passage


def _spaced(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(rf"{_BREAK}\g<0>{_BREAK}", text)


def _span(key: int) -> tuple[int, int]:
    return key << _COUNT_BITS, ((key + 1) << _COUNT_BITS) - 1


def _last_passage(database: sqlite3.Connection, key: int) -> int | None:
    last = "select rowid from passage where rowid between ? and ? order by rowid desc limit 1"
    return next((row for (row,) in database.execute(last, _span(key))), None)


def _matches(database: sqlite3.Connection, query: str) -> dict[int, tuple[int, bool]] | None:
    """By conversation, a passage and whether it holds every term. None if there are no terms."""
    statement = f"""
        select rowid >> {_COUNT_BITS}, max(rowid) from passage where passage match ? group by 1"""
    phrases = [f'"{_spaced(text)}"{"*" * opens}' for text, opens in terms_of(query)[:_MOST_TERMS]]
    if not phrases:
        return {} if query.strip(' "') else None
    together = dict(database.execute(statement, (" ".join(phrases),)))
    apart = [dict(database.execute(statement, (each,))) for each in phrases] if phrases[1:] else []
    rarest = min(apart, key=len, default={})
    found = {key: (row, False) for key, row in rarest.items() if all(key in each for each in apart)}
    return found | {key: (row, True) for key, row in together.items()}


def _excerpt(database: sqlite3.Connection, key: int, row: object, query: str) -> str:
    """Around the first match, or else the conversation's end."""
    read = "select text from passage where rowid = ?"
    (text,) = database.execute(read, (row or _last_passage(database, key),)).fetchone() or ("",)
    text = text.replace(_BREAK, "").strip()
    match = pattern_of(query).search(text)
    start = max(match.start() - _EXCERPT_BEFORE if match else len(text) - _EXCERPT_LENGTH, 0)
    if start and (space := re.compile(r"\s+").search(text, start, start + _EXCERPT_BEFORE)):
        start = space.end()
    end = start + _EXCERPT_LENGTH
    return str("…" * bool(start) + text[start:end] + "…" * (end < len(text)))
