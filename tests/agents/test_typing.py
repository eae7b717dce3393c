"""The rule of typing, against simulated agents that lag, drop input and ask at any moment."""

import random
from collections import deque

import pytest

from compat.agents.detection import bundled_library
from herdrmux.agents.state import AgentState
from herdrmux.agents.typing import answering, prompting
from herdrmux.agents.typing.answering import Answer, meaning_of
from herdrmux.agents.typing.echo import has_appeared, is_ours
from herdrmux.agents.typing.machine import ENTER, PasteText, TypingMachine
from herdrmux.agents.typing.sight import Sight, sight_of
from herdrmux.errors import CodedError
from herdrmux.terminal.emulator import Emulator

LIBRARY = bundled_library()
STEP = 0.05
APPROVAL = ("Yes", "Yes, and do not ask again about this command in this folder", "No")
QUESTION = ("Red", "Blue", "Type something else")
TEXTS = ("no, do not run that", "1", "yes", "y", "???", "日本語で", "Yes", "a\n\nb", "word " * 90)


class Agent:
    """It looks like Claude Code. `entered` has what each Enter really met."""

    def __init__(self, rng, kind="claude", options=(), is_kind=False):
        self.rng, self.manifest, self.options = rng, LIBRARY.find(kind), options
        self.width, self.lag = rng.choice((30, 44, 80)), rng.choice((0, 0, 2, 12))
        self.trouble = 0 if is_kind else rng.choice((0, 0.02, 0.2))
        self.folds, self.selected = rng.random() < 0.5, rng.randrange(3)
        self.now, self.unread, self.draft, self.subject = 0.0, deque(), "", "make"
        self.is_present, self.entered, self.denied = True, [], False
        self._seen = None, None

    def tick(self):
        self.now += STEP
        while self.unread and self.unread[0][0] <= self.now:
            move = self.unread.popleft()[1]
            if self.rng.random() >= self.trouble:
                self.take(move)
        if self.rng.random() < self.trouble:
            self.surprise()

    def surprise(self):
        what = self.rng.choice(("ask", "ask", "close", "move", "leave", "restore"))
        if what == "ask":
            self.options, self.selected, self.subject = APPROVAL, 0, f"rm {self.now:.2f}"
        elif what == "close":
            self.options = ()
        elif what == "move":
            self.selected = self.rng.randrange(3)
        elif what == "leave":
            self.is_present = False
        elif not self.options and not self.draft:
            self.draft = "somebody else's thought "

    def take(self, move):
        if isinstance(move, PasteText):
            if not self.options or (self.options, self.selected) == (QUESTION, 2):
                self.draft += move.text
        elif move.key == "Escape":
            self.options = ()
        elif move.key in ("Up", "Down"):
            self.selected = (self.selected + (1 if move.key == "Down" else -1)) % 3

    def receive(self, move):
        assert self.is_present
        if move == ENTER:
            assert not self.unread
            is_field = not self.options or (self.options, self.selected) == (QUESTION, 2)
            self.entered.append(self.draft if is_field else (self.subject, self.selected))
        else:
            self.denied |= move == ("Escape",)
            self.unread.append((self.now + self.rng.randint(0, self.lag) * STEP, move))

    def rows(self):
        def wrapped(start, text):
            size = self.width - len(start) - 1
            size //= 1 if text.isascii() else 2
            parts = [
                line[at : at + size]
                for line in text.split("\n")
                for at in range(0, len(line) or 1, size)
            ]
            return [start + parts[0], *(" " * len(start) + part for part in parts[1:])]

        rule, shown = "─" * self.width, self.draft
        if self.folds and len(shown) > 100:
            shown = shown.replace(TEXTS[-1], "[Pasted text #1 +3 lines]")
        if not self.options:
            return ["● yes, word word", "", rule, *wrapped("❯ ", shown), rule, "  ? for shortcuts"]
        rows = [rule, f" Run {self.subject}?"]
        for at, label in enumerate(self.options):
            label = shown or label if (self.options, at) == (QUESTION, 2) else label
            rows += wrapped(f" {'❯' if at == self.selected else ' '} {at + 1}. ", label)
        return [*rows, "", " Enter to select"]

    def sight(self):
        if (rows := self.rows()) != self._seen[0]:
            emulator = Emulator(self.width, 40)
            emulator.feed(("\x1b[?2004h" + "\r\n".join(rows)).encode())
            self._seen = rows, vars(sight_of(self.manifest, emulator.screen, 0))
        known = {"now": self.now, "is_present": self.is_present, "has_read": not self.unread}
        return Sight(**self._seen[1] | known)

    def run(self, write):
        """Whether the script succeeded."""
        script = write(machine := TypingMachine(self.sight()))
        while self.now < 600:
            try:
                move = machine.step(script, self.sight())
            except StopIteration:
                return True
            except CodedError:
                return False
            if move is not None:
                self.receive(move)
            self.tick()
        raise AssertionError("the script never ended")


@pytest.mark.parametrize("seed", range(4))
def test_enter_submits_our_text_alone_and_success_means_that_it_did(seed):
    rng, outcomes = random.Random(seed), set()
    for _ in range(60):
        agent, text = Agent(rng, options=rng.choice(((), (), (), APPROVAL))), rng.choice(TEXTS)
        is_sent = agent.run(lambda machine, text=text: prompting.submit(machine, text))
        assert agent.entered == [text] * is_sent
        outcomes.add(is_sent)
    assert outcomes == {True, False}


@pytest.mark.parametrize("seed", range(4))
def test_enter_meets_only_the_chosen_option_of_the_question_that_was_seen(seed):
    rng, chosen = random.Random(seed), 0
    for _ in range(60):
        agent, option = Agent(rng, options=APPROVAL), rng.randrange(3)
        answer = rng.choice((Answer("choose", option), Answer("approve")))
        given = agent.sight().question, answer, rng.choice((0, 0.5))
        is_sent = agent.run(lambda machine, given=given: answering.give(machine, *given))
        assert agent.entered == [("make", answer.option)] * is_sent
        chosen += is_sent
    assert chosen > 20


@pytest.mark.parametrize("seed", range(4))
def test_text_and_refusals_never_choose_an_option(seed):
    rng = random.Random(seed)
    for _ in range(60):
        agent = Agent(rng, options=rng.choice((APPROVAL, QUESTION)))
        answer = rng.choice((Answer("deny"), *(Answer("say", text=text) for text in TEXTS)))
        given = agent.sight().question, answer, 0.5
        is_sent = agent.run(lambda machine, given=given: answering.give(machine, *given))
        is_written = is_sent and answer.how == "say" and not answering.declines(answer, given[0])
        assert agent.entered == [answer.text] * is_written
        assert agent.denied == (is_sent and not is_written)


@pytest.mark.parametrize("kind", ["claude", "amp"])
def test_an_agent_that_behaves_gets_every_prompt_whether_or_not_its_box_is_known(kind):
    rng = random.Random(0)
    for text in TEXTS * 4:
        agent = Agent(rng, kind, is_kind=True)
        assert agent.run(lambda machine, text=text: prompting.submit(machine, text)), text
        assert agent.entered == [text]


def test_a_menu_that_no_rule_knows_gets_no_prompt():
    agent = Agent(random.Random(0), "maki", APPROVAL, is_kind=True)
    assert agent.sight().question is None
    assert not agent.run(lambda machine: prompting.submit(machine, "yes"))
    assert not agent.unread and not agent.entered


@pytest.mark.parametrize(
    ("draft", "text", "expected"),
    [
        ("[Pasted Content 3007 chars]", "anything", True),
        ("[paste #1 +41 lines]", "anything", True),
        ("/exit [print]", "/exit", True),
        ("ls", "!ls", True),
        ("line 38\nline 39\nline 40", "".join(f"line {n}\n" for n in range(41)), True),
        ("think[Pasted ~4 lines]", "anything", False),
        ("thinkhello", "hello", False),
        ("Ask me anything", "hello", False),
    ],
)
def test_our_text_is_known_in_a_box(draft, text, expected):
    assert is_ours(draft, text) == expected


def test_text_that_was_on_the_screen_before_is_no_echo():
    before = ["> run the tests", "Done.", ">"]
    assert not has_appeared(before, ["Done.", "> run the tests │"], "run the tests")
    assert has_appeared(before, [*before[:2], "> run the", "  tests"], "run the tests")
    assert not has_appeared(before, ["Do you trust this folder?"], "trust")


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        (APPROVAL, "3", Answer("choose", 2)),
        (APPROVAL, "yes", Answer("say", text="yes")),
        (APPROVAL, "1 more thing", Answer("say", text="1 more thing")),
        (QUESTION, "blue", Answer("choose", 1)),
    ],
)
def test_only_a_bare_number_or_label_names_an_option(options, text, expected):
    assert meaning_of(text, Agent(random.Random(0), options=options).sight().question) == expected


@pytest.mark.parametrize(
    ("screen", "may_be_asking"),
    [
        ("Trust this folder?\n❯ 1. Yes\n  2. No", True),
        ("Read the terms above.\nPress Enter to continue...", True),
        ("> 1. add a test\n  2. run it\nDone.\n>", False),
        ("It says: press Enter to continue.\n> \nEnter to submit", False),
    ],
)
def test_a_screen_that_no_rule_knows_is_not_typed_at_if_it_ends_as_a_dialog(screen, may_be_asking):
    assert Sight(0, screen.split("\n")).may_be_asking == may_be_asking


def test_our_own_numbered_list_is_not_taken_for_a_menu():
    machine, text = TypingMachine(Sight(0, [">"], takes_pastes=True)), "1. add a test\n2. run it"
    script, shown = prompting.submit(machine, text), ["> 1. add a test", "  2. run it"]
    assert machine.step(script, machine.sight) == PasteText(text)
    assert next(filter(None, (machine.step(script, Sight(n, shown)) for n in range(1, 9)))) == ENTER


def test_a_sentence_does_not_start_with_the_key_for_yes_where_letters_are_keys():
    sight = Sight(0, ["Press y to delete it all"], AgentState.BLOCKED)
    machine = TypingMachine(sight)
    with pytest.raises(CodedError, match="no known way to take text"):
        machine.step(answering.give(machine, None, Answer("say", text="you must not")), sight)
