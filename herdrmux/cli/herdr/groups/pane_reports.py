"""The `pane` commands by which an agent or its hook reports."""

from herdrmux.cli.herdr.call import quietly
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Subcommand, Value
from herdrmux.cli.herdr.values import PATH, SEQ, SOURCE, TEXT, THE_PANE, TOKENS, choice, pair

_AGENT = Flag("--agent", Value("LABEL"), "the agent's kind, or a label of its own", required=True)
_REPORTER = (THE_PANE, SOURCE, _AGENT, SEQ)
_STATE = choice("STATE", "idle", "working", "blocked", "unknown")
_CONVERSATION = (
    Flag("--agent-session-id", Value("ID"), "the conversation's id"),
    Flag("--agent-session-path", PATH, "the conversation's file"),
    Argument("resume_argv", Value("RESUME"), "the command that resumes it", Count.AFTER_DASHES),
)

COMMANDS = [
    Subcommand(
        "report-agent",
        "Report an agent's state",
        quietly("pane.report_agent"),
        [
            *_REPORTER,
            Flag("--state", _STATE, "what it is doing", required=True),
            Flag("--message", TEXT, "a few words on why"),
            *_CONVERSATION,
        ],
    ),
    Subcommand(
        "report-agent-session",
        "Report which conversation an agent is in",
        quietly("pane.report_agent_session"),
        [
            *_REPORTER,
            Flag("--session-start-source", TEXT, "how it began: startup, resume, clear..."),
            *_CONVERSATION,
        ],
    ),
    Subcommand(
        "release-agent", "Report that an agent left", quietly("pane.release_agent"), _REPORTER
    ),
    Subcommand(
        "report-metadata",
        "Set text to show beside a pane",
        quietly("pane.report_metadata"),
        [
            THE_PANE,
            SOURCE,
            Flag("--agent", Value("LABEL"), "only while this agent is there"),
            Flag("--applies-to-source", Value("SOURCE_ID"), "only while this source reports"),
            Flag("--title", TEXT, "a title"),
            Flag("--clear-title", None, "remove the title"),
            Flag("--display-agent", TEXT, "a name to show for the agent"),
            Flag("--clear-display-agent", None, "remove that name"),
            Flag(
                "--state-label",
                pair("STATUS=TEXT"),
                "a word to show for a status",
                "state_labels",
                repeats=True,
            ),
            Flag("--clear-state-labels", None, "remove those words"),
            *TOKENS,
        ],
    ),
]
