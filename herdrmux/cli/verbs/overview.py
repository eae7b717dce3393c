"""`herdrmux --help`: where to start, our three keys, and the verbs by job."""

import re

from herdrmux.cli.herdr.help import filled, help_width, paragraphs, section
from herdrmux.cli.verbs.summaries import SUMMARIES
from herdrmux.terminal.width import packed

JOBS = {
    "Work with agents": ("task", "agent", "worktree", "machine"),
    "Switch from tmux": ("import", "load", "shim"),
    "Keep it running": ("status", "upgrade", "restore", "server", "session"),
    "Set it up": ("config", "completion", "integration", "manifest", "plugin", "skill", "mcp"),
    "Script it, as herdr": ("workspace", "tab", "pane", "terminal", "notification", "api"),
}
ONLY_FOR_HERDR = ("update", "channel")  # they only point to the package manager

_START = (
    ("", "Start, or attach again. It works as tmux does."),
    ("demo", SUMMARIES["demo"][1]),
    (
        "task new",
        "In a git repository, start an agent on a branch of its own. "
        "It asks for a name, an agent and a prompt.",
    ),
    ("task review NAME", "Read what it has changed, comment, and merge."),
    ("doctor", SUMMARIES["doctor"][1]),
)
_KEYS = (
    ("G", "Open the inbox, to see every agent and answer its question."),
    ("g", "Go to the next agent that needs you."),
    ("B", "Show or hide the sidebar."),
)
_COLUMN = 16


def fitted_usage(usage: str) -> str:
    """It is broken only between its brackets."""
    start, *options = re.split(r"(?<=\])\s+", usage)
    return "\n  ".join(packed([start, *options], " ", help_width() - 2))


def overview(program: str) -> str:
    return paragraphs(
        section("Start here", ((f"{program} {words}".strip(), text) for words, text in _START)),
        section("Keys, after the prefix (Ctrl+B by default)", _KEYS),
        _by_job(JOBS),
        filled(
            f"Each verb takes --help. Every tmux command works too: `{program} list-commands` "
            f"lists them. `{program} help` shows the manual, and `{program} demo` a tour."
        ),
    )


def verbs_for_herdr() -> str:
    return _by_job(JOBS | {"Upkeep": ("doctor", *ONLY_FOR_HERDR)})


def _by_job(jobs: dict[str, tuple[str, ...]]) -> str:
    rows = {job: [(verb, SUMMARIES[verb][1]) for verb in verbs] for job, verbs in jobs.items()}
    return paragraphs(*(section(job, rows[job], _COLUMN) for job in jobs))
