"""All that it takes to start an agent again, and the part of it that a snapshot may hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import lru_cache
from typing import TYPE_CHECKING

from herdrmux.agents.manifests.manifest import Manifest, Resuming, Words
from herdrmux.agents.reports import Conversation, check_resume_argv
from herdrmux.agents.resuming.arguments import read_arguments
from herdrmux.agents.resuming.launch import AgentLaunch, Variables
from herdrmux.agents.resuming.resume import line_for
from herdrmux.agents.tracking import Tracking
from herdrmux.errors import CodedError
from herdrmux.late import LateModule
from herdrmux.stored import stored

if TYPE_CHECKING:
    from herdrmux.agents.resuming import secrets as secrecy
else:
    secrecy = LateModule("herdrmux.agents.resuming.secrets")

Finder = Callable[[str], Manifest | None]

BY_ARGUMENTS = "arguments"
# These choose any agent's profile, or where its requests go.
_COMMON_VARIABLES = (
    *("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "HERDR_AGENT"),
    *("*_PROXY", "*_proxy"),
)
# These describe the pane or its shell, which may be another by now.
_OF_THE_PANE = re.compile(
    "TMUX|TMUX_PANE|TERM|PWD|OLDPWD|SHLVL|_|LINES|COLUMNS|SSH_AUTH_SOCK|OSC7577_TOKEN"
    "|HERDR_(?!AGENT).*"
)


@stored(
    "kind name flags conversation command source program environment secrets is_whole "
    "directory doubt is_new forks asleep cut_off"
)
@dataclass(frozen=True)
class SavedAgent:
    kind: str
    name: str = ""
    flags: Words = ()  # its arguments, without its prompt or its choice of conversation
    conversation: Conversation | None = None
    command: Words = ()  # as it reported it
    source: str = ""  # of the command
    program: Words = ()  # empty, as are the next four fields, if its launch was not seen
    environment: Variables = ()
    secrets: Words = ()  # the names of variables whose values were left out
    is_whole: bool = False  # the environment is all that it had
    directory: str = ""
    doubt: str = ""  # why it may only be offered
    is_new: bool = False  # it has no conversation to lose
    forks: bool = False  # it is to have a copy of the conversation
    asleep: bool = False
    cut_off: str = ""  # its state, if it was busy


def saved_agent(known: Tracking, launch: AgentLaunch | None, find: Finder) -> SavedAgent | None:
    reported, process = known.resume, known.process
    kind = reported.kind if reported else process.kind if process else ""
    if not kind:
        return None
    agent = SavedAgent(kind, known.name, conversation=known.conversation)
    if reported is not None:
        agent = replace(agent, command=reported.argv, source=reported.source)
    if process is None or process.kind != kind or (manifest := find(kind)) is None:
        return agent
    if launch is None or launch.pid != process.pid:
        launch = AgentLaunch(process.pid, arguments=process.arguments)
    given = read_arguments(manifest.resuming, launch.arguments, launch.was_prompted)
    if known.conversation is None and given.conversation:
        named = Conversation(BY_ARGUMENTS, kind, given.conversation)
        agent = replace(agent, conversation=named, forks=given.forks)
    is_nameless = known.transcript and not (agent.conversation or agent.command)
    nameless = "its transcript does not name its conversation" if is_nameless else ""
    has_talked = known.keys.submissions or known.turn.is_open or known.turn.closed
    is_old = agent.conversation or agent.command or has_talked or given.has_dropped
    return replace(
        agent,
        flags=given.kept,
        program=launch.program,
        environment=launch.environment,
        is_whole=bool(launch.environment),
        directory=launch.directory,
        doubt=launch.doubt or given.doubt or nameless,
        is_new=launch.is_followed and known.account is not None and not is_old,
    )


@lru_cache(256)
def for_snapshot(agent: SavedAgent, manifest: Manifest | None) -> SavedAgent:
    """Only the variables that matter to it, and no secret's value."""
    known = [each for each in secrecy.secrets_in(agent.environment) if _is_no_setting(each)]
    chosen = [pair for pair in agent.environment if _choosing(manifest).match(pair[0])]
    secrets = [name for name, value in chosen if secrecy.is_secret(name, value, known)]
    lines = agent.program, agent.flags, agent.command
    program, flags, command = hidden = tuple(secrecy.hide_secrets(line, known) for line in lines)
    return replace(
        agent,
        program=program,
        flags=flags,
        command=command,
        environment=tuple(pair for pair in chosen if pair[0] not in secrets),
        secrets=(*agent.secrets, *secrets),
        is_whole=False,
        doubt=agent.doubt if hidden == lines else "an argument held a secret, which was not saved",
    )


def _is_no_setting(value: str) -> bool:
    """A variable with KEY or AUTH in its name may hold only a path, a count or a provider."""
    return not re.fullmatch(r"/.*|[0-9]{1,7}|[a-z]{1,10}", value)


@lru_cache(64)
def _choosing(manifest: Manifest | None) -> re.Pattern[str]:
    own = (f"{manifest.id.upper()}_*", *manifest.resuming.variables) if manifest else ()
    return re.compile("|".join(map(translate, (*_COMMON_VARIABLES, *own))))


def environment_for(
    agent: SavedAgent, manifest: Manifest | None, present: Mapping[str, str]
) -> dict[str, str]:
    """`present` is what the pane's shell has now. What the agent did not have, it does not get."""

    def is_recorded(name: str) -> bool:
        if agent.is_whole:
            return not _OF_THE_PANE.fullmatch(name)
        is_chosen = agent.environment and _choosing(manifest).match(name)
        return bool(is_chosen) and name not in agent.secrets

    kept = {name: value for name, value in present.items() if not is_recorded(name)}
    return kept | {name: value for name, value in agent.environment if is_recorded(name)}


def words_for(agent: SavedAgent, manifest: Manifest | None) -> Words:
    """Empty if there is no way to bring it back."""
    if agent.command and not agent.forks:
        return _reported_words(agent, manifest)
    if manifest is None:
        return ()
    resuming = manifest.resuming
    if agent.is_new:
        line = (manifest.command, *_verbs(resuming))
    elif agent.conversation and (resuming.conversation or agent.forks):
        line = line_for(resuming, agent.conversation.value, agent.forks)
    else:
        line = resuming.latest
    return (*(agent.program or line[:1]), *line[1:], *agent.flags) if line else ()


def takes_latest(agent: SavedAgent, manifest: Manifest | None) -> bool:
    """Whether its line asks for the directory's latest conversation, which may not be its own."""
    can_name = agent.forks or (manifest is not None and manifest.resuming.conversation)
    return not (agent.command or agent.is_new or (agent.conversation and can_name))


def _verbs(resuming: Resuming) -> Words:
    """A verb that comes before the flag for a conversation is needed for a new one too."""
    line = resuming.conversation
    return line[1:2] if line[2:] and line[2].startswith("-") and line[1].isalpha() else ()


def _reported_words(agent: SavedAgent, manifest: Manifest | None) -> Words:
    """An agent names its conversation there, but seldom its restrictions."""
    try:
        check_resume_argv(agent.command)
    except CodedError:
        return ()
    if manifest is None:
        return agent.command
    program, *rest = agent.command
    said = read_arguments(manifest.resuming, rest).groups
    given = read_arguments(manifest.resuming, agent.flags).groups
    more = (word for group in given if group not in said for word in group)
    is_own = agent.program and program in (manifest.command, *manifest.processes)
    return (*(agent.program if is_own else [program]), *rest, *more)


def after_restore(agents: Sequence[tuple[SavedAgent, str]], find: Finder) -> Iterator[SavedAgent]:
    """Each agent of a snapshot, given with its pane's directory, and now with every doubt."""
    agents = [(agent, agent.directory or directory) for agent, directory in agents]
    neighbours = Counter((agent.kind, directory) for agent, directory in agents)
    resumed: set[object] = set()
    for agent, directory in agents:
        manifest, doubt = find(agent.kind), ""
        lists = manifest.resuming.keep_lists if manifest and not agent.program else ()
        identity = (agent.kind, agent.conversation.value) if agent.conversation else None
        identity_or_command = identity or (agent.source, agent.kind, directory, agent.command)
        if takes_latest(agent, manifest):
            if neighbours[agent.kind, directory] > 1:
                doubt = "it can only open the latest conversation, which may be another agent's"
        elif identity_or_command in resumed and not (agent.forks or agent.is_new):
            doubt = "another pane has its conversation"
        if cut := [flag for flag in agent.flags if flag.partition("=")[0] in lists]:
            doubt = f"an earlier herdrmux saved only the first value of {cut[0].partition('=')[0]}"
        if not (agent.forks or agent.doubt or doubt):
            resumed.add(identity_or_command)
        yield replace(agent, directory=directory, doubt=agent.doubt or doubt)
