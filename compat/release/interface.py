"""The flags and stored names of whichever herdrmux is installed. As a script, it prints them.

It also runs inside a release, so it finds things by their names and not by their modules.
"""

import contextlib
import dataclasses
import importlib
import io
import json
import pkgutil
import re
from typing import get_args

import herdrmux
from herdrmux.cli.failure import Failure
from herdrmux.cli.launcher import run
from herdrmux.cli.verbs import VERBS
from herdrmux.model.saving import details
from herdrmux.model.world import World
from herdrmux.plugins import python_host  # has `declarations` in every release
from herdrmux.server.continuity import state
from herdrmux.server.continuity.arrival import Connections

_HOLDERS = "World", "Session", "Window", "Pane", "Link", "Client"
_RECORDS = "PasteBuffer Machine ImportPlan Arguments Declared TerminalSettings ScrollTimes"


def verbs():
    """By a verb's or subcommand's words, what its help says that it takes."""
    found, due = {}, sorted(VERBS)
    for path in due:
        text = _help(path)
        usage = text.partition("\n\n")[0].removeprefix(f"usage: herdrmux {path}")
        while (shorter := re.sub(r"\[[^][]*\]", "", usage)) != usage:
            usage = shorter
        arguments = len(_rows(text, "Arguments"))
        found[path] = {"needs": len(usage.split()), "arguments": arguments, "flags": _flags(text)}
        names = [name for name, _ in _rows(text, "Commands") if name != "(none)"]
        names += re.findall(r"[\w-]+", "".join(re.findall(r"\{.*?\}", usage)))
        due += [f"{path} {name}" for name in names if path in VERBS]
    return found


def _help(path):
    with (
        contextlib.redirect_stdout(io.StringIO()) as text,
        contextlib.suppress(SystemExit, Failure),
    ):
        run(["herdrmux", "-S", "unused", *path.split(), "--help"])
    return text.getvalue()


def _rows(text, title):
    section = "".join(re.findall(rf"(?ims)^{title}:\n(.*?)(?:\n\n|\Z)", text))
    return re.findall(r"(?m)^  (\S.*?)(?:  |$)(.*(?:\n   .*)*)", section)


def _flags(text):
    """A flag takes `nothing`, `a value`, `a value or nothing`, or one of a list of words."""
    flags = dict.fromkeys(("-h", "--help") if text else (), "nothing")
    for spelled, about in _rows(text, "Options"):
        takes = "a value" if " " in spelled.rpartition(", ")[2] else "nothing"
        takes += " or nothing" * spelled.endswith("]")
        listed = re.search(r"\[possible values: (.*)\]", about)
        for name in spelled.split(", "):
            flags[name.split()[0]] = listed[1].split(", ") if listed else takes
    return flags


def commands():
    """tmux's and our own, each with its alias, and its flags in getopt's notation."""
    signatures = (each.signature for each in python_host.declarations().values())
    return {each.name: [each.alias or "", *re.findall(r".:*", each.flags)] for each in signatures}


def stored_names():
    """Each as a path from one of the records that are stored on their own."""
    known = {}
    for module in pkgutil.walk_packages(herdrmux.__path__, "herdrmux."):
        if not re.search("__main__|[.]cli[.]", module.name):
            known |= vars(importlib.import_module(module.name))
    roots = {name: known[name] for name in _RECORDS.split()}
    roots |= {name: getattr(details, name) for name in _HOLDERS}
    roots |= {"State": state.State, "Connections": Connections}
    roots["Attach"] = known.get("RemoteAttach") or known["Visit"]
    no_world = type("NoWorld", (), {"panes": {}, "windows": {}, "sessions": {}})
    codec = details.Details(no_world, {}).codec.including(known["Descriptor"], (int, int))
    apart = {*roots.values(), World, known["Environment"], known["CommandList"]}

    def paths(record, prefix, above):
        left_out = getattr(details, "LEFT_OUT", {}).get(record, ())
        for name, hint in codec.fields(record).items():
            if name not in left_out:
                yield f"{prefix}.{name}"
                for part in _records_in(hint) - above:
                    yield from paths(part, f"{prefix}.{name}", above | {part})

    return sorted({path for name, record in roots.items() for path in paths(record, name, apart)})


def _records_in(hint):
    if isinstance(hint, type) and (dataclasses.is_dataclass(hint) or hasattr(hint, "_fields")):
        return {hint}
    return {record for part in get_args(hint) for record in _records_in(part)}


if __name__ == "__main__":
    print(json.dumps({"verbs": verbs(), "commands": commands(), "stored-names": stored_names()}))
