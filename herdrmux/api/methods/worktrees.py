"""Git worktrees, each open as a workspace."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypedDict

from herdrmux.api import describe, launching
from herdrmux.api.context import Api
from herdrmux.api.errors import not_found
from herdrmux.api.git import Git, Repository, Worktree, real_path
from herdrmux.api.lookup import find_workspace
from herdrmux.api.protocol.registry import method
from herdrmux.api.records import WorkspaceCreated, WorktreeInfo
from herdrmux.errors import CodedError, UserError
from herdrmux.model.herdr.workspaces import folder_name
from herdrmux.model.operations.closing import kill_session
from herdrmux.model.operations.notifying import setting
from herdrmux.model.operations.workspaces import focus_workspace, set_checkout
from herdrmux.model.session import Session
from herdrmux.model.world import World

FOLDER_OPTION = "@worktree-directory"
DEFAULT_FOLDER = "~/.herdrmux/worktrees"

_ADJECTIVES = ("amber", "brisk", "calm", "dusty", "eager", "frosty", "gentle", "hazy")
_NOUNS = ("brook", "cedar", "dune", "fjord", "grove", "heath", "isle", "marsh")
_in_progress: set[str] = set()  # by the checkout's path


class _Source:
    """The repository that a request is about."""

    def __init__(self, world: World, git: Git, repository: Repository) -> None:
        self.world, self.git, self.repository = world, git, repository

    @classmethod
    async def find(
        cls, api: Api, workspace_id: str | None, cwd: str | None, trusted: bool
    ) -> "_Source":
        world = api.world
        if workspace_id is not None and cwd is not None:
            raise CodedError("invalid_request", "give workspace_id or cwd, not both")
        if cwd is not None:
            directory = _absolute(world, cwd)
        elif checkout := (session := find_workspace(world, workspace_id)).workspace.checkout:
            directory = checkout.path
        else:
            directory = describe.directory_of(session.current.window.active)
        git = Git(api.services.jobs, directory, trusted)
        return cls(world, git, await git.repository())

    def workspace_of(self, worktree: Worktree) -> Session | None:
        """One that was opened for it, else a plain one that started at its top."""
        sessions = self.world.sessions.values()
        opened = (s for s in sessions if (c := s.workspace.checkout) and c.path == worktree.path)
        plain = (s for s in sessions if not s.workspace.checkout and s.directory == worktree.path)
        return next(opened, None) or next(plain, None)

    def info(self, worktree: Worktree) -> WorktreeInfo:
        session = self.workspace_of(worktree)
        return {
            "path": worktree.path,
            "label": _label(worktree),
            "branch": worktree.branch,
            "is_bare": "bare" in worktree.flags,
            "is_detached": "detached" in worktree.flags,
            "is_prunable": "prunable" in worktree.flags,
            "is_linked_worktree": worktree.is_linked,
            "open_workspace_id": session and session.workspace.id,
        }

    def at(self, path: str) -> Worktree | None:
        return next((each for each in self.repository.worktrees if each.path == path), None)

    async def open(self, api: Api, worktree: Worktree, label: str | None, focus: bool) -> Session:
        world, repository = self.world, self.repository
        if parent := self.workspace_of(main := repository.worktrees[0]):
            set_checkout(world, parent, repository.checkout(main))
        checkout = repository.checkout(worktree)
        if (session := self.workspace_of(worktree)) is None:
            label = _label(worktree) if label is None else label
            return await launching.open_workspace(api, worktree.path, label, focus, None, checkout)
        set_checkout(world, session, checkout)
        if focus:
            focus_workspace(world, session)
        return session


def _label(worktree: Worktree) -> str:
    return (worktree.is_linked and worktree.branch) or folder_name(worktree.path)


def _absolute(world: World, path: str) -> str:
    path = launching.expand_home(world, path)
    if not path.startswith("/") or re.search(r"[\0\n]", path):
        raise CodedError("invalid_request", f"{path[:200]!r} is not an absolute path on one line")
    return path


@contextmanager
def _working_on(path: str) -> Iterator[None]:
    if path in _in_progress:
        raise CodedError("worktree_operation_in_progress", f"{path} is being made or removed")
    _in_progress.add(path)
    try:
        yield
    finally:
        _in_progress.remove(path)


class WorktreeSourceInfo(TypedDict):
    repo_key: str
    repo_name: str
    repo_root: str
    source_checkout_path: str
    source_workspace_id: str | None


class WorktreeList(TypedDict):
    source: WorktreeSourceInfo
    worktrees: list[WorktreeInfo]


@method("worktree.list", "worktree_list", fails="worktree_list_failed")
async def list_worktrees(
    api: Api, *, workspace_id: str | None, cwd: str | None, trust_repository: bool = False
) -> WorktreeList:
    """A repository's checkouts, and which are open."""
    source = await _Source.find(api, workspace_id, cwd, trust_repository)
    checkout = source.repository.checkout(here := source.repository.here)
    return {
        "source": {
            "repo_key": checkout.git_folder,
            "repo_name": checkout.repository_name,
            "repo_root": checkout.repository,
            "source_checkout_path": checkout.path,
            "source_workspace_id": source.info(here)["open_workspace_id"],
        },
        "worktrees": list(map(source.info, source.repository.worktrees)),
    }


class WorktreeCreated(WorkspaceCreated):
    worktree: WorktreeInfo


@method("worktree.create", "worktree_created", fails="worktree_create_failed")
async def create(
    api: Api,
    *,
    workspace_id: str | None,
    cwd: str | None,
    branch: str | None,
    base: str | None,
    path: str | None,
    label: str | None,
    focus: bool = False,
    trust_repository: bool = False,
) -> WorktreeCreated:
    """Check a branch out, making it if need be, and open that as a workspace."""
    world, source = api.world, await _Source.find(api, workspace_id, cwd, trust_repository)
    git, branch = source.git, _made_up_branch() if branch is None else branch
    reference = f"refs/heads/{branch}"
    if branch.startswith("-") or not await git.succeeds("check-ref-format", reference):
        raise UserError(f"{branch[:200]!r} is not a valid name for a branch")
    if base is not None and base.startswith("-"):
        raise UserError(f"{base[:200]!r} is not a valid base")
    path = await real_path(_absolute(world, path or _default_path(source, branch)))
    with _working_on(path):
        if await git.succeeds("show-ref", "--verify", "--quiet", reference):
            await git.run("worktree", "add", "--quiet", path, branch)
        else:
            # Apart, so that a checkout that fails leaves no branch behind.
            await git.run("branch", "--quiet", branch, base or "HEAD")
            try:
                await git.run("worktree", "add", "--quiet", path, branch)
            except UserError:
                await git.succeeds("branch", "-D", branch)
                raise
        source.repository = await replace(git, directory=path).repository()
        worktree = source.repository.here
        session = await source.open(api, worktree, label, focus)
    created, info = describe.workspace_created(world, session), source.info(worktree)
    api.feed.announce("worktree_created", workspace=created["workspace"], worktree=info)
    return {**created, "worktree": info}


def _made_up_branch() -> str:
    adjective, noun = os.urandom(2)
    words = _ADJECTIVES[adjective % len(_ADJECTIVES)], _NOUNS[noun % len(_NOUNS)]
    return f"worktree/{'-'.join(words)}-{os.urandom(2).hex()}"


def _default_path(source: _Source, branch: str) -> str:
    repository = source.repository
    slug = re.sub(r"[\W_]+", "-", branch.lower()).strip("-") or "worktree"
    folder = setting(source.world, FOLDER_OPTION) or DEFAULT_FOLDER
    return os.path.join(folder, repository.checkout(repository.here).repository_name, slug)


class WorktreeOpened(WorktreeCreated):
    already_open: bool


@method("worktree.open", "worktree_opened", fails="worktree_open_failed")
async def open_worktree(
    api: Api,
    *,
    workspace_id: str | None,
    cwd: str | None,
    branch: str | None,
    path: str | None,
    label: str | None,
    focus: bool = False,
    trust_repository: bool = False,
) -> WorktreeOpened:
    """Open an existing checkout as a workspace, unless it is open already."""
    if (branch is None) == (path is None):
        raise CodedError("invalid_request", "give one of path and branch")
    world, source = api.world, await _Source.find(api, workspace_id, cwd, trust_repository)
    path = path and await real_path(_absolute(world, path))
    usable = [w for w in source.repository.worktrees if not w.flags & {"bare", "prunable"}]
    found = [each for each in usable if each.path == path or (branch and each.branch == branch)]
    if not found:
        raise not_found("worktree", branch or path or "")
    if len(found) > 1:
        raise CodedError(
            "ambiguous_worktree_branch", f"{branch} has several checkouts; give a path"
        )
    already_open = source.workspace_of(found[0]) is not None
    session = await source.open(api, found[0], label, focus)
    created, info = describe.workspace_created(world, session), source.info(found[0])
    api.feed.announce(
        "worktree_opened", workspace=created["workspace"], worktree=info, already_open=already_open
    )
    return {**created, "worktree": info, "already_open": already_open}


class WorktreeRemoved(TypedDict):
    workspace_id: str
    path: str
    forced: bool


@method("worktree.remove", "worktree_removed", fails="worktree_remove_failed")
async def remove(
    api: Api, *, workspace_id: str, force: bool = False, trust_repository: bool = False
) -> WorktreeRemoved:
    """Delete a workspace's checkout and close the workspace. The branch stays."""
    world, session = api.world, find_workspace(api.world, workspace_id)
    checkout = session.workspace.checkout
    if checkout is None or not checkout.is_linked:
        raise CodedError("not_linked_worktree", f"workspace {workspace_id} is no linked worktree")
    with _working_on(checkout.path):
        source = await _Source.find(api, None, checkout.repository, trust_repository)
        if (worktree := source.at(checkout.path)) is None:
            raise not_found("worktree", checkout.path)
        if not force and "prunable" not in worktree.flags:
            await _check_clean(replace(source.git, directory=checkout.path), worktree)
        await source.git.run("worktree", "remove", *["--force"] * force, checkout.path)
    if not session.closed:
        kill_session(world, session)
    own_id, info = session.workspace.id, source.info(worktree)
    api.feed.announce("worktree_removed", workspace_id=own_id, worktree=info, forced=force)
    return {"workspace_id": own_id, "path": checkout.path, "forced": force}


async def _check_clean(git: Git, worktree: Worktree) -> None:
    """Stricter than git, which overlooks what a user's settings hide, and commits on no branch."""
    everything = ("--untracked-files=normal", "--ignore-submodules=none")
    if await git.run("status", "--porcelain", *everything):
        lost = "uncommitted work"
    elif not worktree.branch and not await git.run("for-each-ref", "--count=1", "--contains=HEAD"):
        lost = "commits that are on no branch"
    else:
        return
    raise CodedError(
        "dirty_worktree_requires_force", f"{worktree.path} has {lost}; force removes it"
    )
