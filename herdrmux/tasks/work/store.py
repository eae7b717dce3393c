"""A repository's tasks, one file each in its git folder, so that every server finds them."""

import fcntl
import json
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from herdrmux.errors import CodedError
from herdrmux.system.paths import replace_file
from herdrmux.tasks.records import Task
from herdrmux.wire.records import Codec

_CODEC = Codec()
_LOCK_STEP_SECONDS = 0.05
_changing = threading.RLock()

log = logging.getLogger(__name__)


def encode(task: Task) -> Any:
    return _CODEC.save(task)


def decode(data: Any) -> Task:
    task: Task = _CODEC.load(Task, data)
    return task


class TaskStore:
    def __init__(self, git_folder: str) -> None:
        self.folder = Path(git_folder, "herdrmux", "tasks")

    def path(self, name: str, suffix: str = "json") -> Path:
        return self.folder / f"{quote(name, safe='')}.{suffix}"

    def all(self) -> list[Task]:
        tasks = filter(None, map(self._read, self.folder.glob("*.json")))
        return sorted(tasks, key=lambda task: task.created)

    def get(self, name: str) -> Task | None:
        return self._read(self.path(name))

    def _read(self, path: Path) -> Task | None:
        try:
            return decode(json.loads(path.read_bytes()))
        except FileNotFoundError:
            return None
        except (OSError, ValueError, TypeError) as error:
            log.warning("%s is left out: %s", path, error)
            return None

    def save(self, task: Task) -> Task:
        with _changing:
            replace_file(self.path(task.name), json.dumps(encode(task)).encode())
        return task

    def change(self, task: Task, changes: Callable[[Task], dict[str, Any]]) -> Task:
        """Starting from what is stored now, since others change it too."""
        with _changing:
            now = self.get(task.name)
            if now is None or now.created != task.created:
                raise CodedError("task_not_found", f"task {task.name} has gone")
            return self.save(replace(now, **changes(now)))

    def update(self, task: Task, **changes: Any) -> Task:
        return self.change(task, lambda _: changes)

    def forget(self, task: Task) -> None:
        with _changing:
            for suffix in ("log", "json"):
                self.path(task.name, suffix).unlink(missing_ok=True)

    def lock(self, name: str, patience: float = 1.0) -> IO[bytes]:
        """Held until the file is closed, or its process dies."""
        self.folder.mkdir(parents=True, exist_ok=True)
        file, deadline = self.path(name, "lock").open("ab"), time.monotonic() + patience
        while True:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return file
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    file.close()
                    message = f"another command is at work on task {name}"
                    raise CodedError("task_busy", message) from None
                time.sleep(_LOCK_STEP_SECONDS)
