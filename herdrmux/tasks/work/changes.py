"""What differs between two trees, file by file."""

import base64
import os
import re
from itertools import groupby
from typing import Literal, TypedDict

from herdrmux.system.git import Git
from herdrmux.wire.tasks import bytes_spelled

# Past either limit a file is summarised, and so are those that come after the total.
HUGE_FILE_BYTES = 1 << 20
HUGE_FILE_LINES = 5000
MOST_PATCH_BYTES = 16 << 20

_DIFF = ("diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color")
_KINDS = {"A": "added", "D": "deleted", "R": "renamed"}


class FileChange(TypedDict):
    path: str
    old_path: str | None
    change: str  # added, deleted, renamed or modified
    old_mode: str
    mode: str
    added: int
    removed: int
    omitted: Literal["binary", "huge"] | None
    size: int | None  # in bytes, of a file that is omitted
    hunks: str | None


def changed_files(git: Git, old: str, new: str) -> list[FileChange]:
    return [change for change, _ in _listed(git, old, new)]


def _listed(git: Git, old: str, new: str) -> list[tuple[FileChange, str]]:
    """Each with its blob."""
    fields = iter(_sparing(git).fields(*_DIFF, "--raw", "--numstat", "-z", old, new))
    files: list[tuple[FileChange, str]] = []
    counted = 0
    for field in fields:
        if field.startswith(":"):
            old_mode, mode, old_blob, blob, status = field[1:].split()
            old_path = next(fields) if status[0] == "R" else None
            change: FileChange = {
                "path": next(fields),
                "old_path": old_path,
                "change": _KINDS.get(status[0], "modified"),
                "old_mode": old_mode,
                "mode": mode,
                "added": 0,
                "removed": 0,
                "omitted": None,
                "size": None,
                "hunks": None,
            }
            files.append((change, old_blob if status == "D" else blob))
            continue
        (change, _), counted = files[counted], counted + 1
        added, removed, path = field.split("\t", 2)
        if not path:  # a rename, whose two names follow
            next(fields), next(fields)
        if added == "-":
            change["omitted"] = "binary"
        else:
            change["added"], change["removed"] = int(added), int(removed)
    return files


def _sparing(git: Git) -> Git:
    return git.using(f"core.bigFileThreshold={HUGE_FILE_BYTES}")


def _whole_patch(git: Git, old: str, new: str, *flags: str) -> str:
    patch = git.using("core.quotePath=false").run(*_DIFF, "--patch", *flags, old, new)
    return patch and patch + "\n"


def readable_patch(git: Git, old: str, new: str) -> str:
    return bytes_spelled(_whole_patch(git, old, new))


def exact_patch(git: Git, old: str, new: str) -> str:
    """In base64, as it need not be UTF-8. Whole object names let git apply a binary file too."""
    return base64.b64encode(os.fsencode(_whole_patch(git, old, new, "--full-index"))).decode()


def files_with_hunks(git: Git, old: str, new: str) -> list[FileChange]:
    listed, room = _listed(git, old, new), MOST_PATCH_BYTES
    sections = re.split(r"(?m)^(?=diff --git )", _sparing(git).run(*_DIFF, "--patch", old, new))
    # A file that has become a link has two sections under one heading.
    patches = groupby(sections[1:], lambda section: section.partition("\n")[0])
    for (change, _), (_, parts) in zip(listed, patches, strict=True):
        hunks = "".join(part[part.find("\n@@") + 1 :] for part in parts if "\n@@" in part)
        if change["added"] + change["removed"] > HUGE_FILE_LINES or len(hunks) > room:
            change["omitted"] = "huge"
        elif not change["omitted"]:
            change["hunks"], room = bytes_spelled(hunks), room - len(hunks)
    omitted = [(change, blob) for change, blob in listed if change["omitted"]]
    blobs = "".join(f"{blob}\n" for _, blob in omitted)
    sizes = git.run("cat-file", "--batch-check=%(objectsize)", stdin=blobs) if omitted else ""
    for (change, _), size in zip(omitted, sizes.splitlines(), strict=True):
        change["size"] = int(size)
        change["omitted"] = "huge" if int(size) > HUGE_FILE_BYTES else change["omitted"]
    return [change for change, _ in listed]
