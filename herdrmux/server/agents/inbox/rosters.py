"""This server's roster, and what else the connections that watch it share."""

from herdrmux.agents.outcomes import Usage
from herdrmux.api.revival.service import Revivals
from herdrmux.api.typist.service import Typist
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.herdr.workspaces import panes_of, presentation
from herdrmux.model.operations.inbox import place_of, summary_of
from herdrmux.model.pane import Pane
from herdrmux.model.panes.agent_slot import LostAgent
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target
from herdrmux.model.world import World
from herdrmux.server.agents.inbox.actions import InboxActions
from herdrmux.server.agents.inbox.checkouts import Checkouts
from herdrmux.server.agents.inbox.first_hint import FirstHint
from herdrmux.server.agents.inbox.task_screens import TaskScreens
from herdrmux.server.agents.notifier import AgentNotifier
from herdrmux.tasks.board import TaskBoard
from herdrmux.tasks.roster import stand_in_entry, task_entry
from herdrmux.wire.roster import ABILITIES, AgentEntry, Roster


class Rosters:
    def __init__(
        self,
        world: World,
        notifier: AgentNotifier,
        typist: Typist,
        revivals: Revivals,
        board: TaskBoard,
        task_screens: TaskScreens,
    ) -> None:
        self.board, self.task_screens = board, task_screens
        self.world, self.notifier, self.typist = world, notifier, typist
        self.actions = InboxActions(world, typist, revivals)
        self._checkouts = Checkouts(
            lambda: world.environment.exported(),
            lambda: world.events.publish(Event(EventName.BRANCH_CHANGED)),
        )
        FirstHint(world)

    def look_around(self) -> None:
        """Somebody has begun to watch."""
        self.board.look_around()
        self._checkouts.recount()

    def roster(self, client: Client | None) -> Roster:
        world, session = self.world, client.session if client else None
        panes = dict.fromkeys(
            pane
            for each in world.sessions_by_name
            for link in each.ordered_links
            for pane in link.window.panes
        )
        listed, view = [pane for pane in panes if pane.listed_agent], world.agent_view
        if view is not None:
            tab_id = session.current.window.herdr_id if session else ""
            listed = view.apply(panes_of(world, world.sessions.values()), tab_id)
        stand_ins = (stand_in_entry(self.board, each) for each in world.sessions_by_name)
        return Roster(
            [(each.id, each.name) for each in world.sessions_by_name],
            [
                *filter(None, map(self._entry, panes)),
                *map(_lost_entry, world.lost_agents.items()),
                *filter(None, stand_ins),
            ],
            session.id if session else -1,
            session.current.window.active.id if session else -1,
            [pane.id for pane in listed],
            [task for each in world.sessions_by_name if (task := task_entry(self.board, each))],
            [(each.id, _tokens(each)) for each in world.sessions_by_name if each.metadata.tokens],
            ABILITIES,
        )

    def _entry(self, pane: Pane) -> AgentEntry | None:
        agent, world = pane.listed_agent, self.world
        if agent is None or not pane.window.links:
            return None
        link, shown = pane.window.links[0], presentation(pane)
        directory = (pane.process and pane.process.foreground_directory()) or ""
        home = (world.environment.value("HOME") or "").rstrip("/")
        is_at_home = home and f"{directory}/".startswith(f"{home}/")
        is_named = not pane.window.options.flag("automatic-rename")
        given_name = pane.window.name if is_named and pane.window.name != agent.kind else ""
        account, usage = pane.tracking.account, pane.tracking.usage or Usage()
        is_counted = link.session.workspace.task is None  # a task has its own count
        checkout = self._checkouts.of(directory, agent.change_number if is_counted else -1)
        return AgentEntry(
            pane.id,
            link.session.id,
            place_of(Target.of_link(link, pane)),
            shown.display_agent or agent.kind,
            agent.name or pane.label or given_name,
            agent.state,
            agent.since,
            "~" + directory.removeprefix(home) if is_at_home else directory,
            checkout.branch,
            summary_of(world, pane) or shown.state_labels.get(agent.state) or shown.title or "",
            agent.condition,
            account.prompt if account else "",
            checkout.added,
            checkout.removed,
            usage.model,
            usage.context or 0,
            usage.window or 0,
            _tokens(pane),
        )


def _tokens(holder: Pane | Session) -> str:
    return "\n".join(f"{name}={value}" for name, value in holder.metadata.token_values.items())


def _lost_entry(item: tuple[int, LostAgent]) -> AgentEntry:
    pane_id, (session, place, agent) = item
    entry = AgentEntry(pane_id, session, place, agent.kind, agent.name, agent.state, agent.since)
    return entry._replace(summary=agent.remark or "its pane has closed", condition=agent.condition)
