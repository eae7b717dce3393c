"""Where worktrees are made, and the workspaces that are open for them."""

import hashlib
import os
import re
from pathlib import Path

from herdrmux.api import describe, launching
from herdrmux.api.records import WorktreeInfo
from herdrmux.errors import CodedError
from herdrmux.model.herdr.ids import Checkout
from herdrmux.model.herdr.workspaces import folder_name
from herdrmux.model.operations.clients import attach_client
from herdrmux.model.operations.closing import kill_session
from herdrmux.model.operations.notifying import setting
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.targets.target import best_session
from herdrmux.model.world import World
from herdrmux.system.git import Git, Repository, Worktree, is_within, private_folder

FOLDER_OPTION = "@worktree-directory"
DEFAULT_FOLDER = "~/.herdrmux/worktrees"
_LONGEST_SLUG = 60


def git_in(world: World, directory: str) -> Git:
    return Git(absolute_path(world, directory), world.environment.exported())


def absolute_path(world: World, path: str) -> str:
    path = launching.expand_home(world, path)
    if not path.startswith("/") or re.search(r"[\0\n]", path):
        raise CodedError("invalid_request", f"{path[:200]!r} is not an absolute path on one line")
    return path


def worktrees_folder(world: World) -> str:
    return absolute_path(world, setting(world, FOLDER_OPTION) or DEFAULT_FOLDER)


def claim_path(folder: str, repository: Repository, branch: str) -> str:
    """Make an empty FOLDER/REPOSITORY/BRANCH. A name that another has gets a suffix. It blocks."""
    name = repository.checkout(repository.main).repository_name
    parent = os.path.realpath(os.path.join(folder, name))
    owners = (private_folder(each.parent) for each in Path(parent).glob("*/.git") if each.is_file())
    has_own = any(is_within(each.path, parent) for each in repository.worktrees)
    if not has_own and any(not is_within(str(each), repository.git_folder) for each in owners):
        parent += "-" + hashlib.sha256(os.fsencode(repository.git_folder)).hexdigest()[:6]
    slug = re.sub(r"[\W_]+", "-", branch.lower())[:_LONGEST_SLUG].strip("-") or "worktree"
    path, number = os.path.join(parent, slug), 1
    try:
        os.makedirs(parent, exist_ok=True)
        while repository.at(path) or not _made(path):
            number += 1
            path = os.path.join(parent, f"{slug}-{number}")
    except OSError as error:
        raise CodedError("worktree_create_failed", f"{parent}: {error.strerror}") from None
    return path


def _made(path: str) -> bool:
    try:
        os.mkdir(path)
    except FileExistsError:
        return False
    return True


def workspace_at(world: World, path: str) -> Session | None:
    """One that was opened for that checkout, else a plain one that started at its top."""
    sessions = world.sessions.values()
    opened = (s for s in sessions if (c := s.workspace.checkout) and c.path == path)
    plain = (s for s in sessions if not s.workspace.checkout and s.directory == path)
    return next(opened, None) or next(plain, None)


def label_of(worktree: Worktree) -> str:
    return (worktree.is_linked and worktree.branch) or folder_name(worktree.path)


def worktree_info(world: World, worktree: Worktree) -> WorktreeInfo:
    session = workspace_at(world, worktree.path)
    return {
        "path": worktree.path,
        "label": label_of(worktree),
        "branch": worktree.branch,
        "is_bare": "bare" in worktree.flags,
        "is_detached": "detached" in worktree.flags,
        "is_prunable": "prunable" in worktree.flags,
        "is_linked_worktree": worktree.is_linked,
        "open_workspace_id": session and session.workspace.id,
    }


def check_no_agent_works(world: World, path: str) -> None:
    """Neither in the checkout's workspace, nor in its files from another.

    A turn that was not seen to end counts, as when the agent is suspended or cannot be read.
    """
    session = workspace_at(world, path)

    def is_there(pane: Pane) -> bool:
        in_workspace = any(link.session is session for link in pane.window.links)
        return in_workspace or is_within(describe.directory_of(pane), path)

    for pane in world.panes.values():
        agent = pane.agent
        if agent and (agent.state.is_busy or pane.tracking.turn.is_open) and is_there(pane):
            who = f"{agent.name or agent.kind} in {pane.herdr_id}"
            doing = f"is {agent.state}" if agent.state.is_busy else "was not seen to end its turn"
            raise CodedError("agent_working", f"agent {who} {doing}; wait for it, or use --force")


def close_workspace(world: World, session: Session, checkout: Checkout) -> None:
    """Its clients go to the repository's own workspace, or else to any other."""
    others = [each for each in world.sessions.values() if each is not session and each.links]
    parent = workspace_at(world, checkout.repository)
    if successor := parent if parent in others else best_session(world, others):
        for client in world.attached(session):
            attach_client(world, client, successor)
    kill_session(world, session)
