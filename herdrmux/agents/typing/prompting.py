"""Scripts for an agent's prompt box: submitting a text, and interrupting a turn."""

from collections.abc import Callable
from functools import partial

from herdrmux.agents.choices import looks_like_dialog
from herdrmux.agents.detection.regions import Lines
from herdrmux.agents.manifests.manifest import Words
from herdrmux.agents.state import AgentState
from herdrmux.agents.typing.echo import follows_other_text, has_appeared, is_ours
from herdrmux.agents.typing.machine import (
    ENTER,
    REACTION_SECONDS,
    PasteText,
    Press,
    Steps,
    TypingMachine,
)
from herdrmux.agents.typing.sight import Sight
from herdrmux.errors import CodedError

# Agents take an Enter that comes sooner than this for part of the paste.
ENTER_SECONDS = 0.3
# And keys that come together for a paste.
KEY_SECONDS = 0.1
_MOST_INTERRUPTS = 2
# It may look busy for long after it has obeyed, and more keys would then open its history.
_STOPPING_SECONDS = 15.0
# An interrupted prompt is put back in the box a moment after the turn has ended.
_RESTORING_SECONDS = 1.0
_MOST_CLEARING_KEYS = 400


class Overtaken(CodedError):
    """A dialog or a draft came first. The prompt could be tried again once that has gone."""


def submit(machine: TypingMachine, text: str, steady: float = 0) -> Steps[None]:
    """`steady` is how long the agent must first show no dialog: at its start, one may follow."""
    if not (yield from machine.keeps(lambda sight: not sight.may_be_asking, steady)):
        raise Overtaken("agent_blocked", "the agent is waiting for an answer; nothing was sent")
    if machine.sight.draft:
        message = "the agent holds unsent text in its prompt box; nothing was sent"
        raise Overtaken("agent_draft_pending", message)
    if not machine.sight.takes_pastes and any(char < " " or char == "\x7f" for char in text):
        message = "the agent takes no pastes, so line breaks and control codes would be keys"
        raise CodedError("invalid_agent_prompt", f"{message}; nothing was sent")
    before = machine.sight.rows
    yield PasteText(text)
    yield from confirm(machine, text, before)


def draft(machine: TypingMachine, text: str) -> Steps[None]:
    if machine.sight.may_be_asking:
        raise CodedError("agent_blocked", "the agent is waiting for an answer; nothing was sent")
    yield PasteText(text if machine.sight.takes_pastes else " ".join(text.split()))


def confirm(machine: TypingMachine, text: str, before: Lines) -> Steps[None]:
    """Enter, for a text that is pasted already. An empty `text` stands for whatever the box has."""
    # A box's marker may pass for a menu's cursor.
    may_pass_for_dialog = any(looks_like_dialog(each.splitlines()) for each in (text, f"> {text}"))

    def is_asking(sight: Sight) -> bool:
        return sight.is_asking if may_pass_for_dialog else sight.may_be_asking

    def shows(sight: Sight) -> bool:
        if not text or sight.draft == "":
            return bool(sight.draft)
        if sight.draft is not None and follows_other_text(sight.draft, text):
            return False
        # A tall text pushes the top of its box off the screen.
        return is_ours(sight.draft or "", text) or has_appeared(before, sight.rows, text)

    if (yield from enter_when_shown(machine, shows, is_asking)):
        return
    if is_asking(machine.sight):
        message = "the text was pasted but not submitted: the agent asked something"
        raise Overtaken("agent_prompt_failed", message)
    message = "the text was pasted but not submitted: it did not show alone in a prompt box"
    raise CodedError("agent_prompt_failed", message)


def enter_when_shown(
    machine: TypingMachine, shows: Callable[[Sight], bool], is_lost: Callable[[Sight], bool]
) -> Steps[bool]:
    """Whether Enter was pressed."""

    def is_there(sight: Sight) -> bool:
        return sight.has_read and not is_lost(sight) and shows(sight)

    if (yield from machine.until(lambda s: is_lost(s) or is_there(s), REACTION_SECONDS)):
        yield from machine.until(is_lost, ENTER_SECONDS)
        # It may be halfway through drawing a frame.
        yield from machine.until(lambda s: is_lost(s) or is_there(s), REACTION_SECONDS)
    if not is_there(machine.sight):
        return False
    yield ENTER
    return True


def interrupt(machine: TypingMachine, keys: Words, has_draft: bool) -> Steps[None]:
    """Only while it works: at its prompt, the same keys may end it or rewind it.

    `has_draft` says that somebody has typed since the last prompt.
    """

    def works(sight: Sight) -> bool:
        return sight.state is AgentState.WORKING and not sight.is_guess and not sight.is_asking

    if not works(machine.sight):
        return
    # An agent may say that it works before it has taken the prompt out of its box.
    was_empty = yield from machine.until(
        lambda s: not s.draft, 0 if has_draft else REACTION_SECONDS
    )
    for _ in range(_MOST_INTERRUPTS):  # one that comes as the turn begins may be ignored
        for key in keys:
            if works(machine.sight):
                yield Press(key)
                yield from machine.keeps(works, KEY_SECONDS)
        if (yield from machine.until(lambda sight: not works(sight), _STOPPING_SECONDS)):
            break
    else:
        raise CodedError("agent_interrupt_failed", "the keys were sent, but the agent works on")
    if was_empty and (yield from machine.until(lambda sight: sight.draft, _RESTORING_SECONDS)):
        yield from _clear(machine)


def _clear(machine: TypingMachine) -> Steps[None]:
    """What the agent has put back, which would stand in the way of every later prompt."""
    unchanged = 0
    for _ in range(_MOST_CLEARING_KEYS):
        draft = machine.sight.draft
        if not draft or unchanged > 4:
            return
        # C-u stops at the start of a line, and a blank line does not show.
        yield Press("BSpace" if unchanged % 2 else "C-u")
        has_changed = yield from machine.until(partial(_draft_is_not, draft), ENTER_SECONDS)
        unchanged = 0 if has_changed else unchanged + 1


def _draft_is_not(draft: str, sight: Sight) -> bool:
    return sight.draft not in (draft, None)
