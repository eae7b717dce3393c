"""Which arguments and variables an agent gets again, and which are never written down."""

import shlex
from dataclasses import replace

import pytest

from herdrmux.agents.detection.identify import AgentProcess
from herdrmux.agents.reports import Conversation
from herdrmux.agents.resuming.arguments import read_arguments
from herdrmux.agents.resuming.launch import AgentLaunch, command_of
from herdrmux.agents.resuming.resume import resume_line
from herdrmux.agents.resuming.saved import (
    SavedAgent,
    after_restore,
    environment_for,
    for_snapshot,
    saved_agent,
    words_for,
)
from herdrmux.agents.resuming.typed import all_lines
from herdrmux.agents.tracking import Tracking
from herdrmux.agents.transcripts.digest import Account
from herdrmux.system.processes import ProcessInfo
from tests.agents.test_identify import LIBRARY

CLAUDE = LIBRARY.find("claude")
ID = Conversation("transcript", "claude", "ID")


def read(line, was_prompted=False):
    kind, *words = shlex.split(line)
    return read_arguments(LIBRARY.find(kind).resuming, words, was_prompted)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("claude --disallowedTools Edit Bash --verbose", "--disallowedTools Edit Bash --verbose"),
        ("claude --tools '' --restricted 'fix it'", "--tools '' --restricted"),
        ("claude 'fix it' --new a b --newer=c -x", "--new a b --newer=c -x"),
        ("claude --new value -c", "--new value"),
        ("claude '- a list\n- of jobs' -r old --fork-session --bare", "--bare"),
        ("claude --resume --model big --session-id new", "--model big"),
        (
            "claude --append-system-prompt --be-brief -- --verbose",
            "--append-system-prompt --be-brief",
        ),
        ("copilot -i go --excluded-tools X Y --resume=old", "--excluded-tools X Y"),
        ("codex -c a=b resume old 'go on' -sread-only", "-c a=b -sread-only"),
        ("codex --new resume --last -a never", "--new -a never"),
        ("gemini --yolo false -e one 'fix it'", "--yolo false -e one"),
        ("qwen --exclude-tools a b -c -i go", "--exclude-tools a b"),
        ("opencode --auto ./project -s old --prompt go", "./project --auto"),
        ("pi -nc -xt bash -r @file 'fix it'", "-nc -xt bash"),
    ],
)
def test_all_is_kept_but_the_prompt_and_the_choice_of_conversation(line, kept):
    assert (read(line).kept, read(line).doubt) == (tuple(shlex.split(kept)), "")


@pytest.mark.parametrize(
    "line",
    ["claude --new 'fix it'", "claude --new a b", "claude -dc", "claude -w", "gemini -igo"],
)
def test_what_is_unclear_is_a_doubt(line):
    assert read(line).doubt


def test_a_word_after_an_unknown_flag_is_a_doubt_if_a_turn_began_unasked():
    assert read("claude --new hello", was_prompted=True).doubt
    assert not read("claude --new hello").doubt


@pytest.mark.parametrize(
    ("line", "again"),
    [
        ("codex resume ID -m big", "codex resume ID -m big"),
        ("codex resume --last 'go on'", "codex resume --last"),
        ("copilot --resume ID", "copilot --resume=ID"),
        ("gemini -r 3", "gemini --resume latest"),
    ],
)
def test_the_arguments_may_name_the_conversation(line, again):
    kind, *words = shlex.split(line)
    assert resume_line(LIBRARY.find(kind), None, words) == tuple(again.split())


@pytest.mark.parametrize(
    "flags",
    [
        "--api-key hunter2",
        "--openai-api-key=hunter2",
        "-c mcp_servers.x.env.GITHUB_TOKEN=hunter2",
        """--mcp-config '{"headers": {"Authorization": "hunter2"}}'""",
        """--mcp-config '{"args": ["--token", "hunter2"]}'""",
        "--proxy http://me:hunter2@host",
        "--new sk-ant-api03-hunter2-abcdefgh",
        "--append-system-prompt 'log in with known-hunter2'",
    ],
)
def test_a_secret_in_an_argument_is_not_saved_and_the_line_is_only_offered(flags):
    variables = (("DB_PASSWORD", "known-hunter2"),)
    saved = for_snapshot(
        SavedAgent("claude", "", tuple(shlex.split(flags)), environment=variables), CLAUDE
    )
    assert "hunter2" not in repr(saved) and "secret" in saved.doubt


def test_settings_that_only_sound_secret_are_saved():
    flags = "--max-tokens 99 --auth-type openai --dangerously-bypass-hook-trust -m big"
    flags = (*flags.split(), "--append-system-prompt", "Never print a token. The key: be brief.")
    kept = {"CLAUDE_CONFIG_DIR": "/work", "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "128000"}
    secret = {"ANTHROPIC_API_KEY": "abc", "ANTHROPIC_CUSTOM_HEADERS": "X-Id: 7"}
    others = {"EDITOR": "vi", "AUTH_TYPE": "openai"}
    agent = SavedAgent("claude", "", flags, environment=tuple((kept | secret | others).items()))
    saved = for_snapshot(agent, CLAUDE)
    assert (saved.flags, saved.doubt) == (flags, "")
    assert (dict(saved.environment), saved.secrets) == (kept, tuple(secret))
    present = {"ANTHROPIC_API_KEY": "new", "CLAUDE_MORE": "1", "EDITOR": "ed"}
    assert environment_for(saved, CLAUDE, present) == kept | {
        "ANTHROPIC_API_KEY": "new",
        "EDITOR": "ed",
    }


@pytest.mark.parametrize(
    ("lines", "is_hinted", "program"),
    [
        (["node --opt /bin/claude -x", "-bash"], False, "node --opt /bin/claude"),
        (["claude -x", "sh -c x", "node /bin/npx claude", "zsh"], False, "claude"),
        (
            ["claude -x", "bwrap --ro-bind / / claude -x", "zsh"],
            False,
            "bwrap --ro-bind / / claude",
        ),
        (["claude -x", "bash", "sudo -i", "zsh"], False, None),
        (["docker run box claude -x", "zsh"], True, "docker run box claude"),
        (["sh ./sandbox -x", "zsh"], True, "sh ./sandbox"),
        (["ssh host", "zsh"], True, None),
    ],
)
def test_a_wrapper_is_part_of_the_program_or_else_a_doubt(lines, is_hinted, program):
    lineage = [ProcessInfo(n, "", line.split()) for n, line in enumerate(lines)]
    command = command_of(lineage, CLAUDE, None if is_hinted else ["-x"])
    if program is None:
        assert "may have restricted it" in command.doubt
    else:
        assert command[1:] == (tuple(program.split()), ("-x",), "")


def test_a_reported_command_gets_the_restrictions_that_it_leaves_out():
    command, flags = ("claude", "--resume", "ID", "--verbose"), ("--verbose", "--tools", "a", "b")
    agent = SavedAgent("claude", "", flags, command=command, program=("/opt/claude",))
    assert words_for(agent, CLAUDE) == ("/opt/claude", *command[1:], "--tools", "a", "b")


def test_the_first_release_may_have_cut_a_list_short():
    old = SavedAgent("claude", "", ("--disallowedTools", "Edit"), ID)
    agents = [old, replace(old, flags=("--model", "big")), replace(old, flags=())]
    cut, whole, twice = after_restore([(each, "/") for each in agents], LIBRARY.find)
    assert "first value of --disallowedTools" in cut.doubt and "another pane" in twice.doubt
    assert not whole.doubt
    assert next(after_restore([(replace(old, conversation=None), "/")], LIBRARY.find)).doubt
    assert words_for(whole, CLAUDE) == ("claude", "--resume", "ID", "--model", "big")


def test_an_agent_starts_afresh_only_if_it_is_known_to_have_no_conversation():
    known = Tracking(process=AgentProcess("codex", 7), account=Account(0, "none is known"))

    def again(*arguments, is_followed=True):
        launch = AgentLaunch(7, ("/bin/codex",), arguments, is_followed=is_followed)
        return " ".join(words_for(saved_agent(known, launch, LIBRARY.find), LIBRARY.find("codex")))

    assert again("--oss") == "/bin/codex --oss"
    assert again("--oss", is_followed=False) == "/bin/codex resume --last --oss"
    assert again("resume", "ID") == "/bin/codex resume ID"
    assert again("fork", "ID") == "/bin/codex fork ID"
    known.transcript = "/one/that/has/lost/its/header"
    assert "does not name" in saved_agent(known, AgentLaunch(7), LIBRARY.find).doubt


def test_keys_become_text():
    keys = "oops\x15onx\x7fe\x1b[A\r\r\x1b[200~two\rlines\x1b[201~\x1b"
    assert all_lines(keys) == ["one", "two\nlines"]


def test_two_that_can_only_open_the_latest_conversation_are_not_both_given_it():
    first, second = (
        SavedAgent("mastracode", conversation=replace(ID, kind="mastracode", value=value))
        for value in "ab"
    )
    together = after_restore([(first, "/work"), (second, "/work")], LIBRARY.find)
    assert all("may be another agent's" in each.doubt for each in together)
    apart = after_restore([(first, "/one"), (second, "/two")], LIBRARY.find)
    assert not any(each.doubt for each in apart)
