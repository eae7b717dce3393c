"""Building what an import's plan describes."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.output import ConfigOutput
from herdrmux.commands.running.ports import PaneLauncher
from herdrmux.commands.running.runner import Runner
from herdrmux.errors import UserError
from herdrmux.language.parser import parse_file
from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.environment import Environment
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.buffers import set_buffer
from herdrmux.model.operations.closing import kill_session
from herdrmux.model.operations.panes import set_title, show_text
from herdrmux.model.pane import Pane
from herdrmux.model.saving.import_plan import ImportPlan, PanePlan
from herdrmux.model.saving.outline import PaneOutline
from herdrmux.model.saving.rebuilding import Rebuilding, check_outline
from herdrmux.model.targets.target import Target, target_of_window
from herdrmux.model.world import World
from herdrmux.server.continuity.restore.relaunching import Relaunching

# History is dropped a tenth at a time, and the new shell's prompt must not set that off.
_SPARE_ROWS = 10


@contextmanager
def without_continuums_restore(world: World) -> Iterator[None]:
    """For the config of a server that an import starts: an old save would be replayed over it."""

    def unset(_: Event) -> None:
        world.session_options.own.pop("@continuum-restore", None)

    world.events.subscribe(unset, EventName.OPTION_CHANGED)
    try:
        yield
    finally:
        world.events.unsubscribe(unset)


class Importing:
    def __init__(
        self, world: World, runner: Runner, launcher: PaneLauncher, plan: ImportPlan
    ) -> None:
        self._world, self._runner, self._launcher, self._plan = world, runner, launcher, plan
        self._notes: list[str] = []

    async def run(self) -> list[str]:
        """Returns what was left out. After a failure, none of its sessions is left."""
        plan, world = self._plan, self._world
        check_outline(plan.outline)
        await self._apply(plan.settings, None)
        directories = {pane.directory for pane in plan.outline.panes}
        present = await asyncio.to_thread(lambda: set(filter(os.path.isdir, directories)))
        if taken := [each.name for each in plan.outline.sessions if world.session_named(each.name)]:
            raise UserError(f"duplicate session: {taken[0]}")
        rebuilt = Rebuilding(world, plan.outline, Environment())
        try:
            await self._furnish(rebuilt, present)
        except BaseException:
            for session in rebuilt.sessions:
                if not session.closed:
                    kill_session(world, session)
            raise
        self._add_buffers()
        rebuilt.mark()
        return self._notes

    async def _furnish(self, rebuilt: Rebuilding, present: set[str]) -> None:
        plan, world = self._plan, self._world
        for saved, session in zip(plan.outline.sessions, rebuilt.sessions, strict=True):
            session.origin = plan.sessions[saved.id].origin
            for name, value in plan.sessions[saved.id].environment.items():
                session.environment.set(name, value)
            await self._apply(plan.sessions[saved.id].settings, Target.of_session(session))
        for window in plan.outline.windows:
            target = target_of_window(world, rebuilt.panes[window.panes[0].id].window)
            await self._apply(plan.window_settings.get(window.id, []), target)
        for each in plan.outline.panes:
            pane, wanted = rebuilt.panes[each.id], plan.panes[each.id]
            await self._apply(wanted.settings, target_of_window(world, pane.window, pane))
            self._fill(pane, each, wanted, each.directory in present)
            await asyncio.sleep(0)
        lines = {
            rebuilt.panes[each.id]: wanted.line
            + "\r" * (wanted.submits and each.directory in present)
            for each in plan.outline.panes
            if (wanted := plan.panes[each.id]).line and wanted.line.isprintable()
        }
        if problems := await Relaunching(self._world, self._launcher).launch(
            list(rebuilt.panes.values()), lines
        ):
            raise UserError(problems[0])

    def _fill(self, pane: Pane, saved: PaneOutline, wanted: PanePlan, has_directory: bool) -> None:
        history, text = (
            pane.screen.history,
            saved.history + "\x1b[m\x0f\n" * bool(saved.history),
        )
        history.limit = wanted.history_limit or history.limit
        if saved.history:
            limit, history.limit = history.limit, 1 << 30
            show_text(self._world, pane, text.encode(errors="replace"))
            history.limit = max(limit, history.size + _SPARE_ROWS)
        set_title(self._world, pane, wanted.title or self._world.facts.host)
        pane.bridge, pane.launch = wanted.bridge, pane.launch._replace(argv=wanted.bridge_command)
        if not has_directory and not wanted.bridge:
            self._notes.append(note := f"{escape_unprintable(saved.directory)} is gone")
            show_text(self._world, pane, f"herdrmux: {note}\n".encode(errors="replace"))

    def _add_buffers(self) -> None:
        """One that tmux named itself gets a new name here. None is there twice."""
        for name, data in self._plan.buffers:
            is_automatic = name.removeprefix("buffer").isdecimal()
            known = self._world.buffers
            if all(
                each.data != data or not (is_automatic or each.name == name)
                for each in known.values()
            ):
                with suppress(UserError):
                    set_buffer(self._world, data, None if is_automatic or name in known else name)

    async def _apply(self, lines: list[str], target: Target | None) -> None:
        for line in lines:
            output = ConfigOutput()
            try:
                commands = parse_file(line, None, self._runner.parse_context())
                await self._runner.run_as_hook([commands], Origin(None, output, target))
            except UserError as error:
                output.error(str(error))
            self._notes += [f"left out `{line[:80]}`: {note}" for note in output.notes]
