"""What the server last saw of each repository's tasks. It looks when a turn ends, or when asked."""

from __future__ import annotations

import asyncio
import logging
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from herdrmux.agents.state import AgentState
from herdrmux.api.checkouts import workspace_at
from herdrmux.errors import UserError
from herdrmux.late import LateModule
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.herdr.ids import Checkout
from herdrmux.model.herdr.workspaces import home_of_window
from herdrmux.model.operations.notifying import notify
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.world import World
from herdrmux.system.loop.background import in_background, off_loop
from herdrmux.tasks import agents
from herdrmux.wire.tasks import describe_conflict

if TYPE_CHECKING:
    from herdrmux.tasks import projects
    from herdrmux.tasks.work import forecast as forecasting
    from herdrmux.tasks.work import turns
    from herdrmux.tasks.work.forecast import Forecast, Forecaster, Outlook
    from herdrmux.tasks.work.project import Project
else:
    projects = LateModule("herdrmux.tasks.projects")
    forecasting = LateModule("herdrmux.tasks.work.forecast")
    turns = LateModule("herdrmux.tasks.work.turns")

# An agent may have been at work for this long when we notice.
_NOTICING_SECONDS = 0.25
# Or for this long, if it was typed at then: a short turn may be known only from its transcript.
_PROMPTED_SECONDS = 10.0

log = logging.getLogger(__name__)


class TaskBoard:
    def __init__(self, world: World) -> None:
        self._world = world
        # Each by the repository's git folder.
        self._forecasters: defaultdict[str, Forecaster] = defaultdict(
            lambda: forecasting.Forecaster()
        )
        self._forecasts: dict[str, Forecast] = {}
        # Each by the task's path: its turns are noted in order, and a conflict is told once.
        self._told: dict[str, set[str]] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        world.events.subscribe(self._agent_changed, EventName.AGENT_CHANGED)

    def outlook_of(self, session: Session) -> Outlook | None:
        """At once. After a start there is none, until a first look has been taken."""
        label, checkout = session.workspace.task, session.workspace.checkout
        if label is None or checkout is None:
            return None
        if (forecast := self._forecasts.get(checkout.git_folder)) is None:
            self.look_around()
        return forecast.outlooks.get(label.name) if forecast else None

    def look_around(self) -> None:
        """At every repository that has a task open, as when somebody opens the inbox."""
        workspaces = (session.workspace for session in self._world.sessions.values())
        checkouts = (each.checkout for each in workspaces if each.task and each.checkout)
        for key, directory in {c.git_folder: c.repository for c in checkouts}.items():
            self._forecasts.setdefault(key, forecasting.Forecast({}))
            self.look_soon(directory)

    def look_soon(self, directory: str, *changed: str) -> None:
        async def look() -> None:
            with suppress(UserError):  # `task list` says what is wrong
                await self.look(await projects.open_project(self._world, directory), changed)

        in_background(look())

    async def look(self, project: Project, changed: Collection[str] | None = None) -> Forecast:
        world, key = self._world, project.repository.git_folder
        tasks = await off_loop(lambda: project.tasks)
        panes = {task.name: agents.agent_pane(workspace_at(world, task.path)) for task in tasks}
        busy = [name for name, p in panes.items() if p and p.agent and p.agent.state.is_busy]
        forecast = await off_loop(self._forecasters[key].look, project, changed, busy)
        self._forecasts[key] = forecast
        world.publish(EventName.BRANCH_CHANGED)
        return forecast

    def _agent_changed(self, event: Event) -> None:
        pane = event.pane
        if pane is None or not pane.window.links:
            return
        workspace = home_of_window(pane.window).workspace
        if workspace.task is None or workspace.checkout is None:
            return
        state = pane.agent.state if pane.agent else AgentState.UNKNOWN
        was_busy = event.detail in (AgentState.WORKING, AgentState.BLOCKED)
        if state.is_busy != was_busy:
            began = _turn_began(pane, self._world.clock()) if state.is_busy else None
            in_background(self._follow_turn(workspace.checkout, workspace.task.name, began))

    async def _follow_turn(self, checkout: Checkout, name: str, began: float | None) -> None:
        try:
            async with self._turns[checkout.path]:
                project, task = await projects.find_task(self._world, checkout.repository, name)
                if began is not None:
                    await off_loop(turns.note_turn_start, project, task, began)
                    return
                outlook = (await self.look(project, [name])).of(name)
                await off_loop(project.store.update, task, turn_end=outlook.snapshot.tree)
        except UserError as error:
            log.info("no forecast for %s: %s", name, error)
            return
        known = self._told.get(checkout.path, set()) | set(project.rivals(task))
        self._told[checkout.path] = {each.other for each in outlook.conflicts}
        for each in outlook.conflicts:
            if each.other not in known:
                notify(self._world, f"Task {name}", describe_conflict(each.other, each.files))


def _turn_began(pane: Pane, now: float) -> float:
    was_prompted = pane.tracking.process and now - pane.last_input < _PROMPTED_SECONDS
    return min(now - _NOTICING_SECONDS, pane.last_input if was_prompted else now)
