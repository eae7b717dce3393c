"""An agent as a snapshot remembers it, and the line that brings it back."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from herdrmux.agents.manifests.manifest import Manifest, Words
from herdrmux.agents.reports import Conversation, check_resume_argv
from herdrmux.agents.resuming.resume import kept_flags, resume_line
from herdrmux.agents.tracking import Tracking
from herdrmux.errors import CodedError
from herdrmux.stored import stored

Finder = Callable[[str], Manifest | None]


@stored("kind name flags conversation command source")
@dataclass(frozen=True)
class SavedAgent:
    kind: str
    name: str = ""
    flags: Words = ()  # those that its manifest keeps: never a prompt
    conversation: Conversation | None = None
    command: Words = ()  # as it reported it
    source: str = ""  # of the command


def saved_agent(known: Tracking, find: Finder, resumed: SavedAgent | None) -> SavedAgent | None:
    """`resumed` is what the pane was restored with. It stands until the agent says otherwise."""
    reported = known.resume
    kind = reported.kind if reported else known.process.kind if known.process else ""
    if not kind:
        return resumed
    manifest = find(kind)
    arguments = known.process.arguments if known.process else ()
    flags = kept_flags(manifest.resuming, arguments) if manifest else ()
    if reported is not None:
        return SavedAgent(
            kind, known.name, flags, known.conversation, reported.argv, reported.source
        )
    if known.conversation is None and resumed is not None and resumed.kind == kind:
        return resumed
    return SavedAgent(kind, known.name, flags, known.conversation)


def resume_lines(agents: Sequence[tuple[SavedAgent, str]], find: Finder) -> Iterator[Words]:
    """A line for each agent and its directory; an empty one where it is not to be resumed."""
    neighbours = Counter((agent.kind, directory) for agent, directory in agents)
    resumed: set[object] = set()
    for agent, directory in agents:
        by_command = agent.source, agent.kind, directory, agent.command
        identity = agent.conversation or by_command
        is_named = agent.command or agent.conversation
        if identity in resumed or not (is_named or neighbours[agent.kind, directory] == 1):
            yield ()
        else:
            resumed.add(identity)
            yield _line(agent, find(agent.kind))


def _line(agent: SavedAgent, manifest: Manifest | None) -> Words:
    if agent.command:
        try:
            check_resume_argv(agent.command)
        except CodedError:
            return ()
        has_flags = manifest is None or kept_flags(manifest.resuming, agent.command[1:])
        return agent.command if has_flags else (*agent.command, *agent.flags)
    conversation = agent.conversation.value if agent.conversation else None
    return resume_line(manifest, conversation, agent.flags) if manifest else ()
