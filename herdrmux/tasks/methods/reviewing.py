"""Looking at tasks, and commenting on them."""

import os
from dataclasses import replace
from typing import Any, TypedDict

from herdrmux.api.checkouts import workspace_at
from herdrmux.api.context import Api
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32
from herdrmux.errors import CodedError
from herdrmux.system.loop.background import off_loop
from herdrmux.tasks import agents, prompts
from herdrmux.tasks.board import TaskBoard
from herdrmux.tasks.describe import TaskInfo, task_info
from herdrmux.tasks.projects import find_task, holding, open_project
from herdrmux.tasks.records import Comment, Task
from herdrmux.tasks.work import changes
from herdrmux.tasks.work.dropping import dropped_tasks
from herdrmux.tasks.work.forecast import Outlook, fork_point
from herdrmux.tasks.work.project import Project
from herdrmux.wire.tasks import bytes_spelled


class DroppedTaskInfo(TypedDict):
    name: str
    ref: str
    expires: float


class TaskList(TypedDict):
    tasks: list[TaskInfo]
    merge_order: list[str]
    dropped: list[DroppedTaskInfo]
    note: str | None  # why there is no forecast


@method("task.list", "task_list", fails="task_list_failed", own=True)
async def list_tasks(api: Api, board: TaskBoard, *, cwd: str | None) -> TaskList:
    """A repository's tasks, the conflicts that they would meet, and an order to merge them in."""
    project = await open_project(api.world, cwd)
    forecast, dropped = await board.look(project), await off_loop(dropped_tasks, project)
    return {
        "tasks": [task_info(api.world, project, each) for each in forecast.outlooks.values()],
        "merge_order": forecast.order,
        "dropped": [{"name": d.task.name, "ref": d.ref, "expires": d.expires} for d in dropped],
        "note": forecast.note or None,
    }


class TaskNames(TypedDict):
    tasks: list[str]
    dropped: list[str]


@method("task.names", "task_names", own=True)
async def names(api: Api, *, cwd: str | None) -> TaskNames:
    """The names of a repository's tasks. Unlike `task.list`, it reads none of their files."""
    project = await open_project(api.world, cwd)
    dropped = await off_loop(dropped_tasks, project)
    return {"tasks": [t.name for t in project.tasks], "dropped": [d.task.name for d in dropped]}


class CommentInfo(TypedDict):
    id: str
    path: str
    line: int
    last_line: int
    is_old: bool
    quote: str
    text: str
    is_queued: bool  # sent, but held until the agent is free


class TaskDiff(TypedDict):
    task: TaskInfo
    files: list[changes.FileChange]
    patch: str | None
    patch_base64: str | None
    comments: list[CommentInfo]
    note: str | None


@method("task.diff", "task_diff", fails="task_diff_failed", own=True)
async def diff(
    api: Api,
    board: TaskBoard,
    *,
    name: str | None,
    cwd: str | None,
    last_turn: bool = False,
    by_file: bool = False,
    exact: bool = False,
) -> TaskDiff:
    """All that differs from the base, as one patch; or `by_file`, with huge files left out.

    With `exact`, the patch is given in base64, byte for byte.
    """
    project, task = await find_task(api.world, cwd, name)
    forecast = await board.look(project, [task.name])
    git, outlook = project.git, forecast.of(task.name)
    ends = await off_loop(_diff_start, project, outlook, last_turn), outlook.snapshot.commit
    listing = changes.files_with_hunks if by_file else changes.changed_files
    return {
        "task": task_info(api.world, project, outlook),
        "files": list(map(_with_readable_names, await off_loop(listing, git, *ends))),
        "patch": None if by_file or exact else await off_loop(changes.readable_patch, git, *ends),
        "patch_base64": await off_loop(changes.exact_patch, git, *ends) if exact else None,
        "comments": _comment_list(api, task),
        "note": forecast.note or None,
    }


def _with_readable_names(file: changes.FileChange) -> changes.FileChange:
    old_path = file["old_path"] and bytes_spelled(file["old_path"])
    return {**file, "path": bytes_spelled(file["path"]), "old_path": old_path}


def _diff_start(project: Project, outlook: Outlook, last_turn: bool) -> str:
    task = outlook.task
    if not outlook.snapshot.tree:
        raise CodedError("task_diff_failed", f"{task.name}: {outlook.problem}")
    if not last_turn:
        return fork_point(project.git, task, outlook.standing.base, outlook.snapshot.commit)
    if not task.turn_start or not project.git.succeeds("cat-file", "-e", task.turn_start):
        raise CodedError("no_last_turn", f"no turn of {task.name}'s agent is on record")
    return task.turn_start


def _comment_list(api: Api, task: Task) -> list[CommentInfo]:
    held = agents.held_prompts(workspace_at(api.world, task.path))
    return [
        {
            "id": each.id,
            "path": each.path,
            "line": each.line,
            "last_line": each.last_line,
            "is_old": each.is_old,
            "quote": each.quote,
            "text": each.text,
            "is_queued": each.prompt_id in held,
        }
        for each in task.comments
    ]


@method("task.comment", "task_comments", "comments", own=True)
async def comment(
    api: Api,
    *,
    name: str | None,
    cwd: str | None,
    path: str,
    text: str,
    id: str | None,
    line: UInt32 = 0,
    last_line: UInt32 = 0,
    is_old: bool = False,
    quote: str = "",
) -> list[CommentInfo]:
    """Keep a comment until it is sent. It replaces one of the same `id`; no text deletes that."""
    project, task = await find_task(api.world, cwd, name)
    new = Comment(id or os.urandom(8).hex(), path, line, max(line, last_line), is_old, quote, text)

    def put(now: Task) -> dict[str, Any]:
        others = [each for each in now.comments if each.id != new.id]
        return {"comments": others + [new] * bool(text.strip())}

    return _comment_list(api, await off_loop(project.store.change, task, put))


class CommentsSent(TypedDict):
    count: int
    queued: bool
    comments: list[CommentInfo]  # those that are left


@method("task.send_comments", "task_comments_sent", own=True)
async def send_comments(api: Api, *, name: str | None, cwd: str | None) -> CommentsSent:
    """Give the agent all comments as one prompt. They are kept until it has been typed."""
    async with holding(api.world, cwd, name) as (project, task):
        session = workspace_at(api.world, task.path)
        held, pane = agents.held_prompts(session), agents.required_agent(session, task)
        if not (due := [each for each in task.comments if each.prompt_id not in held]):
            raise CodedError("no_comments", f"{task.name} has no unsent comment")
        prompt_id = agents.new_prompt_id()

        def mark(now: Task) -> dict[str, Any]:
            marked = (replace(c, prompt_id=prompt_id) if c in due else c for c in now.comments)
            return {"comments": list(marked)}

        task = await off_loop(project.store.change, task, mark)
        is_queued = await agents.tell(api, pane, prompts.for_comments(due), prompt_id)
    left = [each for each in task.comments if is_queued or each.prompt_id != prompt_id]
    comments = _comment_list(api, replace(task, comments=left))
    return {"count": len(due), "queued": is_queued, "comments": comments}
