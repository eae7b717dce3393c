"""Tasks as the inbox and the sidebar are told of them."""

from herdrmux.model.operations.inbox import place_of
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target
from herdrmux.tasks import agents
from herdrmux.tasks.board import TaskBoard
from herdrmux.tasks.workspaces import setup_pane
from herdrmux.wire.roster import SETUP, UNATTENDED, AgentEntry, TaskEntry
from herdrmux.wire.tasks import describe_conflict

_TO_REVIEW = "It has changes to review, and no agent."


def task_entry(board: TaskBoard, session: Session) -> TaskEntry | None:
    label, checkout = session.workspace.task, session.workspace.checkout
    if label is None or checkout is None:
        return None
    entry = TaskEntry(session.id, label.name, checkout.repository_name)
    if (outlook := board.outlook_of(session)) is None:
        return entry
    conflicts = "\n".join(describe_conflict(c.other, c.files) for c in outlook.conflicts)
    return entry._replace(added=outlook.added, removed=outlook.removed, conflicts=conflicts)


def stand_in_entry(board: TaskBoard, session: Session) -> AgentEntry | None:
    """For a task with no agent: it is being set up, has failed to start, or has work to review."""
    label, panes = session.workspace.task, agents.panes_in(session)
    if label is None or not panes or any(pane.listed_agent for pane in panes):
        return None
    outlook, setup = board.outlook_of(session), setup_pane(session)
    problem = outlook.task.problem if outlook else ""
    has_work = outlook and outlook.standing.files and not outlook.is_merged
    if not problem and setup is None and not has_work:
        return None
    pane = setup or session.current.window.active
    place = place_of(Target.of_link(pane.window.links[0], pane))
    since = pane.exit.time if pane.exit else session.created
    entry = AgentEntry(pane.id, session.id, place, SETUP, label.name, "working", since)
    if problem and (setup is None or setup.exit):
        return entry._replace(state="done", condition="failed", summary=problem)
    return entry if setup else entry._replace(kind=UNATTENDED, state="idle", summary=_TO_REVIEW)
