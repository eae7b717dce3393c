"""`task`: from a prompt to a merged branch."""

import base64
import os
import sys

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import (
    Argument,
    Count,
    Flag,
    Group,
    Json,
    Misuse,
    Subcommand,
    Value,
)
from herdrmux.cli.herdr.groups.agent_start import KIND
from herdrmux.cli.herdr.groups.agent_turns import FILE, read_prompt
from herdrmux.cli.herdr.values import FOCUS, PATH, TEXT
from herdrmux.cli.tasks import asking, wording
from herdrmux.cli.tasks.requests import send
from herdrmux.errors import CodedError

_WAY_IN = "To watch, run `herdrmux`. There, prefix G (Ctrl+B, then G) opens the inbox."


def _new(call: VerbCall) -> None:
    if "file" in call.values:
        call.values["prompt"] = read_prompt(call.values.pop("file"))
    if "name" in call.values:
        _launch(call, "task.new")
    elif asking.can_ask(call):
        asking.fill_in_task(call, lambda: _launch(call, "task.new"))
    else:
        raise Misuse("NAME is missing")


def _launch(call: VerbCall, method: str) -> None:
    result = asking.with_approval(call, lambda: send(call, method))
    is_outside = not call.api.is_remote and "HERDR_ENV" not in os.environ
    _show(call, result, *map(wording.started, result["tasks"]), *[_WAY_IN] * is_outside)


def _show(call: VerbCall, result: Json, *lines: str) -> None:
    if call.is_for_a_person:
        wording.tell(*lines)
    else:
        call.show(result)


def _list(call: VerbCall) -> None:
    result = send(call, "task.list")
    if result["tasks"] or not call.is_for_a_person:
        call.show_list(result, wording.HEADINGS, map(wording.row, result["tasks"]))
    if call.is_for_a_person:
        wording.tell(*wording.below_list(result))


def _diff(call: VerbCall) -> None:
    if call.wants_json or sys.stdout.isatty():
        result = send(call, "task.diff")
        call.show_text(result, wording.coloured_patch(result["patch"]))
    else:
        result = send(call, "task.diff", exact=True)
        sys.stdout.buffer.write(base64.b64decode(result["patch_base64"]))


def _review(call: VerbCall) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise CodedError("not_a_terminal", "the review needs a terminal; `task diff` prints text")
    from herdrmux.cli.tasks.review.application import run_review  # slow to load

    wording.tell(*run_review(call))


def _check(call: VerbCall) -> int:
    result = asking.with_approval(call, lambda: send(call, "task.check"))
    if call.is_for_a_person:
        wording.say(*result["output"].splitlines())
    _show(call, result, wording.checked(result))
    return 0 if result["passed"] else 1


def _sync(call: VerbCall) -> None:
    result = send(call, "task.sync")
    _show(call, result, wording.synced(result))


def _merge(call: VerbCall) -> None:
    drops_rivals = call.values.pop("drop_rivals", False)
    result = asking.with_approval(call, lambda: asking.with_discarding(call, "task.merge"))
    if call.is_for_a_person:
        wording.tell(wording.merged(result), *result["notes"])
    rivals, result["dropped"] = result["rivals"], []
    if rivals and (drops_rivals or asking.confirms(call, f"Drop {', '.join(rivals)}?")):
        for rival in rivals:
            try:
                dropped = asking.with_discarding(
                    call, "task.drop", name=rival, cwd=result["repository"]
                )
                result["dropped"].append(rival)
                lines = [wording.dropped(dropped), *dropped["notes"]]
            except CodedError as error:
                result["notes"] += (lines := [f"{rival} was not dropped: {error.message}"])
            if call.is_for_a_person:
                wording.tell(*lines)
    _show(call, result)


def _drop(call: VerbCall) -> None:
    result = asking.with_discarding(call, "task.drop")
    _show(call, result, wording.dropped(result), *result["notes"])


def _approve(call: VerbCall) -> None:
    is_sure, settings = call.values.pop("yes", False), send(call, "task.settings")
    if not settings["approved"]:
        if not is_sure and not asking.can_ask(call):
            raise Misuse("with no terminal to ask on, read the file and give --yes")
        if not asking.approve(call, settings, is_sure):
            raise CodedError("commands_not_approved", "nothing was approved")
    done = "are approved" if settings["commands"] else "are none"
    _show(call, settings | {"approved": True}, f"The commands in {settings['path']} {done}.")


_TASK = Value("TASK")
_WHICH = Argument(
    "name", _TASK, "the task; default: the one whose worktree this is", Count.OPTIONAL
)
_CWD = Flag("--cwd", PATH, "a directory in the repository; default: this one")
_STARTING = (Flag("--no-setup", None, "do not run the set-up", "setup", False), *FOCUS, _CWD)
_LAST_TURN = Flag("--last-turn", None, "only what has changed since its agent's last turn began")
_FORCE = Flag("--force", None, "even if its agent is at work")
_DISCARD = Flag("--discard", None, "even if some of its files cannot be kept")
_AGENTS = Value("KIND", lambda word: [KIND.read(word)], KIND.choices)

GROUP = Group(
    "Take work from a prompt to a merged branch",
    [
        Subcommand(
            "new",
            "Make a worktree, set it up, and start an agent on a prompt",
            _new,
            [
                Argument(
                    "name",
                    Value("NAME"),
                    "for it and its branch; left out, it asks",
                    Count.OPTIONAL,
                ),
                Argument(
                    "command",
                    Value("COMMAND"),
                    "the agent's command; with --agent, only its arguments",
                    Count.AFTER_DASHES,
                ),
                Flag(
                    "--agent",
                    _AGENTS,
                    "which agent; each of several gets a task of its own",
                    "agents",
                    repeats=True,
                ),
                Flag("--base", Value("REF"), "where it starts and is merged; default: this branch"),
                Flag("--prompt", TEXT, "the agent's first prompt", excludes=("--file",)),
                FILE,
                *_STARTING,
            ],
            "If the agent opens with a dialog, the prompt waits until you have answered that.",
        ),
        Subcommand("list", "List tasks, with the conflicts that they would meet", _list, [_CWD]),
        Subcommand(
            "diff",
            "Print all that differs from the base, committed or not",
            _diff,
            [_WHICH, _LAST_TURN, _CWD],
        ),
        Subcommand(
            "review",
            "Read a task's changes, comment on them, and merge",
            _review,
            [_WHICH, _LAST_TURN, _CWD],
        ),
        Subcommand(
            "check",
            "Run the repository's check in the worktree",
            _check,
            [_WHICH, Flag("--send", None, "give a failure to the agent"), _CWD],
        ),
        Subcommand(
            "merge",
            "Check a task, merge it into its base and remove it",
            _merge,
            [
                _WHICH,
                Flag(
                    "--squash", None, "as one commit", "strategy", "squash", excludes=("--rebase",)
                ),
                Flag("--rebase", None, "as its own commits, in a line", "strategy", "rebase"),
                Flag("--commit", None, "take uncommitted work along"),
                Flag("--message", TEXT, "for the commits that this makes", aliases=("-m",)),
                Flag("--into", Value("BRANCH"), "another branch than its base"),
                Flag("--keep", None, "let the task go on afterwards"),
                Flag("--no-check", None, "do not run the check", "check", False),
                Flag("--drop-rivals", None, "drop its rivals without asking"),
                _DISCARD,
                _FORCE,
                _CWD,
            ],
            "If it conflicts, fails its check or is interrupted, nothing changes.",
        ),
        Subcommand(
            "sync",
            "Merge the base into a task",
            _sync,
            [
                _WHICH,
                Flag("--commit", None, "first commit its uncommitted work"),
                Flag(
                    "--send", None, "at a conflict, commit its work and have the agent resolve it"
                ),
                _FORCE,
                _CWD,
            ],
        ),
        Subcommand(
            "drop",
            "Remove a task, keeping its work for 30 days",
            _drop,
            [_WHICH, _DISCARD, _FORCE, _CWD],
            "Files that git ignores are kept too, up to 100 MiB, but not caches and packages.",
        ),
        Subcommand(
            "restore",
            "Bring back a task that was dropped",
            lambda call: _launch(call, "task.restore"),
            [Argument("name", Value("DROPPED"), "its name, as `task list` shows it"), *_STARTING],
        ),
        Subcommand(
            "start",
            "Try a failed set-up again, or start a task's agent again",
            lambda call: _launch(call, "task.start"),
            [_WHICH, *_STARTING],
        ),
        Subcommand(
            "approve",
            "Read the repository's commands, and let them run",
            _approve,
            [Flag("--yes", None, "without showing them and asking"), _CWD],
        ),
    ],
    examples=[
        (
            'new login --agent claude --prompt "Fix the login"',
            "In a git repository: start an agent on a branch and a checkout of its own. "
            "Start as many as you like.",
        ),
        ("list", "See how they do. To answer their questions, run `herdrmux`, then prefix G."),
        ("review login", "Read its changes. There, c comments, S sends comments and M merges."),
        ("merge login --commit", "Or merge it unseen, with its uncommitted work."),
    ],
)
