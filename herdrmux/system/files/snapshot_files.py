"""The folder of one server's snapshots. A server writes only files that it began itself.

TIME-LIFE.open.json   the latest of a server that has not ended on purpose
TIME-LIFE.kept.json   one that was open and never loaded; nothing removes it
TIME-LIFE.json        an earlier one
TIME-LIFE.history/    the blocks of history that it names, compressed
"""

import os
import re
import shutil
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from herdrmux.late import LateModule
from herdrmux.system.paths import make_private_folder, server_folder_path

if TYPE_CHECKING:
    import calendar
else:
    calendar = LateModule("calendar")

PERIOD_SECONDS = 15 * 60
MOST_EARLIER = 48
OPEN, KEPT, EARLIER = ".open", ".kept", ""

_HISTORY = ".history"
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


def save(
    folder: Path,
    life: str,
    data: bytes,
    head: bytes,
    now: float,
    blocks: Mapping[str, bytes] | None = None,
) -> None:
    """Whenever this is cut short, the files that were there are whole."""
    make_private_folder(folder)
    own = open_files(folder, life)
    if own and 0 <= now - own[0].begun < PERIOD_SECONDS:
        path = own.pop(0).path
    else:
        path = folder / f"{time.strftime(_STAMP, time.gmtime(now))}-{life}{OPEN}.json"
    blocks, scratch, history = blocks or {}, folder / f"{life}.unfinished", _history_of(path)
    present = set(os.listdir(history)) if history.is_dir() else set()
    for name in blocks.keys() - present:
        history.mkdir(mode=0o700, exist_ok=True)
        if not any(_link(_history_of(entry.path) / name, history / name) for entry in own):
            _replace(history / name, zlib.compress(blocks[name], 1), scratch)
    if blocks.keys() - present:
        _sync(history)
    _replace(path, data, scratch)
    _sync(folder)
    for name in present - blocks.keys():
        (history / name).unlink()
    _retire(folder, own, head)


def read_block(snapshot: Path, name: str) -> bytes:
    """Raises OSError or ValueError."""
    if not name.isalnum():
        raise ValueError("not the name of a block")
    try:
        return zlib.decompress((_history_of(snapshot) / name).read_bytes())
    except zlib.error as error:
        raise ValueError(str(error)) from None


def _history_of(snapshot: Path) -> Path:
    return snapshot.with_name(snapshot.name.partition(".")[0] + _HISTORY)


def _link(source: Path, path: Path) -> bool:
    """Snapshots share a block, and it goes with the last of them."""
    with suppress(OSError):
        os.link(source, path)
        return True
    return False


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


def _sync(folder: Path) -> None:
    directory = os.open(folder, os.O_RDONLY)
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
        shutil.rmtree(_history_of(spare.path), ignore_errors=True)
    wanted = {_history_of(entry.path) for entry in entries(folder)}
    for history in set(folder.glob(f"*{_HISTORY}")) - wanted:
        if time.time() - history.stat().st_mtime > PERIOD_SECONDS:  # so no save of it is under way
            shutil.rmtree(history, ignore_errors=True)


def _starts_with(path: Path, head: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(head)) == head
    except OSError:
        return False
