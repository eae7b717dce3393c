"""`@agent-continue-after-limit`: prompting an agent once its usage limit has lifted."""

from contextlib import suppress

from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.api.typist.service import Typist
from herdrmux.errors import CodedError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.operations.message_log import log_message
from herdrmux.model.operations.notifying import setting
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system.loop.throttle import Throttle

OPTION = "@agent-continue-after-limit"
PROMPT = "The usage limit has lifted. Continue where you left off."
_DEFAULT_TRIES = 3
# An agent may give the time to the minute only, so a further try waits this long after the last.
_RETRY_SECONDS = 60.0
# The loop's clock stands still while the machine sleeps.
_LONGEST_WAIT = 60.0


class LimitWatch:
    def __init__(self, world: World, typist: Typist) -> None:
        self._world, self._typist = world, typist
        self._sweeps = Throttle(self._sweep, LoadLimit(0.01))
        world.events.subscribe(self._turn_ended, EventName.AGENT_TURN_ENDED)
        world.events.subscribe(self._described, EventName.AGENT_DESCRIBED)
        world.events.subscribe(self._option_changed, EventName.OPTION_CHANGED)
        self._sweeps.request(1)

    def _option_changed(self, event: Event) -> None:
        if event.detail == OPTION:
            self._sweeps.request(0)

    def _described(self, event: Event) -> None:
        """The reset time may be learnt after the turn has ended."""
        if event.pane and event.pane.agent and event.pane.agent.trouble is Outcome.LIMITED:
            self._sweeps.request(0)

    def _turn_ended(self, event: Event) -> None:
        if event.detail == Outcome.LIMITED:
            self._sweeps.request(0)
        elif event.pane is not None and event.detail == Outcome.OK:
            event.pane.tracking.continued = ()

    def _sweep(self) -> None:
        for pane in self._world.panes.values():
            ending = pane.agent.ending if pane.agent and not pane.agent.state.is_busy else None
            if ending and (due := self._due(pane, ending)) is not None:
                if (left := due - self._world.clock()) > 0:
                    self._sweeps.request(min(left, _LONGEST_WAIT))
                else:
                    self._continue(pane, ending)

    def _due(self, pane: Pane, ending: Ending) -> float | None:
        manifest, continued = manifest_of(self._world, pane), pane.tracking.continued
        if ending.outcome is not Outcome.LIMITED or ending.resets_at is None:
            return None
        if manifest is None or manifest.resuming.continues_after_limit:
            return None
        if ending.time in continued or len(continued) >= self._tries(pane):
            return None
        return max(ending.resets_at, ending.time + _RETRY_SECONDS * bool(continued))

    def _tries(self, pane: Pane) -> int:
        value = setting(self._world, OPTION, pane).lower()
        return (
            int(value) if value.isdecimal() else _DEFAULT_TRIES * (value in ("on", "yes", "true"))
        )

    def _continue(self, pane: Pane, ending: Ending) -> None:
        """A held prompt, a draft or a dialog means that somebody has other plans."""
        pane.tracking.continued += (ending.time,)
        has_plans = any(each.is_unsent or each.sent > ending.time for each in pane.input.prompts)
        if not has_plans:
            with suppress(CodedError):
                self._typist.submit(pane, self._typist.new_prompt(PROMPT))
                log_message(self._world, None, f"{OPTION}: prompted {pane.herdr_id}")
