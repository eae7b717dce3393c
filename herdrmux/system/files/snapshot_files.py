"""The folder of one server's snapshots. A server writes only files that it began itself.

TIME-LIFE.open.json   the latest of a server that has not ended on purpose
TIME-LIFE.kept.json   one that was open and never loaded; nothing removes it
TIME-LIFE.json        an earlier one
"""

import calendar
import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from herdrmux.system.paths import make_private_folder, server_folder_path

PERIOD_SECONDS = 15 * 60
MOST_EARLIER = 48
OPEN, KEPT, EARLIER = ".open", ".kept", ""

_STAMP = "%Y%m%dT%H%M%SZ"
_NAME = re.compile(r"(([0-9]{8}T[0-9]{6}Z)-([0-9a-f]+))(\.open|\.kept|)\.json")


class SnapshotFile(NamedTuple):
    begun: float
    life: str  # tells apart the servers that have had this socket; an upgrade keeps it
    name: str
    state: str
    path: Path

    def mark(self, state: str) -> None:
        self.path.rename(self.path.with_name(f"{self.name}{state}.json"))


def snapshot_folder(socket_path: str) -> Path:
    return server_folder_path(socket_path) / "snapshots"


def entries(folder: Path) -> list[SnapshotFile]:
    """Newest first."""
    matches = filter(None, (_NAME.fullmatch(path.name) for path in folder.glob("*.json")))
    found = (
        SnapshotFile(_time_of(stamp), life, name, state, folder / match[0])
        for match in matches
        for name, stamp, life, state in [match.groups()]
    )
    return sorted(found, reverse=True)


def _time_of(stamp: str) -> float:
    """One with an impossible date counts as the oldest."""
    try:
        return calendar.timegm(time.strptime(stamp, _STAMP))
    except ValueError:
        return 0


def open_files(folder: Path, life: str) -> list[SnapshotFile]:
    return [entry for entry in entries(folder) if (entry.life, entry.state) == (life, OPEN)]


def save(folder: Path, life: str, data: bytes, head: bytes, now: float) -> None:
    """Whenever this is cut short, the files that were there are whole."""
    make_private_folder(folder)
    own = open_files(folder, life)
    if own and 0 <= now - own[0].begun < PERIOD_SECONDS:
        path = own.pop(0).path
    else:
        path = folder / f"{time.strftime(_STAMP, time.gmtime(now))}-{life}{OPEN}.json"
    _replace(path, data, folder / f"{life}.unfinished")
    _retire(folder, own, head)


def close(folder: Path, life: str, head: bytes) -> None:
    """The server's sessions were ended on purpose."""
    _retire(folder, open_files(folder, life), head)


def _replace(path: Path, data: bytes, scratch: Path) -> None:
    try:
        with open(os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
    directory = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)


def _retire(folder: Path, finished: list[SnapshotFile], head: bytes) -> None:
    """Only files that start with `head`, and so are of our version, are ever removed."""
    if not finished:
        return
    for entry in finished:
        entry.mark(EARLIER)
    earlier = [e for e in entries(folder) if e.state == EARLIER and _starts_with(e.path, head)]
    while len(earlier) > MOST_EARLIER:
        # Short-lived servers must not push out the hours before them.
        pairs = zip(earlier[1:], earlier, strict=False)
        crowded = [older for older, newer in pairs if newer.begun - older.begun < PERIOD_SECONDS]
        earlier.remove(spare := (crowded or earlier)[-1])
        spare.path.unlink()


def _starts_with(path: Path, head: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(head)) == head
    except OSError:
        return False
