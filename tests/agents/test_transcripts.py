"""The files in transcripts/ are cut from what the real agents wrote, against a scripted model."""

import json
import random
import sqlite3
import subprocess
from datetime import datetime
from pathlib import Path

import pytest

from compat.agents.detection import bundled_library
from herdrmux.agents.detection.identify import AgentProcess
from herdrmux.agents.keystrokes import Keystrokes, Submission
from herdrmux.agents.outcomes import Ending
from herdrmux.agents.transcripts.binding import CandidateTranscript, Claimant, bind
from herdrmux.agents.transcripts.digest import Digest
from herdrmux.agents.transcripts.entries import BackgroundJob, JobsEnded, UserMessage
from herdrmux.agents.transcripts.failures import failure
from herdrmux.agents.transcripts.readers import READERS
from herdrmux.agents.transcripts.record import Record
from herdrmux.api.pane_io.scrollback import is_repetitive
from herdrmux.system.transcripts.json_lines import Folder, JsonLines
from herdrmux.system.transcripts.locator import Locator
from herdrmux.system.transcripts.opencode_database import Database


def lines_of(kind):
    return (Path(__file__).parent / f"transcripts/{kind}.jsonl").read_text().splitlines(True)


def entries_of(kind):
    return [entry for line in lines_of(kind) for entry in READERS[kind](Record(json.loads(line)))]


def turns_of(kind):
    """The ending and the usage after each prompt's first turn, by the prompt's last word."""
    digest, turns, seen = Digest(), {}, set()
    for entry in entries_of(kind):
        digest.take([entry])
        if isinstance(entry, UserMessage):
            word = entry.text.split()[-1]
            word += "-denied" * (word in seen)
            seen.add(word)
        if digest.prompts and digest.started == digest.prompts[-1].time:
            turns[word] = digest.ending, digest.usage
    return turns


@pytest.mark.parametrize("kind", READERS)
def test_each_reader_tells_answers_errors_and_tokens(kind):
    turns = turns_of(kind)
    (said, first), (tool, second), (failed, _) = (turns[n] for n in ("one\\ntwo", "tool", "fail"))
    assert (said.outcome, said.answer, first.input, first.output) == ("ok", "one\ntwo", 100, 20)
    assert (tool.outcome, tool.answer) == ("ok", "All done.")
    assert second.model and second.tokens % 120 == 0
    assert kind == "codex" or second.tokens == 360  # whose totals include the turns cut out
    assert (failed.outcome, failed.answer) == ("failed", "")
    assert failed.message.endswith("The mock refused this request.") and "{" not in failed.message
    interrupted = turns["long"][0]
    assert interrupted is None if kind == "qwen" else interrupted.outcome == "interrupted"
    assert kind == "pi" or turns["tool-denied"][0].outcome == "interrupted"


@pytest.mark.parametrize("kind", ["codex", "qwen"])
def test_a_usage_limit_is_told_from_a_bad_key(kind):
    turns = turns_of(kind)
    assert (turns["quota"][0].outcome, turns["auth"][0].outcome) == ("limited", "failed")


@pytest.mark.parametrize("kind", ["claude", "copilot", "qwen"])
def test_background_jobs_start_and_end(kind):
    entries = entries_of(kind)
    jobs = {entry.id: entry.kind for entry in entries if isinstance(entry, BackgroundJob)}
    ended = {jobs.get(entry.id) for entry in entries if isinstance(entry, JobsEnded)}
    assert (set(jobs.values()), ended - {None}) == ({"shell", "subagent"}, {"subagent"})


def spoiled(value, choose):
    if choose.random() < 0.1:
        return choose.choice([None, 7, -1, 1e400, "x", [], [3], {}, True, "0001-01-01T00:00:00"])
    if isinstance(value, dict):
        return {key: spoiled(each, choose) for key, each in value.items()}
    return [spoiled(each, choose) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("kind", READERS)
def test_readers_skip_what_they_do_not_know(kind):
    choose, digest = random.Random(1), Digest()
    for line in lines_of(kind) * 20:
        digest.take(READERS[kind](Record(spoiled(json.loads(line), choose))))
    assert digest.prompts
    foreign = (json.loads(line) for line in lines_of("codex" if kind != "codex" else "pi"))
    assert not any(isinstance(e, Ending) for each in foreign for e in READERS[kind](Record(each)))


@pytest.mark.parametrize(
    ("error", "resets"),
    [
        ("You’ve hit your usage limit. Try again at 4:31 PM.", "2026-03-10 16:31:59"),
        ("You’ve hit your usage limit. Try again at 3:00 PM.", "2026-03-10 15:00:59"),
        ("You've hit your session limit · resets 9:10am (America/Chicago)", "2026-03-11 09:10:59"),
        ("You've hit your weekly limit · resets Mar 14 at 12am", "2026-03-14 00:00:59"),
        ("Usage limit, or try again at Jan 2nd, 2027 1:05 AM.", "2027-01-02 01:05:59"),
        ("You have hit your ChatGPT usage limit. Try again in ~90 min.", "2026-03-10 16:30:20"),
        ("You've hit your rate limit. It will reset in 3 hours 49 minutes", "2026-03-10 18:49:20"),
        ("Usage limit. Try again at 77:99 PM", None),
    ],
)
def test_a_limit_lifts_when_its_message_says(error, resets):
    ending = failure(datetime(2026, 3, 10, 15, 0, 20).timestamp(), error)
    assert ending.outcome == "limited"
    assert (ending.resets_at and str(datetime.fromtimestamp(ending.resets_at))) == resets


def pane(*submissions, conversation=""):
    return Claimant(["/here"], [Submission(*each) for each in submissions], conversation)


def file(name, *prompts, directory="/here"):
    return CandidateTranscript(name, directory, [UserMessage(*each) for each in prompts])


@pytest.mark.parametrize(
    ("panes", "files", "bound"),
    [
        ([pane((1, "x")), pane((1, "y"))], [file("Y", (2, "y")), file("X", (2, "x"))], "XY"),
        ([pane((1, "x")), pane((1, "x"))], [file("A", (2, "x")), file("B", (2, "x"))], "--"),
        ([pane((1, "x")), pane((1, "x"))], [file("A", (2, "x"))], "--"),
        ([pane((1, "x"))], [file("A", (2, "x")), file("B", (2, "x"))], "-"),
        ([pane((1, "x")), pane((3, "x"))], [file("A", (2, "x")), file("B", (4, "x"))], "AB"),
        (
            [pane((5, "x"))],
            [
                file("A", (2, "x")),
                file(
                    "B",
                    (
                        6,
                        "x",
                    ),
                    directory="/there",
                ),
            ],
            "-",
        ),
        ([pane((1, "x"))], [file("A", (2, "another's")), file("B", (900, "x"))], "-"),
        (
            [pane((1, "x"), conversation="A"), pane((1, "x"))],
            [file("A", (2, "x")), file("B", (2, "x"))],
            "-B",
        ),
        (
            [pane((1, "x"), (3, "/new"), (5, "x"), conversation="A")],
            [file("A", (2, "x")), file("B", (6, "x"))],
            "B",
        ),
        ([pane((1, "", "│ > recalled │"))], [file("A", (2, "recalled"))], "A"),
        ([pane((1, "", "> 1. Yes, proceed"))], [file("A", (2, "yes"))], "-"),
    ],
)
def test_a_pane_is_bound_only_where_one_conversation_is_left(panes, files, bound):
    found = bind(panes, files)
    assert "".join(found.get(n, "-") for n in range(len(panes))) == bound


def test_keys_tell_what_was_submitted():
    keys = Keystrokes()
    for text in (
        "\x1b[Ihi",
        "x\x7f ",
        "\x1b[200~a\rb\x1b[201~",
        "\r",
        "\x1b[A\x1b[13u",
        "\x1b[27u",
    ):
        keys.note(text, 5, lambda: ["> box", ""])
    assert list(keys.submissions) == [Submission(5, "hi a\rb"), Submission(5, "", "> box")]
    assert keys.cancelled == 5


def test_a_file_is_read_as_it_grows_and_its_end_first(tmp_path):
    header, *turn = lines_of("pi")[:3]
    padding = json.dumps({"type": "custom", "data": "x" * 10_000}) + "\n"
    path = tmp_path / "a.jsonl"
    path.write_text("\ufeff" + header + "".join(turn) + padding * 300 + "not json\n" + turn[0])
    transcript = JsonLines(str(path), READERS["pi"], "a")
    transcript.advance()
    assert transcript.is_current and not transcript.is_whole and transcript.digest.opened
    answer = turn[1].replace("two", "three").replace('"id":"', '"id":"2').replace("\n", "\r\n")
    for piece, expected in ((answer[:50], None), (answer[50:], "one\nthree")):
        with path.open("a") as growing:
            growing.write(piece)
        transcript.advance()
        assert (transcript.digest.ending and transcript.digest.ending.answer) == expected
    while not transcript.is_whole:
        transcript.advance()
    assert transcript.digest.usage.tokens == 240

    path.write_text(header)
    transcript.advance()
    assert transcript.digest.ending is None


def test_a_short_id_in_a_name_is_checked_against_the_header(tmp_path):
    whole = json.loads(lines_of("gemini")[0])["sessionId"]
    (tmp_path / f"session-{whole[:8]}.jsonl").write_text(lines_of("gemini")[0])
    folder = Folder(f"{tmp_path}/session-{{short_id}}.jsonl", READERS["gemini"])
    assert (folder.find(whole).id, folder.find(f"{whole[:8]}-other")) == (whole, None)
    (headless := tmp_path / "session-12345678.jsonl").write_text("".join(lines_of("gemini")[1:]))
    assert {each.id for each in folder.recent(0)} == {whole, str(headless)}


def test_a_row_of_the_database_is_read_again_until_it_is_complete(tmp_path):
    database = sqlite3.connect(path := str(tmp_path / "a ?.db"), isolation_level=None)
    database.executescript(
        """pragma journal_mode = wal;
        create table session (id, parent_id, directory, time_updated);
        create table message (id primary key, session_id, time_created, data);
        create table part (id primary key, message_id, data);
        insert into session values ('s', null, '/here', 9000), ('child', 's', '/here', 9000);"""
    )

    def write(at, message):
        row = message.pop("id"), at, json.dumps(message)
        database.execute("replace into message values (?, 's', ?, ?)", row)
        for part in message["parts"]:
            database.execute("replace into part values (?1, ?1, ?2)", (row[0], json.dumps(part)))

    prompt, answer = map(json.loads, lines_of("opencode")[:2])
    write(1, prompt)
    write(2, {**answer, "time": {"created": 2}})
    assert [each.id for each in Database(path).recent(0)] == ["s"]
    session = Database(path).find("s")
    session.advance()
    assert (len(session.digest.prompts), session.digest.ending) == (1, None)
    write(2, answer)
    session.advance()
    assert (session.digest.ending.answer, session.digest.usage.tokens) == ("one\ntwo", 120)
    database.close()


def test_pages_that_repeat_themselves_are_doubtful():
    assert is_repetitive(["> same", *["The same paragraph,", "once more.", ""] * 8, "? for help"])
    assert not is_repetitive([f"- finding {n}" for n in range(20)] + ["}", "end", "end"])


def test_a_long_prompt_is_no_command_wherever_it_is_cut():
    keys = Keystrokes()
    keys.note(f"look at {'/x' * 600}\r", 5, list)
    assert keys.last.typed.startswith("/") and keys.last.is_prompt


def test_a_file_that_is_written_anew_is_read_anew_though_it_is_no_shorter(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(text := "".join(lines_of("pi")[:3]))
    (transcript := JsonLines(str(path), READERS["pi"], "a")).advance()
    path.write_text(text.replace("two", "something else"))
    transcript.advance()
    assert transcript.digest.ending.answer == "one\nsomething else"


def test_a_slash_command_that_fails_has_not_the_last_turns_answer():
    digest, command = Digest(), "<command-message>review</command-message>"
    for kind, text, is_error in (
        ("assistant", "old", 0),
        ("user", command, 0),
        ("assistant", "", 1),
    ):
        record = {"type": kind, "message": {"content": text}, "isApiErrorMessage": is_error}
        digest.take(READERS["claude"](Record(record)))
    assert (digest.ending.outcome, digest.ending.answer) == ("failed", "")


PI_ID = json.loads(lines_of("pi")[0])["id"]


@pytest.mark.parametrize(
    ("mode", "arguments", "evidence"),
    [
        ("a", (), "a file that it holds open"),
        ("r", (), ""),
        ("r", (f"--session={PI_ID}",), "its arguments"),
        ("r", ("--fork", PI_ID), ""),
    ],
)
def test_an_open_file_or_an_argument_ties_a_process_to_it(tmp_path, mode, arguments, evidence):
    (folder := tmp_path / ".pi/agent/sessions/here").mkdir(parents=True)
    (path := folder / f"today_{PI_ID}.jsonl").write_text("".join(lines_of("pi")))
    apart = {"env": {"HOME": str(tmp_path)}, "start_new_session": True, "stdin": subprocess.PIPE}
    with path.open(mode) as file, subprocess.Popen(["cat"], stdout=file, **apart) as agent:
        process = AgentProcess("pi", agent.pid, arguments=arguments)
        locator = Locator(process, bundled_library().find("pi").transcripts)
        locator.look("")
    found = locator.transcript.path if locator.transcript else ""
    assert (locator.evidence, found) == (evidence, evidence and str(path.resolve()))
