"""Tasks, for a model. It can neither force, nor skip a check, nor approve commands."""

from typing import Literal

from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.herdr.declarations import Json

TaskAction = Literal[
    "new", "list", "diff", "review", "check", "sync", "merge", "drop", "restore", "start"
]

_MOST_PATCH = 100_000


def act_on_task(api: ApiClient, action: TaskAction, comments: list[Json], params: Json) -> Json:
    if action == "review":
        which = {key: params[key] for key in ("name", "cwd")}
        for each in comments:
            place = {key: each.get(key) for key in ("path", "line", "last_line", "text")}
            api.call("task.comment", **which, **place)
        return api.call("task.send_comments", **which)
    result = api.call(f"task.{action}", **params)
    if len(result.get("patch", "")) > _MOST_PATCH:
        note = "The patch is cut short. Read the other files in the task's path."
        return result | {"patch": result["patch"][:_MOST_PATCH], "truncated": True, "note": note}
    return result
