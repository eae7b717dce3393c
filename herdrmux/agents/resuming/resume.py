"""The command line that brings an agent's conversation back."""

import re
from collections.abc import Sequence

from herdrmux.agents.manifests.manifest import Manifest, Resuming, Words
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.language.patterns import time_limit


def resume_line(manifest: Manifest, conversation: str | None, arguments: Sequence[str]) -> Words:
    """With no conversation, or no way to name one, the latest. Empty if the agent has no such line.

    Of the `arguments` that it was started with, only the listed flags stay: never a first prompt.
    """
    resuming = manifest.resuming
    by_id = conversation if resuming.conversation else None
    line = resuming.latest if by_id is None else _line_for(resuming, by_id)
    return (*line, *kept_flags(resuming, arguments)) if line else ()


def kept_flags(resuming: Resuming, arguments: Sequence[str]) -> Words:
    kept, words = [], iter(arguments)
    for word in words:
        name, has_value, _ = word.partition("=")
        if word == "--":
            break
        if name in resuming.keep_switches or (has_value and name in resuming.keep_options):
            kept.append(word)
        elif word in resuming.keep_options and (value := next(words, None)) is not None:
            kept += [word, value]
    return tuple(kept)


def _line_for(resuming: Resuming, conversation: str) -> Words:
    line, values = resuming.conversation, {"id": conversation}
    with time_limit():
        for pattern, special in resuming.special_ids:
            if match := rust_regex(pattern).fullmatch(conversation):
                line, values = special, values | match.groupdict("")
                break
    if any(value.startswith("-") for value in values.values()):  # it would be taken for a flag
        return ()
    return tuple(re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], name[0]), w) for w in line)
