"""Git worktrees, each open as a workspace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypedDict

from herdrmux.api import checkouts, describe, launching
from herdrmux.api.context import Api
from herdrmux.api.errors import not_found
from herdrmux.api.lookup import find_workspace
from herdrmux.api.protocol.registry import method
from herdrmux.api.records import WorkspaceCreated, WorktreeInfo
from herdrmux.errors import CodedError, UserError
from herdrmux.model.operations.workspaces import focus_workspace, set_checkout
from herdrmux.model.session import Session
from herdrmux.model.world import World
from herdrmux.system.git import Git, Repository, Worktree
from herdrmux.system.loop.background import off_loop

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
            directory = cwd
        elif checkout := (session := find_workspace(world, workspace_id)).workspace.checkout:
            directory = checkout.path
        else:
            directory = describe.directory_of(session.current.window.active)
        git = checkouts.git_in(world, directory).using(*["safe.directory=*"] * trusted)
        return cls(world, git, await off_loop(git.repository))

    def workspace_of(self, worktree: Worktree) -> Session | None:
        return checkouts.workspace_at(self.world, worktree.path)

    def info(self, worktree: Worktree) -> WorktreeInfo:
        return checkouts.worktree_info(self.world, worktree)

    def matching(self, path: str | None, branch: str | None) -> Worktree:
        if (branch is None) == (path is None):
            raise CodedError("invalid_request", "give one of path and branch")
        checked_out = [each for each in self.repository.worktrees if "bare" not in each.flags]
        found = [w for w in checked_out if w.path == path or (branch and w.branch == branch)]
        found = [each for each in found if "prunable" not in each.flags] or found
        if not found:
            raise not_found("worktree", branch or path or "")
        if len(found) > 1:
            message = f"{branch} has several checkouts; give a path"
            raise CodedError("ambiguous_worktree_branch", message)
        return found[0]

    async def open(self, api: Api, worktree: Worktree, label: str | None, focus: bool) -> Session:
        world, repository = self.world, self.repository
        if parent := self.workspace_of(main := repository.main):
            set_checkout(world, parent, repository.checkout(main))
        checkout = repository.checkout(worktree)
        if (session := self.workspace_of(worktree)) is None:
            label = checkouts.label_of(worktree) if label is None else label
            return await launching.open_workspace(api, worktree.path, label, focus, None, checkout)
        set_checkout(world, session, checkout)
        if focus:
            focus_workspace(world, session)
        return session


async def _real_path(world: World, path: str) -> str:
    whole = checkouts.absolute_path(world, path)
    return await off_loop(lambda: os.path.realpath(whole))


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
    start = await off_loop(lambda: _starting_point(git, branch, base))
    folder = checkouts.worktrees_folder(world)
    if path:
        place = await _real_path(world, path)
    else:
        place = await off_loop(lambda: checkouts.claim_path(folder, source.repository, branch))

    def add() -> Repository:
        try:
            git.add_worktree(place, branch, *start)
        except UserError:
            if not path:
                with suppress(OSError):
                    os.rmdir(place)
            raise
        return git.repository()

    with _working_on(place):
        source.repository = await off_loop(add)
        worktree = source.matching(place, None)
        session = await source.open(api, worktree, label, focus)
    created, info = describe.workspace_created(world, session), source.info(worktree)
    api.feed.announce("worktree_created", workspace=created["workspace"], worktree=info)
    return {**created, "worktree": info}


def _made_up_branch() -> str:
    adjective, noun = os.urandom(2)
    words = _ADJECTIVES[adjective % len(_ADJECTIVES)], _NOUNS[noun % len(_NOUNS)]
    return f"worktree/{'-'.join(words)}-{os.urandom(2).hex()}"


def _starting_point(git: Git, branch: str, base: str | None) -> list[str]:
    """Nothing for a branch that exists. One that only a remote has is tracked, as by git."""
    git.check_branch_name(branch)
    if base is not None and base.startswith("-"):
        raise UserError(f"{base[:200]!r} is not a valid base")
    if git.has_branch(branch):
        return []
    remotes = [] if base else git.run("remote").splitlines()
    having = [each for each in remotes if git.commit_of(f"refs/remotes/{each}/{branch}")]
    preferred = git.attempt("config", "checkout.defaultRemote").output.strip()
    having = [preferred] if preferred in having else having
    if len(having) > 1:
        raise UserError(f"{' and '.join(having)} each have a branch {branch}; give one as the base")
    return ["--track", f"refs/remotes/{having[0]}/{branch}"] if having else [base or "HEAD"]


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
    world, source = api.world, await _Source.find(api, workspace_id, cwd, trust_repository)
    worktree = source.matching(path and await _real_path(world, path), branch)
    if "prunable" in worktree.flags:
        raise not_found("worktree", branch or path or "")
    already_open = source.workspace_of(worktree) is not None
    session = await source.open(api, worktree, label, focus)
    created, info = describe.workspace_created(world, session), source.info(worktree)
    api.feed.announce(
        "worktree_opened", workspace=created["workspace"], worktree=info, already_open=already_open
    )
    return {**created, "worktree": info, "already_open": already_open}


class WorktreeRemoved(TypedDict):
    workspace_id: str  # empty if none was open
    path: str
    forced: bool


@method("worktree.remove", "worktree_removed", fails="worktree_remove_failed")
async def remove(
    api: Api,
    *,
    workspace_id: str | None,
    cwd: str | None,
    branch: str | None,
    path: str | None,
    force: bool = False,
    trust_repository: bool = False,
) -> WorktreeRemoved:
    """Delete a checkout, named by workspace, branch or path, and close its workspace."""
    world, session = api.world, None
    if [workspace_id, branch, path].count(None) != 2:
        raise CodedError("invalid_request", "give one of workspace_id, branch and path")
    if workspace_id is not None:
        session = find_workspace(world, workspace_id)
        if (checkout := session.workspace.checkout) is None:
            raise _not_linked(f"workspace {workspace_id}")
        path, cwd = checkout.path, checkout.repository
    if path is not None:
        path = await _real_path(world, path)
        cwd = path if await off_loop(partial(os.path.isdir, path)) else cwd
    source = await _Source.find(api, None, cwd, trust_repository)
    if not (worktree := source.matching(path, branch)).is_linked:
        raise _not_linked(worktree.path)
    with _working_on(worktree.path):
        if not force and "prunable" not in worktree.flags:
            await off_loop(lambda: _check_clean(source.git.at(worktree.path), worktree))
        if not force:
            checkouts.check_no_agent_works(world, worktree.path)
        # Always forced: git refuses any worktree with a submodule, and we have looked inside.
        git = source.git.at(source.repository.main.path)
        await off_loop(lambda: git.run("worktree", "remove", "--force", worktree.path))
    if (session := session or source.workspace_of(worktree)) and not session.closed:
        checkouts.close_workspace(world, session, source.repository.checkout(worktree))
    own_id, info = session.workspace.id if session else "", source.info(worktree)
    api.feed.announce("worktree_removed", workspace_id=own_id, worktree=info, forced=force)
    return {"workspace_id": own_id, "path": worktree.path, "forced": force}


def _not_linked(what: str) -> CodedError:
    return CodedError("not_linked_worktree", f"{what} is no linked worktree")


def _check_clean(git: Git, worktree: Worktree) -> None:
    """Stricter than git, which overlooks what a user's settings hide, and commits on no branch."""
    if git.run("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"):
        lost = "uncommitted work"
    elif not worktree.branch and not git.run("for-each-ref", "--count=1", "--contains=HEAD"):
        lost = "commits that are on no branch"
    elif submodules := git.submodules_with_work():
        lost = f"work in the submodule {submodules[0]} that is nowhere else"
    else:
        return
    raise CodedError(
        "dirty_worktree_requires_force", f"{worktree.path} has {lost}; force removes it"
    )
