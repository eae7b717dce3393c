"""What an agent last answered."""

from typing import Literal

from herdrmux.agents.detection.replies import reply_rows
from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.agents.transcripts.binding import LATEST_SECONDS, ROUNDING_SECONDS
from herdrmux.api.context import Api
from herdrmux.api.describe import outcome_fields
from herdrmux.api.errors import not_found
from herdrmux.api.lookup import find_agent
from herdrmux.api.pane_io.reading import MAX_LINES
from herdrmux.api.pane_io.scrollback import read_far
from herdrmux.api.protocol.registry import method
from herdrmux.api.readiness import name_of
from herdrmux.api.records import TurnOutcome
from herdrmux.errors import CodedError
from herdrmux.model.pane import Pane

_FROM_SCREEN = (
    "This is the screen below the prompt, not a transcript: it may differ from the answer."
)


class AgentLastAnswer(TurnOutcome):
    pane_id: str
    text: str
    source: Literal["transcript", "screen"]
    note: str | None


@method("agent.last_answer", "agent_last_answer", "answer", own=True)
async def last_answer(api: Api, *, target: str, prompt_id: str | None) -> AgentLastAnswer:
    """The model's last message in the last turn, or in that prompt's; never an earlier turn's."""
    pane = find_agent(api.world, target)
    known, agent = pane.tracking, pane.agent
    asked, is_latest = known.keys.last_prompt.time - ROUNDING_SECONDS, True
    ending, is_over = agent.ending if agent else None, not (agent and agent.state.is_busy)
    if prompt_id is not None:
        prompt = next((each for each in pane.input.prompts if each.id == prompt_id), None)
        if prompt is None:
            raise not_found("prompt", prompt_id)
        ending, is_over, is_latest = prompt.ending, prompt.stage == "ended", asked <= prompt.sent
        asked = asked if asked > 0 else prompt.sent  # the keys are not kept through an upgrade
    elif api.world.clock() - asked > LATEST_SECONDS and not (agent and agent.since > asked):
        asked = 0  # those keys began no turn, as in a menu
    elif ending and ending.time < asked:
        ending, is_over = None, False  # its next turn has yet to show
    if not is_over:
        code = "agent_blocked" if agent and agent.state == "blocked" else "agent_working"
        raise CodedError(code, f"agent {name_of(pane)} has not ended its turn")
    if ending and ending.outcome is Outcome.UNCONFIRMED:
        ending = None
    account = known.account if known.account and not known.account.problem else None
    if recorded := account and account.ending:
        # An upgrade keeps no words, and an ending may come late.
        is_same = recorded.time == ending.time if ending else is_latest and recorded.time >= asked
        ending = recorded if is_same else ending
    if ending and (account or ending.answer or ending.outcome.is_trouble):
        return _answer(pane, ending, ending.answer, None)
    if account or not is_latest:
        raise _no_answer(pane, "its transcript has none for that turn")
    return await _from_screen(api, pane, ending)


async def _from_screen(api: Api, pane: Pane, ending: Ending | None) -> AgentLastAnswer:
    prompt, screen = pane.tracking.keys.last_prompt, pane.screen
    box_rows = len("\n".join(screen.text()[screen.cursor.y :]).rstrip().splitlines())
    read = await read_far(api, pane, "recent_unwrapped", MAX_LINES, "text")
    rows = read["text"].splitlines()
    reply = reply_rows(rows[: len(rows) - box_rows], prompt.typed)
    if not reply or prompt != pane.tracking.keys.last_prompt:
        raise _no_answer(pane, "it has no transcript, and its screen shows none below the prompt")
    note = " ".join(filter(None, (_FROM_SCREEN, read["note"])))
    return _answer(pane, ending, "\n".join(reply), note)


def _answer(pane: Pane, ending: Ending | None, text: str, note: str | None) -> AgentLastAnswer:
    return {
        **outcome_fields(ending),
        "pane_id": pane.herdr_id,
        "text": text,
        "source": "screen" if note else "transcript",
        "note": note,
    }


def _no_answer(pane: Pane, why: str) -> CodedError:
    return CodedError("agent_no_answer", f"no answer of agent {name_of(pane)} is known: {why}")
