"""What an agent is told about its task."""

from collections.abc import Sequence

from herdrmux.tasks.records import Comment
from herdrmux.tasks.scripts import ScriptResult, plain_text

_QUOTED_LINES, _QUOTED_WIDTH = 8, 200
_OUTPUT_LINES = 60


def for_comments(comments: Sequence[Comment]) -> str:
    parts = ["I have reviewed your changes. Please address each of these comments."]
    for each in sorted(comments, key=lambda comment: (comment.path, comment.line)):
        lines = f":{each.line}" if each.line else ""
        lines += f"-{each.last_line}" if each.last_line > each.line else ""
        place = each.path + lines + " (removed lines, as they were numbered)" * each.is_old
        quoted = (f"> {line[:_QUOTED_WIDTH]}" for line in each.quote.splitlines()[:_QUOTED_LINES])
        parts.append("\n".join([place, *quoted, each.text]))
    # Words come last: an agent would take a prompt that ends in `@name` for a mention to complete.
    return plain_text("\n\n".join([*parts, "That is the whole review."]))


def for_failed_check(steps: Sequence[str], result: ScriptResult) -> str:
    command = "\n".join(steps)
    output = "\n".join(result.tail.strip().splitlines()[-_OUTPUT_LINES:])
    return plain_text(
        f"The project's check failed with status {result.status}. Its command is:\n\n{command}\n\n"
        f"Its output ended:\n\n{output}\n\nPlease find the cause and fix it."
    )


def for_conflicts(base: str, files: Sequence[str]) -> str:
    listed = "".join(f"- {each}\n" for each in files)
    return plain_text(
        f"I have begun to merge {base} into your branch, and these files conflict:\n\n{listed}\n"
        "Please resolve the conflicts, keeping the intent of both sides, and commit the merge."
    )
