"""The index of earlier conversations."""

import json
import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from compat.agents.detection import bundled_library
from herdrmux.errors import CodedError
from herdrmux.system.history import index
from herdrmux.system.history.shelves import shelves_of

RECORDED = Path(__file__).parents[1] / "agents/transcripts"
PLACES = {
    "claude": ".claude/projects/p/a.jsonl",
    "codex": ".codex/sessions/2026/12/29/rollout-1-a.jsonl",
    "copilot": ".copilot/session-state/a/events.jsonl",
    "gemini": ".gemini/tmp/p/chats/session-1-a.jsonl",
    "pi": ".pi/agent/sessions/p/1_a.jsonl",
    "qwen": ".qwen/projects/p/chats/a.jsonl",
}
MANIFESTS = list(bundled_library())


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "state_folder", lambda: tmp_path / "state")
    return tmp_path


def search(home, query, **variables):
    index.update(shelves_of(MANIFESTS, {"HOME": str(home), **variables}))
    return index.search(query, 20)


def ids(home, query):
    return [each.id for each in search(home, query)]


def say(home, name, *texts, time=1, folder=".claude"):
    (path := home / folder / f"projects/p/{name}.jsonl").parent.mkdir(parents=True, exist_ok=True)
    stamps = {"type": "user", "sessionId": name, "cwd": "/src", "timestamp": time}
    with path.open("a") as file:
        file.writelines(json.dumps({**stamps, "message": {"content": t}}) + "\n" for t in texts)
    return path


def on_disk():
    return b"".join(path.read_bytes() for path in index.index_folder().iterdir())


def test_every_agents_recorded_conversation_is_found_with_its_directory(home):
    for kind, place in PLACES.items():
        (home / place).parent.mkdir(parents=True)
        shutil.copy(RECORDED / f"{kind}.jsonl", home / place)
    (home / ".gemini/tmp/p/.project_root").write_text("/tmp/demo\n")
    (folder := home / ".local/share/opencode").mkdir(parents=True)
    with closing(sqlite3.connect(folder / "opencode.db", isolation_level=None)) as database:
        database.executescript(
            """create table session (id, parent_id, directory, time_updated);
            create table message (id, session_id, time_created, data);
            create table part (id, message_id, data);
            insert into session values ('s', null, '/here', 9000);"""
        )
        for n, line in enumerate((RECORDED / "opencode.jsonl").read_text().splitlines()):
            database.execute("insert into message values (?1, 's', ?2, ?3)", (f"m{n}", n, line))
            for part in json.loads(line)["parts"]:
                database.execute("insert into part values (1, ?, ?)", (f"m{n}", json.dumps(part)))
        found = search(home, "two")
        assert sorted(each.kind for each in found) == sorted([*PLACES, "opencode"])
        assert all(each.id and each.time and each.directory.startswith("/") for each in found)
        database.execute("delete from session")
    assert sorted(each.kind for each in search(home, "two")) == sorted(PLACES)


def test_all_words_must_occur_and_those_close_together_come_first(home):
    say(home, "near", "the retry loop hangs", time=1)
    say(home, "apart", "retry it", "filler " * 1000, "another loop", time=2)
    say(home, "newest", "Retrying the loop", time=3)
    say(home, "half", "retry", time=4)
    assert ids(home, "retry loop") == ["newest", "near", "apart"]
    assert ids(home, '"retry loop"') == ["near"]
    assert ids(home, "") == ["half", "newest", "apart", "near"]
    (found,) = search(home, "another")
    assert found.title == "retry it" and found.excerpt == "another loop"


@pytest.mark.parametrize(
    "query",
    ["cart.py", "CAFE", "カート", "NOT", "a-b", "NEAR(", "x:y", '"cart', "cart*", "^cart \udc80"],
)
def test_a_query_is_words_and_never_syntax(home, query):
    say(home, "one", "cart.py at the café: 買い物カートを直す, not a-b, near x:y \ud83d \0")
    say(home, "other", "something else")
    assert ids(home, query) == ["one"]
    assert ids(home, "*") == []


def test_it_follows_what_is_appended_half_written_or_rewritten(home):
    path = say(home, "a", "first")
    assert ids(home, "first") == ["a"]
    whole = say(home, "a", "second", "third").read_bytes()
    path.write_bytes(whole[:-9])
    assert (ids(home, "first second"), ids(home, "third")) == (["a"], [])
    path.write_bytes(whole + b"not json\n")
    assert search(home, "third")[0].excerpt.split() == ["third"]
    path.write_text("")
    say(home, "a", "rewritten " * 99)
    assert (ids(home, "first"), ids(home, "rewritten")) == ([], ["a"])


def test_it_is_made_when_asked_for_is_private_forgets_and_can_be_cleared(home):
    path = say(home, "a", "swordfish")
    say(home, "b", "elsewhere", folder="other")
    assert index.search("swordfish", 9) == [] and not index.index_folder().exists()
    assert len(search(home, "elsewhere", CLAUDE_CONFIG_DIR=str(home / "other"))) == 1
    assert ids(home, "swordfish") == ["a"] and b"swordfish" in on_disk()
    for each in (index.index_folder(), *index.index_folder().iterdir()):
        assert not each.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    path.unlink()
    assert index.search("swordfish", 9) == []
    assert ids(home, "") == ["b"] and b"swordfish" not in on_disk()
    index.clear()
    assert on_disk() == b"" and (home / "other/projects/p/b.jsonl").exists()


def test_a_damaged_index_is_made_again_and_an_impossible_one_is_explained(home):
    say(home, "a", "first")
    os.mkfifo(home / ".claude/projects/p/pipe.jsonl")
    ids(home, "")
    next(index.index_folder().iterdir()).write_bytes(b"damaged" * 999)
    assert ids(home, "first") == ["a"]
    shutil.rmtree(index.index_folder())
    index.index_folder().touch()
    with pytest.raises(CodedError, match="cannot be used"):
        ids(home, "first")
