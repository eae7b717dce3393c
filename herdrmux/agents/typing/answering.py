"""The script for a dialog: an option, a decision, or text, which never approves."""

from functools import partial
from typing import Literal, NamedTuple

from herdrmux.agents.answers import Question
from herdrmux.agents.choices import asks_yes_or_no, is_write_in, looks_like_dialog
from herdrmux.agents.manifests.manifest import Words
from herdrmux.agents.typing.echo import has_appeared
from herdrmux.agents.typing.machine import REACTION_SECONDS, PasteText, Press, Steps, TypingMachine
from herdrmux.agents.typing.prompting import KEY_SECONDS, enter_when_shown
from herdrmux.agents.typing.sight import Sight
from herdrmux.errors import CodedError

_ARROWS = ("Up", "Down", "Left", "Right")
_MOST_ARROWS = 100


class Answer(NamedTuple):
    how: Literal["approve", "deny", "choose", "say"]
    option: int = 0  # counted from 0
    text: str = ""


def meaning_of(text: str, asked: Question | None) -> Answer:
    """A text that is only an option's number or key is that option. So is a label, but for yes."""
    word = text.strip()
    for at, option in enumerate(asked.options if asked else ()):
        is_label = asked and not asked.approve and word.casefold() == option.label.casefold()
        is_key = len(word) == 1 and option.label.endswith(f"({word})")
        if word and (word == str(at + 1) or is_key or is_label):
            return Answer("choose", at)
    if asked and len(word) == 1 and word in (*asked.approve[:1], *asked.deny[:1]):
        return Answer("approve" if (word,) == asked.approve[:1] else "deny")
    return Answer("say", text=text)


def write_in_of(asked: Question) -> int | None:
    options = enumerate(asked.options)
    return next((at for at, each in options if each.keys and is_write_in(each.label)), None)


def declines(answer: Answer, asked: Question | None) -> bool:
    """Whether its text has no place in the dialog, and so is to be the next prompt."""
    if answer.how != "say" or asked is None or write_in_of(asked) is not None:
        return False
    return bool(asked.options or asked.approve)


def give(
    machine: TypingMachine, asked: Question | None, answer: Answer, deaf: float = 0
) -> Steps[None]:
    """`asked` is what the user saw. `deaf` is how long a new dialog may ignore keys."""
    if answer.how == "say" and not answer.text.strip():
        raise CodedError("agent_answer_unavailable", "the answer is empty; choose an option")
    yield from machine.keeps(lambda sight: True, deaf)
    # It may be halfway through drawing a frame.
    if not (yield from machine.until(partial(_asks, asked), deaf)):
        raise CodedError("agent_not_blocked", "the question has changed, so nothing was sent")
    asked = machine.sight.question
    is_refusal = answer.how == "deny" or declines(answer, asked)
    if is_refusal:
        yield from _deny(machine, asked)
    elif answer.how == "say":
        yield from _say(machine, answer.text)
    elif answer.how == "choose":
        yield from _choose(machine, answer.option)
    elif asked and asked.approving is not None:
        yield from _choose(machine, asked.approving)
    else:
        yield from _press(machine, asked.approve if asked else (), "approve")


def _deny(machine: TypingMachine, asked: Question | None) -> Steps[None]:
    if asked and asked.denying is not None:
        yield from _choose(machine, asked.denying)
    else:
        yield from _press(machine, asked.deny if asked else (), "deny")
    if asked and asked.may_confirm_deny:
        yield from machine.until(lambda sight: not _asks(asked, sight), REACTION_SECONDS)
        if (second := machine.sight.question) and second.confirms_deny:
            yield from _press(machine, second.deny, "deny")
            # Until it has gone, it would be taken for a new question.
            yield from machine.until(lambda sight: not _asks(second, sight), REACTION_SECONDS)


def _asks(asked: Question | None, sight: Sight) -> bool:
    if asked is None:
        return sight.is_asking and sight.question is None
    return sight.question is not None and sight.question.wording == asked.wording


def _is_about(asked: Question, sight: Sight) -> bool:
    return sight.question is not None and sight.question.subject == asked.subject


def _is_field_for(asked: Question, sight: Sight) -> bool:
    """The field may be a dialog of its own, which repeats the question."""
    field = sight.question
    return bool(field and not field.options and asked.subject and asked.subject in field.subject)


def _unavailable(what: str) -> CodedError:
    return CodedError("agent_answer_unavailable", f"this question has no known way to {what}")


def _changed() -> CodedError:
    return CodedError("agent_answer_failed", "the question changed midway; the rest was not sent")


def _press(machine: TypingMachine, keys: Words, what: str) -> Steps[None]:
    asked = machine.sight.question
    if not keys or asked is None:
        raise _unavailable(what)
    for count, key in enumerate(keys):
        if count and not (yield from machine.keeps(partial(_asks, asked), KEY_SECONDS)):
            if keys[count - 1] in _ARROWS:
                raise _changed()
            return  # one key may be the whole answer
        yield Press(key)


def _choose(machine: TypingMachine, index: int) -> Steps[None]:
    """An option for one's own words is left ready to take them."""
    asked, what = machine.sight.question, f"choose option {index + 1}"
    if asked is None or not 0 <= index < len(asked.options) or not asked.options[index].keys:
        raise _unavailable(what)
    label = asked.options[index].label

    def keys_from(sight: Sight) -> Words:
        """None of them if the option is not there."""
        options = sight.question.options if sight.question and _is_about(asked, sight) else ()
        now = options[index].label if index < len(options) else ""
        is_same = now == label or (is_write_in(now) and is_write_in(label))
        return options[index].keys if is_same else ()

    def has_moved(old: Words, sight: Sight) -> bool:
        return sight.has_read and keys_from(sight) not in (old, ())

    for _ in range(_MOST_ARROWS):
        keys = keys_from(machine.sight)
        if keys[0] not in _ARROWS:
            if not is_write_in(label) or asked.is_field_shut:
                yield from _press(machine, keys, what)
            return
        yield Press(keys[0])
        if not (yield from machine.until(partial(has_moved, keys), REACTION_SECONDS)):
            break
    if keys_from(machine.sight):
        raise CodedError("agent_answer_failed", "the selection did not move, so nothing was chosen")
    raise _changed()


def _say(machine: TypingMachine, text: str) -> Steps[None]:
    asked = machine.sight.question
    write_in = write_in_of(asked) if asked else None

    def is_lost(sight: Sight) -> bool:
        if asked and write_in is not None:
            options = sight.question.options if sight.question else ()
            keys = options[write_in].keys if write_in < len(options) else ()
            is_selected = _is_about(asked, sight) and keys and keys[0] not in _ARROWS
            return not (is_selected or _is_field_for(asked, sight))
        return not sight.is_asking or bool(sight.question and sight.question.options)

    def is_open(sight: Sight) -> bool:
        return sight.question is not None and not sight.question.is_field_shut

    if write_in is not None:
        yield from _choose(machine, write_in)
        if not (yield from machine.until(is_open, REACTION_SECONDS)) or is_lost(machine.sight):
            raise _changed()
    elif _would_choose(machine.sight, text):
        raise _unavailable("take text")
    before, sight = machine.sight.rows, machine.sight
    # Where letters are keys, one that does not show is the last.
    first = text if sight.takes_pastes or sight.is_line_mode else text[0]
    yield PasteText(first)
    if first != text:
        yield from machine.until(lambda s: is_lost(s) or s.rows != before, REACTION_SECONDS)
        if is_lost(machine.sight) or not has_appeared(before, machine.sight.rows, first):
            raise _not_shown()
        yield PasteText(text[1:])

    def shows(sight: Sight) -> bool:
        return has_appeared(before, sight.rows, text)

    is_entered = yield from enter_when_shown(machine, shows, is_lost)
    is_whole_answer = len(text) == 1 and write_in is None and is_lost(machine.sight)
    if not is_entered and not is_whole_answer:
        raise _not_shown()


def _would_choose(sight: Sight, text: str) -> bool:
    """In a dialog that no rule can read, a sentence might be taken for a yes."""
    if asks_yes_or_no(sight.rows):
        return text.casefold() not in ("y", "n", "yes", "no") and len(text) > 1
    takes_keys = not (sight.takes_pastes or sight.is_line_mode)
    if takes_keys and text[0] in "yY" and text.casefold() not in ("y", "yes"):
        return True
    return looks_like_dialog(sight.rows) and len(text) > 1


def _not_shown() -> CodedError:
    return CodedError("agent_answer_failed", "the text did not show, so Enter was not pressed")
