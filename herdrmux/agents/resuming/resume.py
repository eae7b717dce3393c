"""The command line that brings an agent's conversation back."""

import re
from collections.abc import Sequence

from herdrmux.agents.manifests.manifest import Manifest, Resuming, Words
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.agents.resuming.arguments import read_arguments
from herdrmux.language.patterns import time_limit


def resume_line(manifest: Manifest, conversation: str | None, arguments: Sequence[str]) -> Words:
    """With no conversation, or no way to name one, the latest. Empty if the agent has no such line.

    `arguments` are those that it was started with.
    """
    resuming, given = manifest.resuming, read_arguments(manifest.resuming, arguments)
    named = conversation or ("" if given.forks else given.conversation)
    line = line_for(resuming, named) if named and resuming.conversation else resuming.latest
    return (*line, *given.kept) if line else ()


def line_for(resuming: Resuming, conversation: str, forks: bool = False) -> Words:
    line = resuming.fork if forks else resuming.conversation
    values = {"id": conversation, "path": conversation}
    with time_limit():
        for pattern, special in () if forks else resuming.special_ids:
            if match := rust_regex(pattern).fullmatch(conversation):
                line, values = special, values | match.groupdict("")
                break
    if any(value.startswith("-") for value in values.values()):  # it would be taken for a flag
        return ()
    return tuple(re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], name[0]), w) for w in line)
