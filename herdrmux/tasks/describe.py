"""A task as the API gives it."""

from typing import TypedDict

from herdrmux.api.checkouts import workspace_at
from herdrmux.model.world import World
from herdrmux.tasks import agents
from herdrmux.tasks.work.forecast import Outlook
from herdrmux.tasks.work.landing import unsettled
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.workspaces import setup_pane
from herdrmux.wire.tasks import bytes_spelled

TaskConflict = TypedDict("TaskConflict", {"with": str, "files": list[str], "is_base": bool})


class TaskCheck(TypedDict):
    passed: bool
    is_stale: bool  # the files have changed since


class TaskInfo(TypedDict):
    name: str
    branch: str
    base: str
    path: str
    repository: str
    state: str  # its agent's, or else setup, failed, merged, missing, no_agent or closed
    outcome: str | None  # of its agent's last turn
    problem: str | None
    agent: str | None
    pane_id: str | None
    workspace_id: str | None
    port: int
    files: int
    added: int
    removed: int
    ahead: int
    behind: int
    uncommitted: bool
    check: TaskCheck | None
    conflicts: list[TaskConflict]
    rivals: list[str]
    comments: int


def task_info(world: World, project: Project, outlook: Outlook) -> TaskInfo:
    task, snapshot, standing = outlook.task, outlook.snapshot, outlook.standing
    session = workspace_at(world, task.path)
    pane = agents.agent_pane(session)
    agent = pane.agent if pane else None
    if outlook.is_merged and not (agent and agent.state.is_busy):
        state = "merged"
    elif project.worktree(task) is None:
        state = "missing"
    elif agent:
        state = agent.state
    elif task.problem or session is None:
        state = "failed" if task.problem else "closed"
    else:
        state = "setup" if setup_pane(session) else "no_agent"
    check: TaskCheck | None = None
    if task.check is not None:
        check = {"passed": not task.check.status, "is_stale": task.check.tree != snapshot.tree}
    return {
        "name": task.name,
        "branch": task.branch,
        "base": task.base,
        "path": task.path,
        "repository": project.repository.main.path,
        "state": str(state),
        "outcome": agent.ending.outcome.value if agent and agent.ending else None,
        "problem": task.problem
        or (task.landing and unsettled(task.landing))
        or outlook.problem
        or None,
        "agent": agent.kind if agent else task.agent or None,
        "pane_id": pane.herdr_id if pane else None,
        "workspace_id": session.workspace.id if session else None,
        "port": task.port,
        "files": len(standing.files),
        "added": outlook.added,
        "removed": outlook.removed,
        "ahead": max(standing.ahead - (not snapshot.is_clean), 0),
        "behind": standing.behind,
        "uncommitted": not snapshot.is_clean,
        "check": check,
        "conflicts": [
            {"with": other, "files": list(map(bytes_spelled, files)), "is_base": is_base}
            for other, files, is_base in outlook.conflicts
        ],
        "rivals": project.rivals(task),
        "comments": len(task.comments),
    }
