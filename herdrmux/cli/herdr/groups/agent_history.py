"""`agent history`: earlier conversations, by their words. On this machine it needs no server."""

import os
import shlex
import sys
import time

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Json, Misuse, Subcommand, Value
from herdrmux.cli.herdr.values import NUMBER

_LIMIT = 10
_LINE_LENGTH = 160


def _history(call: VerbCall) -> None:
    query = " ".join(f'"{w}"' if _is_phrase(w) else w for w in call.values.get("words", ()))
    limit = call.values.get("limit", _LIMIT)
    if call.values.get("clear"):
        if query:
            raise Misuse("--clear takes no words")
        _clear(call)
        return
    if call.invocation.is_for_elsewhere:
        result = call.api.call("agent.history", query=query, limit=limit)
    else:
        result = {"type": "agent_history", "conversations": _search_here(query, limit)}
    if call.is_for_a_person:
        print("\n\n".join(map(_described, result["conversations"])) or "No conversation was found.")
    else:
        call.show(result)


def _is_phrase(word: str) -> bool:
    """The shell has taken its quotes."""
    return " " in word and '"' not in word


def _clear(call: VerbCall) -> None:
    from herdrmux.system.history import index  # slow to load, as below

    if call.invocation.is_for_elsewhere:
        call.api.call("agent.clear_history")
    else:
        index.clear()
    call.show_text({"type": "ok"}, "")


def _search_here(query: str, limit: int) -> list[Json]:
    from herdrmux.agents.manifests.library import Library
    from herdrmux.system.files.manifest_files import manifest_files
    from herdrmux.system.history import index
    from herdrmux.system.history.shelves import shelves_of

    def show(text: str) -> None:
        if os.isatty(2):
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)

    shelves = shelves_of(Library(manifest_files), os.environ)
    try:
        index.update(shelves, lambda percent: show(f"Indexing conversations: {percent}%"))
    finally:
        show("")
    return [each._asdict() for each in index.search(query, limit)]


def _described(found: Json) -> str:
    from herdrmux.cli.herdr.tables import cell_text

    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(found["time"]))
    lines = [f"{when}  {found['kind']}  {found['title'][:_LINE_LENGTH]}"]
    lines.append("  " + " ".join(found["excerpt"][:_LINE_LENGTH].split()))
    if found["id"] and found["directory"]:
        words = "agent", "resume", found["kind"], found["id"], "--cwd", found["directory"]
        lines.append(f"  herdrmux {shlex.join(words)}")
    return "\n".join(map(cell_text, lines))


COMMAND = Subcommand(
    "history",
    "Search the earlier conversations of all agents",
    _history,
    [
        Argument("words", Value("WORDS"), "what they hold; default: the latest", Count.ANY_WORDS),
        Flag("--limit", NUMBER, f"how many to show; default: {_LIMIT}"),
        Flag("--clear", None, "delete the index; the agents' own files stay"),
    ],
    "The first search makes a private index of prompts and answers. Each result has the command "
    "that resumes it.",
)
