"""Takes a task from its set-up to its first prompt, under whichever server is running by then."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from herdrmux.agents.state import AgentState
from herdrmux.api import launching
from herdrmux.api.typist.launches import command_for
from herdrmux.api.typist.service import Typist
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.commands.running.ports import PaneLauncher
from herdrmux.errors import CodedError, UserError
from herdrmux.late import LateModule
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.herdr.ids import TaskLabel
from herdrmux.model.herdr.workspaces import home_of_window
from herdrmux.model.operations.closing import kill_pane
from herdrmux.model.operations.notifying import notify
from herdrmux.model.operations.panes import is_running
from herdrmux.model.operations.windows import create_window
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.world import World
from herdrmux.system.loop.background import in_background, off_loop
from herdrmux.tasks import agents
from herdrmux.tasks.board import TaskBoard
from herdrmux.tasks.records import Stage, Task
from herdrmux.tasks.scripts import shell_words
from herdrmux.tasks.workspaces import SETUP, setup_pane

if TYPE_CHECKING:
    from herdrmux.tasks import projects
    from herdrmux.tasks.work import settings
    from herdrmux.tasks.work import store as stores
    from herdrmux.tasks.work.project import Project
    from herdrmux.tasks.work.store import TaskStore
else:
    projects = LateModule("herdrmux.tasks.projects")
    settings = LateModule("herdrmux.tasks.work.settings")
    stores = LateModule("herdrmux.tasks.work.store")

# A new pane's shell may take this long over its start-up files.
_SHELL_SECONDS, _RETRY_SECONDS = 15.0, 0.1
_START_MS = 120_000


class TaskLauncher:
    def __init__(
        self,
        world: World,
        board: TaskBoard,
        panes: PaneLauncher,
        typist: Typist,
        environment: Callable[[Mapping[str, str]], dict[str, str]],
    ) -> None:
        self._world, self._board, self._panes, self._typist = world, board, panes, typist
        self._environment = environment
        self._launches: dict[Session, asyncio.Future[str]] = {}
        world.events.subscribe(self._prompt_changed, EventName.PROMPT_CHANGED)

    def environment_of(self, project: Project, task: Task) -> dict[str, str]:
        label = TaskLabel(task.name, task.port)
        return self._environment(label.variables(project.repository.main.path))

    def take_up_work(self) -> None:
        for session in self._world.sessions.values():
            if session.workspace.task is not None:
                self.launch(session, is_resumed=True)

    def launch(self, session: Session, is_resumed: bool = False) -> asyncio.Future[str]:
        """What went wrong, or nothing once the agent has its prompt or waits for an answer."""
        if session not in self._launches:
            self._launches[session] = asyncio.get_running_loop().create_future()
            in_background(self._launch(session, is_resumed))
        return self._launches[session]

    def _report(self, session: Session, problem: str = "") -> None:
        if not (report := self._launches[session]).done():
            report.set_result(problem)

    async def _launch(self, session: Session, is_resumed: bool) -> None:
        label, checkout, problem = session.workspace.task, session.workspace.checkout, "it failed"
        try:
            assert label is not None and checkout is not None
            task = await off_loop(stores.TaskStore(checkout.git_folder).get, label.name)
            if task is not None and task.stage is not Stage.READY and not task.problem:
                project, task = await projects.find_task(
                    self._world, checkout.repository, label.name
                )
                task = await self._advance(session, project, task, is_resumed)
                self._board.look_soon(checkout.repository, task.name)
            problem = task.problem if task else ""
        except UserError as error:
            problem = str(error)
        finally:
            self._report(session, problem)
            del self._launches[session]

    async def _advance(self, session: Session, project: Project, task: Task, resumed: bool) -> Task:
        try:
            if task.stage is Stage.SETUP:
                await self._set_up(session, project, resumed)
                task = await off_loop(project.store.update, task, stage=Stage.LAUNCH)
            if task.agent or task.command or task.prompt:
                await self._start_agent(session, task, resumed)
        except UserError as error:
            if not session.closed:
                notify(self._world, f"Task {task.name} has not started", str(error))
            problem = "its workspace was closed" if session.closed else str(error)
            return await off_loop(project.store.update, task, problem=problem)
        return await off_loop(project.store.update, task, stage=Stage.READY)

    async def _set_up(self, session: Session, project: Project, is_resumed: bool) -> None:
        pane = setup_pane(session)
        if pane is None or not (is_resumed or is_running(pane)):
            steps = await off_loop(lambda: settings.read_settings(project).approved_steps(SETUP))
            old, words = pane, shell_words(steps, SETUP)
            pane = await self._new_tab(session, SETUP, *words) if steps else None
            if old is not None and not old.closed:
                kill_pane(self._world, old)
        if pane is None:
            return
        await self._until(lambda: pane.exit or pane.closed)
        if pane.exit is None:
            raise UserError("its set-up was stopped")
        if pane.exit.status != 0:
            how = f"status {pane.exit.status}" if pane.exit.status else "a signal"
            raise UserError(f"its set-up failed with {how}; see {pane.herdr_id}")
        if not pane.closed:
            kill_pane(self._world, pane)

    async def _new_tab(self, session: Session, name: str, *words: str) -> Pane:
        if session.closed:
            raise UserError("its workspace was closed")
        world, launch = self._world, plan_launch(session, session.directory, words)
        index, size = max(session.links) + 1, launching.window_size(world, session)
        pane = create_window(world, session, index, size, True, launch, name).window.active
        if words:
            pane.options.own |= {"remain-on-exit": "on", "remain-on-exit-format": ""}
        await self._panes.start(pane, session, {})
        return pane

    async def _start_agent(self, session: Session, task: Task, is_resumed: bool) -> None:
        if (pane := agents.agent_pane(session)) is None:
            if not task.agent and not task.command:
                raise UserError("it has no agent for its prompt")
            pane = await self._type_command(session, task)
            kind, _ = command_for(self._world, task.agent or None, task.command, [])
            if not task.prompt and self._world.manifests.find(kind) is None:
                return  # a program of the user's own, which may be no agent at all
        prompt_id = f"{agents.PROMPT_PREFIX}{task.created}"
        earlier = [each for each in pane.input.prompts if each.id == prompt_id and is_resumed]
        prompt = earlier[-1] if earlier else None
        if task.prompt and prompt is None:
            prompt = agents.queue(self._typist, pane, task.prompt, prompt_id)

        def is_asking() -> bool:
            return pane.agent is not None and pane.agent.state is AgentState.BLOCKED

        async def report_a_dialog() -> None:
            await self._until(is_asking)
            self._report(session)

        reporter = asyncio.create_task(report_a_dialog())
        try:
            if prompt is None:
                await self._typist.ready(pane)
                return
            with self._typist.awaited(prompt):
                await self._typist.ready(pane)
                await self._typist.delivered(pane, prompt)
        finally:
            reporter.cancel()

    async def _type_command(self, session: Session, task: Task) -> Pane:
        """At the workspace's first shell if nobody has used it, else in a tab of its own."""
        world, loop = self._world, asyncio.get_running_loop()
        await reload_manifests(world)
        first = agents.panes_in(session)[:1]
        is_free = first and is_running(first[0]) and not first[0].last_input
        pane = first[0] if is_free else await self._new_tab(session, task.name)
        argv, args = ([], task.command) if task.agent else (task.command, [])
        deadline = loop.time() + _SHELL_SECONDS
        while True:
            try:
                name = agents.free_name(world, task)
                self._typist.start(pane, name, argv, task.agent or None, args, _START_MS)
                return pane
            except CodedError as error:
                if error.code != "agent_pane_busy" or loop.time() > deadline:
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    async def _until(self, condition: Callable[[], object]) -> None:
        changed = asyncio.Event()

        def wake(event: Event) -> None:
            changed.set()

        names = EventName.PANE_DIED, EventName.PANE_CLOSED, EventName.AGENT_CHANGED
        self._world.events.subscribe(wake, *names)
        try:
            while not condition():
                await changed.wait()
                changed.clear()
        finally:
            self._world.events.unsubscribe(wake)

    def _prompt_changed(self, event: Event) -> None:
        """Comments are let go once their prompt has been typed."""
        pane = event.pane
        if pane is None or not pane.window.links:
            return
        workspace = home_of_window(pane.window).workspace
        ours = (each for each in pane.input.prompts if each.id.startswith(agents.PROMPT_PREFIX))
        sent = {each.id for each in ours if each.stage == "sent"}
        if sent and workspace.task and workspace.checkout:
            store = stores.TaskStore(workspace.checkout.git_folder)
            in_background(off_loop(_forget_comments, store, workspace.task.name, sent))


def _forget_comments(store: TaskStore, name: str, prompt_ids: set[str]) -> None:
    def without(now: Task) -> dict[str, Any]:
        return {"comments": [each for each in now.comments if each.prompt_id not in prompt_ids]}

    with suppress(CodedError):
        if (task := store.get(name)) and task.comments:
            store.change(task, without)
