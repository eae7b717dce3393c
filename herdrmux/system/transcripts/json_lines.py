"""Transcripts that are files with a JSON record on each line."""

import fnmatch
import glob
import json
import os
from contextlib import suppress
from typing import BinaryIO

from herdrmux.agents.transcripts.digest import Digest
from herdrmux.agents.transcripts.entries import Opened
from herdrmux.agents.transcripts.readers import Reader
from herdrmux.agents.transcripts.record import Record
from herdrmux.system.transcripts.store import Transcript

# Parsing holds the interpreter's lock, so a backlog is read in slices, and its end first.
_TAIL_BYTES = 1 << 20
_SLICE_BYTES = 1 << 18
_LONGEST_LINE = 1 << 23
_MOST_RECENT = 64
_SHORT_ID = 8
_MARK_BYTES = 256


def parsed(text: bytes) -> Record:
    try:
        return Record(json.loads(text.decode("utf-8-sig", "replace")))
    except (ValueError, RecursionError):
        return Record(None)


class _Cursor:
    def __init__(self, reader: Reader, offset: int = 0) -> None:
        self.digest, self.offset = Digest(), offset
        self._reader, self._is_in_line = reader, offset > 0
        self._marks: dict[int, bytes] = {}  # the start and the end of the last line, by offset

    def has_lost_place(self, file: BinaryIO) -> bool:
        """A file that is written anew may be as long as it was by the next look."""
        marks = self._marks.items()
        return any(os.pread(file.fileno(), len(mark), at) != mark for at, mark in marks)

    def read(self, file: BinaryIO, most: int) -> bool:
        """Whether it has come to the end. A line that is half written is left for later."""
        file.seek(self.offset)
        stop = self.offset + most
        while self.offset < stop:
            line = file.readline(_LONGEST_LINE)
            is_complete = line.endswith(b"\n")
            if not is_complete and len(line) < _LONGEST_LINE:
                return True
            if is_complete and not self._is_in_line:
                self.digest.take(self._reader(parsed(line)))
            end = max(len(line) - _MARK_BYTES, 0)
            self._marks = {self.offset: line[:_MARK_BYTES], self.offset + end: line[end:]}
            self.offset, self._is_in_line = self.offset + len(line), not is_complete
        return False


class JsonLines:
    def __init__(self, path: str, reader: Reader, conversation: str) -> None:
        self.id, self.path, self._reader = conversation, path, reader
        self.is_whole = self.is_current = False
        self._whole, self._inode = _Cursor(reader), 0
        self._tail: _Cursor | None = None

    @property
    def digest(self) -> Digest:
        return (self._tail or self._whole).digest

    def advance(self) -> None:
        with open(self.path, "rb") as file:
            status = os.fstat(file.fileno())
            cursor = self._tail or self._whole
            is_other = status.st_ino != self._inode or status.st_size < cursor.offset
            if is_other or cursor.has_lost_place(file):
                self._whole, self._tail, self._inode = _Cursor(self._reader), None, status.st_ino
            if status.st_size - (self._tail or self._whole).offset > _TAIL_BYTES:
                self._tail = _Cursor(self._reader, status.st_size - _TAIL_BYTES)
            is_current = self._tail is not None and self._tail.read(file, 2 * _TAIL_BYTES)
            self.is_whole = self._whole.read(file, _SLICE_BYTES if self._tail else 2 * _TAIL_BYTES)
            self.is_current = is_current or self.is_whole
        if self.is_whole:
            self._tail = None
        else:
            self.digest.opened = self._whole.digest.opened or self.digest.opened


class Folder:
    """`pattern` is a glob of whole paths, which may hold `{id}` or `{short_id}`."""

    def __init__(self, pattern: str, reader: Reader) -> None:
        self._pattern, self._reader = pattern, reader
        self._any = pattern.replace("{id}", "*").replace("{short_id}", "*")
        self._recent: dict[str, JsonLines] = {}

    def find(self, conversation: str) -> Transcript | None:
        if conversation.startswith("/"):
            return self._open(conversation) if os.path.isfile(conversation) else None
        pattern = self._pattern.replace("{id}", glob.escape(conversation))
        pattern = pattern.replace("{short_id}", glob.escape(conversation[:_SHORT_ID]))
        for _, path in _newest_first(pattern)[:_MOST_RECENT]:
            transcript = self._open(path)
            opened = transcript.digest.opened
            if "{id}" in self._pattern or opened is None or opened.id == conversation:
                transcript.id = conversation
                return transcript
        return None

    def holds(self, path: str) -> bool:
        return path.count("/") == self._any.count("/") and fnmatch.fnmatchcase(path, self._any)

    def recent(self, since: float) -> list[Transcript]:
        paths = [path for time, path in _newest_first(self._any) if time >= since][:_MOST_RECENT]
        self._recent = {path: self._open(path, self._recent.get(path)) for path in paths}
        return [each for each in self._recent.values() if each.id]

    def _open(self, path: str, known: JsonLines | None = None) -> JsonLines:
        transcript = known or JsonLines(path, self._reader, "")
        with suppress(OSError):
            transcript.advance()
        # A second Gemini deletes the first's unused file, which then goes on with no header.
        opened = transcript.digest.opened or Opened(path, "")
        transcript.id = "" if opened.is_subagent else opened.id
        return transcript


def _newest_first(pattern: str) -> list[tuple[float, str]]:
    found = []
    for path in filter(os.path.isfile, glob.iglob(pattern)):
        with suppress(OSError):
            found.append((os.path.getmtime(path), path))
    return sorted(found, reverse=True)
