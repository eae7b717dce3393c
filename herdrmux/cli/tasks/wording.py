"""The results of the `task` verbs, for a person."""

import time
from collections.abc import Iterator

from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.herdr.tables import broken, terminal_columns
from herdrmux.wire.tasks import describe_conflict, some, visible

HEADINGS = ("TASK", "AGENT", "STATE", "OUTCOME", "LINES", "AHEAD", "BEHIND", "CHECK", "CONFLICTS")
_COLOURS = {"+": "32", "-": "31", "@": "36", " ": "0", "\\": "0"}


def say(*lines: str) -> None:
    for line in lines:
        print(*map(visible, line.split("\n")), sep="\n", flush=True)


def tell(*sentences: str) -> None:
    """As `say`, but no word is cut at the terminal's edge."""
    for line in (line for text in sentences for line in text.split("\n")):
        say(*broken(visible(line), terminal_columns(), "  " * line.startswith(" ")))


def lines_changed(task: Json) -> str:
    return f"+{task['added']} -{task['removed']}"


def last_check(task: Json) -> str:
    check = task.get("check")
    return (
        ("passed" if check["passed"] else "failed") + " (old)" * check["is_stale"] if check else ""
    )


def conflicts(task: Json) -> list[str]:
    return [describe_conflict(each["with"], each["files"]) for each in task["conflicts"]]


def row(task: Json) -> list[object]:
    return [
        *(task["name"], task.get("agent"), task["state"].replace("_", " "), task.get("outcome")),
        *(lines_changed(task), task["ahead"], task["behind"], last_check(task)),
        ", ".join(each["with"] for each in task["conflicts"]),
    ]


def below_list(result: Json) -> Iterator[str]:
    tasks, order = result["tasks"], result["merge_order"]
    remarks = [f"{task['name']} {each}" for task in tasks for each in conflicts(task)]
    remarks += [f"{task['name']}: {task['problem']}" for task in tasks if "problem" in task]
    if len(order) > 1:
        remarks.append(f"Merge in this order: {', '.join(order)}")
    if "note" in result:
        remarks.append(result["note"])
    if kept := {each["name"]: each["expires"] for each in reversed(result["dropped"])}:
        days = {name: round((expires - time.time()) / 86400) for name, expires in kept.items()}
        left = [f"{name} ({count} days)" for name, count in reversed(days.items())]
        remarks.append(f"Can be restored: {some(left)}")
    yield from [""] * bool(remarks) if tasks else ["No tasks. `herdrmux task new` starts one."]
    yield from remarks


def started(task: Json) -> str:
    line = f"{task['name']} is in {task['path']}"
    if task["state"] == "blocked":
        return f"{line}\n  {task['agent']} asks something first; answer it in the inbox (prefix G)"
    return line + f"\n  {task.get('agent')} is {task['state']}" * ("pane_id" in task)


def checked(result: Json) -> str:
    if result["passed"]:
        return f"The check of {result['name']} passed."
    told = " Its agent has been given the output." * result["sent"]
    return f"The check of {result['name']} failed with status {result['status']}.{told}"


def synced(result: Json) -> str:
    name, base, count = result["name"], result["base"], result["commits"]
    if result["conflicts"]:
        return f"The agent of {name} has been asked to resolve {some(result['conflicts'])}."
    brought = f"{count} commit{'s' * (count > 1)} of {base} went into {name}."
    return brought if count else f"{name} has all of {base} already."


def merged(result: Json) -> str:
    return f"Merged {result['name']} into {result['into']} at {result['commit'][:7]}."


def dropped(result: Json) -> str:
    return f"Dropped {result['name']}. `herdrmux task restore {result['name']}` brings it back."


def commands(settings: Json) -> Iterator[str]:
    if not settings["commands"]:
        yield f"{settings['path']} no longer has any commands, so nothing will be checked."
        return
    yield f"{settings['path']} has these commands, which run as you:"
    for name, script in settings["commands"].items():
        yield f"  {name}:"
        yield from (f"    {line}" for line in script.split("\n"))


def coloured_patch(patch: str) -> str:
    lines = patch.split("\n")[:-1]
    return "".join(f"\x1b[{_COLOURS.get(line[:1], '1')}m{visible(line)}\x1b[m\n" for line in lines)
