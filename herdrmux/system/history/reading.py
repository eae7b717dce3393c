"""What the user and the model said in each conversation. Tools' input and output are left out."""

import glob
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO, NamedTuple

from herdrmux.agents.transcripts.entries import Entry, ModelMessage, Opened, UserMessage
from herdrmux.agents.transcripts.readers import READERS
from herdrmux.system.transcripts import opencode_database
from herdrmux.system.transcripts.json_lines import parsed

_TITLE_LENGTH = 200
_CHECKED_BYTES = 4096


class Shelf(NamedTuple):
    """Where one kind of agent keeps its conversations."""

    kind: str
    reader: str
    files: str  # the path of a database, or else a glob
    resumes_by_path: bool = False


class ShelvedConversation(NamedTuple):
    """One conversation on a shelf."""

    shelf: Shelf
    path: str
    part: str  # its id, if it is one of many in a database
    stamp: str  # changes when it does
    size: int  # roughly, in bytes
    directory: str = ""


@dataclass
class Progress:
    """What is known of a conversation, and how far it has been read."""

    id: str = ""
    directory: str = ""
    title: str = ""
    time: float = 0
    is_subagent: bool = False
    offset: int = 0
    checksum: int = 0  # of the bytes just before that


def sources_on(shelf: Shelf) -> list[ShelvedConversation]:
    """Raises OSError if a database is there but cannot be read."""
    if shelf.reader == "opencode":
        rows = opencode_database.listing(shelf.files) if os.path.exists(shelf.files) else []
        return [ShelvedConversation(shelf, shelf.files, *row) for row in rows]
    found = []
    for path in glob.iglob(shelf.files.replace("{id}", "*").replace("{short_id}", "*")):
        with suppress(OSError):
            status = os.stat(path)
            if S_ISREG(status.st_mode) and path.isprintable():
                stamp = f"{status.st_size} {status.st_mtime_ns}"
                found.append(ShelvedConversation(shelf, path, "", stamp, status.st_size))
    return found


def has_only_grown(source: ShelvedConversation, progress: Progress) -> bool:
    """Whether reading may go on where it stopped. Raises OSError."""
    if source.part or source.size <= progress.offset:
        return False
    with open(source.path, "rb") as file:
        return _checksum(file, progress.offset) == progress.checksum


def messages_of(source: ShelvedConversation, progress: Progress) -> Iterator[str]:
    """Those after `progress`, which it keeps up to date. Raises OSError."""
    entries: Iterable[Entry] = _appended(source, progress)
    if source.part:
        progress.id, progress.directory = source.part, source.directory
        entries = opencode_database.entries_of(source.path, source.part)
    last = ""
    for entry in entries:
        if isinstance(entry, Opened) and not progress.id:
            progress.id, progress.is_subagent = storable(entry.id), entry.is_subagent
            progress.directory = storable(_directory(source.path, entry.directory))
        elif isinstance(entry, UserMessage | ModelMessage) and entry.text not in ("", last):
            last, progress.time = entry.text, max(entry.time, progress.time)
            if isinstance(entry, UserMessage) and not progress.title:
                progress.title = " ".join(storable(last[:_TITLE_LENGTH]).split())
            yield storable(last)
        if progress.is_subagent:
            return
    if source.shelf.resumes_by_path:
        progress.id = source.path


def _appended(source: ShelvedConversation, progress: Progress) -> Iterator[Entry]:
    """A line that is half written is left for later."""
    read = READERS[source.shelf.reader]
    with open(source.path, "rb") as file:
        file.seek(progress.offset)
        for line in file:
            if line.endswith(b"\n"):
                progress.offset += len(line)
                yield from read(parsed(line))
        progress.checksum = _checksum(file, progress.offset)


def _checksum(file: BinaryIO, end: int) -> int:
    start = file.seek(max(end - _CHECKED_BYTES, 0))
    return zlib.crc32(file.read(end - start))


def _directory(path: str, recorded: str) -> str:
    """Gemini records only a hash, and names the directory in a file above its transcripts."""
    if recorded.startswith("/"):
        return recorded
    with suppress(OSError):
        return os.fsdecode(Path(path).parent.with_name(".project_root").read_bytes()).strip()
    return ""


def storable(text: str) -> str:
    """JSON may hold half of a surrogate pair, which SQLite refuses."""
    return text.encode(errors="replace").decode().replace("\0", " ")
