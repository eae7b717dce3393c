"""What is running in the foreground of a pty."""

import os
from typing import NamedTuple

import psutil

_MOST_DESCENDANTS = 64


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


def describe(pid: int) -> ProcessInfo | None:
    try:
        process = psutil.Process(pid)
        return ProcessInfo(pid, process.name(), process.cmdline())
    except psutil.Error:
        return None


def working_directory(pid: int) -> str | None:
    try:
        return psutil.Process(pid).cwd() or None
    except psutil.Error:
        return None


def group_members(group: int) -> list[ProcessInfo]:
    """The leader, then its descendants in the same group."""
    members: list[ProcessInfo] = []
    waiting = [group]
    while waiting and len(members) < _MOST_DESCENDANTS:
        pid = waiting.pop(0)
        try:
            if os.getpgid(pid) == group and (info := describe(pid)):
                members.append(info)
                waiting += _children(pid)
        except (OSError, psutil.Error):
            continue
    return members


def _children(pid: int) -> list[int]:
    # psutil reads every process to find children; Linux can list them directly.
    try:
        with open(f"/proc/{pid}/task/{pid}/children") as listing:
            return list(map(int, listing.read().split()))
    except FileNotFoundError:
        return [child.pid for child in psutil.Process(pid).children()]
