"""Starting the shells of restored panes, and in them what is to run again."""

import asyncio
import os
import re
import shlex
from functools import partial

from herdrmux.agents.choices import asks_yes_or_no
from herdrmux.agents.manifests.manifest import Words
from herdrmux.agents.resuming.saved import SavedAgent, after_restore
from herdrmux.api.pane_io.keys import takes_pastes
from herdrmux.api.pane_io.shells import shows_prompt
from herdrmux.api.revival.service import new_revival
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.commands.running.ports import PaneLauncher
from herdrmux.errors import UserError
from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.closing import kill_pane
from herdrmux.model.operations.message_log import log_message
from herdrmux.model.operations.panes import show_text
from herdrmux.model.operations.revivals import keep_place
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt, unsent_after
from herdrmux.model.panes.revival import RevivalStage
from herdrmux.model.saving.outline import PaneOutline
from herdrmux.model.world import World
from herdrmux.server.continuity.restore.snapshot_contents import restorable_programs
from herdrmux.system.launches.first_command import launcher_command
from herdrmux.system.loop.background import in_background

# A line is typed once the shell has shown its prompt and then been quiet.
_QUIET_SECONDS = 0.15
# After this long, any unfinished row counts as the prompt, unless it looks like a question.
_ODD_PROMPT_SECONDS = 5.0
_QUESTION = re.compile(r"\?|:\s*\Z")
# A start-up file may wait for an answer.
_SLOWEST_SHELL_SECONDS = 600.0
_SPACING_SECONDS = 0.1
_UNSAVED_TEXT = "(held before the restart; its text was not saved)"


class Relaunching:
    def __init__(self, world: World, launcher: PaneLauncher) -> None:
        self._world, self._launcher = world, launcher
        self._loop = asyncio.get_running_loop()
        self._printed: dict[Pane | None, float] = {}

    async def start(self, panes: list[tuple[Pane, PaneOutline]]) -> list[str]:
        """Returns what went wrong. The typing goes on afterwards."""
        directories = {saved.directory for _, saved in panes}
        present = await asyncio.to_thread(lambda: set(filter(os.path.isdir, directories)))
        lines, agents = self._lines(panes), await self._agents(panes)
        for pane, saved in panes:
            self._tell_of_held(pane, saved.held)
            if agent := agents.get(pane):
                lines.pop(pane, None)
                self._keep_place(pane, agent)
            if saved.directory not in present and not agent:
                self._explain(pane, saved, lines.pop(pane, ()))
            elif saved.history and (agent is None or agent.doubt):
                show_text(self._world, pane, saved.history.encode(errors="replace") + b"\x1b[m\n")
        typed = {pane: shlex.join(words) + "\r" for pane, words in lines.items()}
        return await self.launch([pane for pane, _ in panes], typed)

    async def launch(self, panes: list[Pane], lines: dict[Pane, str]) -> list[str]:
        """Each gets a shell, unless it has a program already, and then its line."""
        self._world.events.subscribe(self._note_output, EventName.PANE_OUTPUT)
        problems = await asyncio.gather(*map(self._start_shell, panes))
        in_background(self._type_lines(lines))
        return list(dict.fromkeys(filter(None, problems)))

    def _lines(self, panes: list[tuple[Pane, PaneOutline]]) -> dict[Pane, Words]:
        programs = restorable_programs(self._world)
        lines = {
            pane: saved.program
            for pane, saved in panes
            if saved.program and os.path.basename(saved.program[0]) in programs
        }
        # Typed, a control character would be a key.
        return {pane: line for pane, line in lines.items() if "".join(line).isprintable()}

    async def _agents(self, panes: list[tuple[Pane, PaneOutline]]) -> dict[Pane, SavedAgent]:
        world = self._world
        agents = {pane: (saved.agent, saved.directory) for pane, saved in panes if saved.agent}
        if not agents or world.session_options.text("@restore-agents") == "off":
            return {}
        await reload_manifests(world)
        restored = after_restore(list(agents.values()), world.manifests.find)
        return dict(zip(agents, restored, strict=True))

    def _tell_of_held(self, pane: Pane, prompt_ids: list[str]) -> None:
        """The snapshot may be older than their typing, and keeps no prompt's text."""
        error = "the server was restarted; read the agent before sending the prompt again"
        failed = partial(AgentPrompt, stage="failed", error_code="agent_prompt_failed", error=error)
        pane.input.prompts += [failed(each, _UNSAVED_TEXT) for each in prompt_ids]
        if prompt_ids:
            note = f"queued prompts for {pane.herdr_id} were dropped: {error}"
            log_message(self._world, None, note)

    def _keep_place(self, pane: Pane, agent: SavedAgent) -> None:
        revival = new_revival(self._world, agent, RevivalStage.CALLED)
        revival.is_restore, revival.is_urgent = True, False
        pane.launch = pane.launch._replace(directory=agent.directory)
        if not pane.closed:
            keep_place(self._world, pane, revival)

    def _explain(self, pane: Pane, saved: PaneOutline, line: Words) -> None:
        text = f"herdrmux: {escape_unprintable(saved.directory)} is gone\n"
        text += f"herdrmux: so this was not run there: {shlex.join(line)}\n" * bool(line)
        show_text(self._world, pane, text.encode(errors="replace"))

    async def _start_shell(self, pane: Pane) -> str | None:
        if pane.closed:
            return None
        session = pane.window.links[0].session
        pane.launch = plan_launch(session, pane.launch.directory, pane.launch.argv)
        revival, socket_path = pane.agent_slot.revival, self._world.facts.socket_path
        first = launcher_command(socket_path, revival.ticket) if revival else ()
        try:
            await self._launcher.start(pane, session, {}, first)
        except UserError as error:
            if not pane.closed:
                kill_pane(self._world, pane)
            return f"a pane was not restored: {error}"
        return None

    def _note_output(self, event: Event) -> None:
        self._printed[event.pane] = self._loop.time()

    async def _type_lines(self, lines: dict[Pane, str]) -> None:
        started = self._loop.time()
        while lines and (waited := self._loop.time() - started) < _SLOWEST_SHELL_SECONDS:
            await asyncio.sleep(_SPACING_SECONDS)
            due = (pane for pane in lines if pane.closed or self._is_at_prompt(pane, waited))
            if pane := next(due, None):
                self._type(pane, lines.pop(pane))
        for pane, line in lines.items():
            self._tell_not_run(pane, line)
        self._world.events.unsubscribe(self._note_output)

    def _is_at_prompt(self, pane: Pane, waited: float) -> bool:
        """A start-up file that reads the terminal would take the line for its answer."""
        now, cursor = self._loop.time(), pane.screen.cursor
        has_prompt = takes_pastes(pane) or shows_prompt(pane)  # only a line editor asks for pastes
        if waited < _ODD_PROMPT_SECONDS:
            return has_prompt and now - self._printed.get(pane, now) > _QUIET_SECONDS
        row = pane.screen.row(cursor.y).plain(0, cursor.x)
        return has_prompt or bool(cursor.x and not (_QUESTION.search(row) or asks_yes_or_no([row])))

    def _tell_not_run(self, pane: Pane, line: str) -> None:
        if not pane.closed:
            show_text(self._world, pane, f"\nherdrmux: not run: {line.strip()}\n".encode())

    def _type(self, pane: Pane, line: str) -> None:
        if pane.closed or pane.last_input:  # somebody got there first: the two must not be joined
            self._tell_not_run(pane, line)
            return
        pane.reply(line)  # if it fails at once, nobody has asked it to end
        pane.input.unsent = unsent_after("", line)
