"""Where an agent keeps its transcripts, given its environment."""

import glob
import os
from collections.abc import Mapping

from herdrmux.agents.manifests.manifest import Transcripts, Words


def first_path(paths: Words, environment: Mapping[str, str]) -> str:
    """The first whose variable is set."""
    home = environment.get("HOME") or os.path.expanduser("~")
    for path in paths:
        if path.startswith("$"):
            name, slash, rest = path[1:].partition("/")
            path = environment.get(name, "") and environment[name] + slash + rest
        if path := home + path[1:] if path.startswith("~/") else path:
            return path
    return ""


def files_in(folder: str, places: Transcripts, environment: Mapping[str, str]) -> str:
    """The path of a database, or else a glob that may hold `{id}` or `{short_id}`."""
    if places.reader == "opencode":
        return os.path.join(folder, first_path(places.files, environment))
    escaped = {name: glob.escape(value) for name, value in environment.items()}
    return os.path.join(glob.escape(folder), first_path(places.files, escaped))
