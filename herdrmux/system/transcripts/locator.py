"""Ties running agents to their transcripts, by evidence alone."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import psutil

from herdrmux.agents.detection.identify import AgentProcess
from herdrmux.agents.keystrokes import TAIL_LENGTH, Submission
from herdrmux.agents.manifests.manifest import Transcripts
from herdrmux.agents.transcripts import binding
from herdrmux.agents.transcripts.readers import READERS
from herdrmux.system import processes
from herdrmux.system.transcripts.json_lines import Folder, parsed
from herdrmux.system.transcripts.opencode_database import Database
from herdrmux.system.transcripts.places import files_in, first_path
from herdrmux.system.transcripts.store import Store, Transcript

# A process's start, and a file's time, are only known so well.
_CLOCK_SECONDS = 2.0
# A rival's record of the same prompt is given this long to reach the disk.
_RIVAL_SECONDS = 0.4
_RECORD_BYTES = 1 << 16
_ID = re.compile(r"[\w.-]{1,200}")
_ID_ARGUMENT = re.compile(r"(?=.*[0-9])\w[\w-]{15,200}")


class Locator:
    """For one process of an agent."""

    def __init__(self, process: AgentProcess, places: Transcripts) -> None:
        self.process, self.places = process, places
        self.folder = ""  # empty while there is none
        self.transcript: Transcript | None = None
        self.evidence = ""
        self.claimed = ""  # the conversation that the agent's own record names
        self.is_contested = False  # a transcript has its prompt, but may be another agent's
        self.store: Store | None = None
        self.started = 0.0

    def look(self, reported: str) -> None:
        """By all evidence but prompts. `reported` is the conversation that the pane has so far."""
        if (store := self.store or self._open_store()) is None:
            return
        self.claimed = self._claim()
        wanted, known = self.claimed or reported, self.transcript
        if wanted and not (known and wanted in (known.id, known.path)):
            evidence = "its record of its process" if self.claimed else "an earlier report"
            self.take(store.find(wanted), evidence)
        elif known is None:
            self.take(self._held_open(store), "a file that it holds open")
            if self.transcript is None:
                self.take(self._named_in_arguments(store), "its arguments")

    def take(self, transcript: Transcript | None, evidence: str) -> None:
        self.transcript = transcript if transcript and transcript.id else None
        self.evidence = evidence if self.transcript else ""

    def claimant(self, submissions: Sequence[Submission]) -> binding.Claimant:
        pid, words = self.process.pid, self._words()
        directories = [processes.resolve_path(pid, word) for word in (".", *words)]
        if self.transcript is not None:
            return binding.Claimant(directories, submissions, self.transcript.id)
        given = [Submission(self.started, word[-TAIL_LENGTH:]) for word in words]
        return binding.Claimant(directories, [*given, *submissions])

    def _words(self) -> list[str]:
        return [re.sub("^--?[a-z-]+=", "", word) for word in self.process.arguments]

    def _open_store(self) -> Store | None:
        try:
            process = psutil.Process(self.process.pid)
            environment, self.started = process.environ(), process.create_time() - _CLOCK_SECONDS
        except psutil.Error:
            return None
        folder = first_path(self.places.folder, environment)
        folder = folder and processes.resolve_path(self.process.pid, folder)
        if not os.path.isdir(folder):
            return None
        self.folder = os.path.realpath(folder)
        files, reader = files_in(self.folder, self.places, environment), self.places.reader
        self.store = Database(files) if reader == "opencode" else Folder(files, READERS[reader])
        return self.store

    def _pids(self) -> list[int]:
        """The nearest first: a launcher's child comes before an agent that it runs as a tool."""
        with suppress(OSError):
            group = os.getpgid(self.process.pid)
            members = (each.pid for each in processes.group_members(group, group))
            return [self.process.pid, *(pid for pid in members if pid != self.process.pid)]
        return []

    def _claim(self) -> str:
        for pid in self._pids() if self.places.process else ():
            if found := set(filter(_ID.fullmatch, self._claims_of(pid))):
                return found.pop() if len(found) == 1 else ""
        return ""

    def _claims_of(self, pid: int) -> Iterator[str]:
        name = self.places.process.replace("{pid}", str(pid))
        before, has_id, after = name.partition("{id}")
        for path in glob.iglob(name.replace("{id}", "*"), root_dir=self.folder):
            whole = os.path.join(self.folder, path)
            with suppress(OSError):
                if not os.path.isfile(whole) or os.path.getmtime(whole) < self.started:
                    continue  # left by an earlier process with that pid
                if has_id:
                    yield path.removeprefix(before).removesuffix(after)
                else:
                    with open(whole, "rb") as file:
                        yield parsed(file.read(_RECORD_BYTES))[self.places.process_key].text

    def _held_open(self, store: Store) -> Transcript | None:
        """For writing: a list of old conversations has many open for reading."""
        paths: set[str] = set()
        for pid in self._pids() if isinstance(store, Folder) else ():
            with suppress(psutil.Error, OSError):
                files = psutil.Process(pid).open_files()
                paths |= {each.path for each in files if getattr(each, "mode", "") != "r"}
        held = [path for path in paths if isinstance(store, Folder) and store.holds(path)]
        return store.find(held[0]) if len(held) == 1 else None

    def _named_in_arguments(self, store: Store) -> Transcript | None:
        if any(re.match("-*fork", word) for word in self.process.arguments):
            return None  # which names the parent
        for word in self._words():
            is_path = isinstance(store, Folder) and store.holds(word)
            if (is_path or _ID_ARGUMENT.fullmatch(word)) and (found := store.find(word)):
                return found
        return None


def bind_by_prompts(agents: Sequence[tuple[Locator, Sequence[Submission]]], now: float) -> None:
    """`agents` are all those that keep their transcripts in one place."""
    claimed = {locator.claimed for locator, _ in agents}
    unclaimed = [(each, each.claimant(sent)) for each, sent in agents if not each.claimed]
    waiting = [
        submission.time
        for locator, claimant in unclaimed
        for submission in binding.unrecorded(
            claimant.submissions,
            list(locator.transcript.digest.prompts if locator.transcript else ()),
        )
    ]
    if not waiting or (store := agents[0][0].store) is None:
        return
    found = {each.id: each for each in store.recent(min(waiting) - _CLOCK_SECONDS)}
    own = {each.transcript.id: each.transcript for each, _ in unclaimed if each.transcript}
    for transcript in own.values():
        found.pop(transcript.path, None)  # the same file, under its path
    candidates = {
        name: binding.CandidateTranscript(name, _directory(each), list(each.digest.prompts))
        for name, each in (own | found).items()
        if name not in claimed
    }
    evidence = [claimant for _, claimant in unclaimed], list(candidates.values())
    bound = binding.bind(*evidence)
    for at, names in binding.fitting(*evidence).items():
        unclaimed[at][0].is_contested = bool(names) and at not in bound
    for at, name in bound.items():
        locator, claimant = unclaimed[at]
        is_settled = now - candidates[name].prompts[0].time >= _RIVAL_SECONDS
        if is_settled and name != claimant.conversation:
            locator.take(store.find(name), "the prompt that it was sent")


def _directory(transcript: Transcript) -> str:
    directory = transcript.digest.opened.directory if transcript.digest.opened else ""
    return os.path.realpath(directory) if directory.startswith("/") else directory
