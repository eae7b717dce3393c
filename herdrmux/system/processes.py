"""What is running in the foreground of a pty."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import psutil

_MOST_DESCENDANTS = 64
# Linux counts a process's start from a boot time in whole seconds.
_BOOT_TIME_ERROR = 1.0


def unreadable() -> tuple[type[Exception], ...]:
    """On macOS psutil lets the last two through, for a process that is starting or ending."""
    return psutil.Error, OSError, SystemError


class ProcessInfo(NamedTuple):
    pid: int
    name: str
    argv: list[str]


def foreground_group(master: int) -> int | None:
    try:
        group = os.tcgetpgrp(master)
    except OSError:
        return None
    return group if group > 0 else None


def foreground_group_of(pid: int) -> int | None:
    """On the terminal of a process that is not ours."""
    with suppress(OSError, ValueError, IndexError):
        if sys.platform == "linux":
            with open(f"/proc/{pid}/stat", "rb", buffering=0) as status:
                group = int(status.read().rpartition(b")")[2].split()[5])
        else:
            with os.popen(f"ps -o tpgid= -p {pid}") as listing:
                group = int(listing.read())
        return group if group > 0 else None
    return None


def group_exists(group: int) -> bool:
    try:
        os.killpg(group, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def has_ended(pid: int) -> bool:
    """False if that is not known."""
    try:
        os.kill(pid, 0)
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except unreadable() as error:
        return isinstance(error, ProcessLookupError | psutil.NoSuchProcess)


def describe(pid: int) -> ProcessInfo | None:
    try:
        process = psutil.Process(pid)
        return ProcessInfo(pid, process.name(), process.cmdline())
    except unreadable():
        return None


def working_directory(pid: int) -> str | None:
    try:
        return psutil.Process(pid).cwd() or None
    except unreadable():
        return None


def environment(pid: int) -> dict[str, str]:
    try:
        return psutil.Process(pid).environ()
    except unreadable():
        return {}


def environment_value(pid: int, name: str) -> str:
    return environment(pid).get(name, "")


def executable(pid: int) -> str:
    try:
        return psutil.Process(pid).exe()
    except unreadable():
        return ""


def resolve_path(pid: int, path: str) -> str:
    """As that process sees it, with links followed."""
    start = "/" if path.startswith("/") else working_directory(pid) or "/"
    return os.path.realpath(os.path.join(start, path))


def is_stopped(pid: int) -> bool:
    with suppress(*unreadable()):
        return psutil.Process(pid).status() == psutil.STATUS_STOPPED
    return False


def parent_of(pid: int) -> int | None:
    with suppress(*unreadable()):
        return psutil.Process(pid).ppid()
    return None


def descends_from(pid: int, ancestor: int) -> bool:
    with suppress(*unreadable()):
        while pid > 1:
            if (pid := psutil.Process(pid).ppid()) == ancestor:
                return True
    return False


def lineage(pid: int) -> Iterator[tuple[int, ProcessInfo]]:
    """The process and its ancestors, nearest first, each after its process group."""
    with suppress(*unreadable()):
        while pid > 1 and (info := describe(pid)):
            yield os.getpgid(pid), info
            pid = psutil.Process(pid).ppid()


def group_members(group: int, shell: int) -> list[ProcessInfo]:
    """The leader, the rest of its pipeline, then their descendants in the same group."""
    members: dict[int, ProcessInfo] = {}
    is_listed = os.path.exists("/proc/thread-self/children")
    children = _listed_children if is_listed else _children_within(group).__getitem__
    waiting = [group, *(children(shell) if group != shell else ())]
    while waiting and len(members) < _MOST_DESCENDANTS:
        pid = waiting.pop(0)
        with suppress(OSError):
            if pid not in members and os.getpgid(pid) == group and (info := describe(pid)):
                members[pid] = info
                waiting += children(pid)
    return list(members.values())


def has_child_since(pid: int, time: float) -> bool:
    """Or any later descendant. True if that cannot be told."""
    with suppress(*unreadable()):
        descendants = psutil.Process(pid).children(recursive=True)
        living = (each for each in descendants if each.status() != psutil.STATUS_ZOMBIE)
        return any(each.create_time() >= time - _BOOT_TIME_ERROR for each in living)
    return True


def is_computing(pid: int) -> bool:
    """Whether a process of its group has the processor, or waits for it."""
    with suppress(OSError, *unreadable()):
        members = group_members(os.getpgid(pid), pid)
        return any(psutil.Process(each.pid).status() == psutil.STATUS_RUNNING for each in members)
    return False


def signal_with_children(pid: int, number: int) -> None:
    """Those in its own group: a launcher's real program, but no daemon that others share."""
    with suppress(OSError):
        members = [each.pid for each in group_members(os.getpgid(pid), pid)]
        for target in {pid, *(each for each in members if descends_from(each, pid))}:
            with suppress(OSError):
                os.kill(target, number)


def _children_within(group: int) -> defaultdict[int | None, list[int]]:
    """By parent. Asking for a process's group is far cheaper than psutil's reading of it."""
    children = defaultdict(list)
    with suppress(*unreadable()):
        for pid in psutil.pids():
            with suppress(OSError):
                if pid and os.getpgid(pid) == group:
                    children[parent_of(pid)].append(pid)
    return children


def _listed_children(pid: int) -> list[int]:
    found: list[int] = []
    with suppress(*unreadable()):
        for thread in os.listdir(f"/proc/{pid}/task")[:_MOST_DESCENDANTS]:
            with open(f"/proc/{pid}/task/{thread}/children", "rb", buffering=0) as listing:
                found += map(int, listing.read().split())
    return found
