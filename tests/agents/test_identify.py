import pytest

from compat.agents.detection import bundled_library
from herdrmux.agents.detection.identify import identify
from herdrmux.agents.resuming.resume import resume_line
from herdrmux.system.processes import ProcessInfo

LIBRARY = bundled_library()


def kind_of(*lines, **lookups):
    words = [line.split() for line in lines]
    group = [ProcessInfo(n, argv[0].rpartition("/")[2], argv) for n, argv in enumerate(words)]
    found = identify(group, LIBRARY, **lookups)
    return found and found.kind


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("claude --resume", "claude"),
        ("/opt/Claude.exe", "claude"),
        ("node --require hook.js /usr/bin/gemini", "gemini"),
        ("node -- codex.js", "codex"),
        ("bun run /bin/omp", "omp"),
        ("python3.13 -X utf8 /bin/hermes", "hermes"),
        ("bash /home/a/bin/claude", "claude"),
        ("node /lib/node_modules/@qwen-code/qwen-code/cli.js", "qwen"),
        ("node /x/node_modules/@earendil-works/pi-coding-agent/dist/cli.js", "pi"),
        ("muse-bin-1.2.3", "muse"),
        ("cursor-agent", "cursor"),
        ("kiro-cli chat", "kiro"),
        ("letta --yolo", "letta"),
        ("letta -p hello", None),
        ("letta server", None),
        ("agent", None),
        ("vim claude.md", None),
        ("vim claude", None),
        ("node server.js claude", None),
        ("node -e claude", None),
        ("python -m claude", None),
        ("sh -lc claude", None),
        ("claude-monitor", None),
    ],
)
def test_one_process(line, kind):
    assert kind_of(line) == kind


def test_a_launchers_child_counts():
    assert kind_of("npm exec @openai/codex", "sh -c codex", "node /x/.bin/codex") == "codex"


def test_the_leader_outranks_its_children():
    assert kind_of("claude", "node /bin/codex") == "claude"


def test_a_link_is_followed():
    assert kind_of("/bin/agent", resolve=lambda *_: "/opt/cursor-agent") == "cursor"


def test_the_hint_names_what_a_sandbox_hides():
    assert kind_of("docker run box", hint=lambda _: " Claude-Code") == "claude"
    assert kind_of("docker run box", hint=lambda _: "nothing") is None


@pytest.mark.parametrize(
    ("kind", "conversation", "arguments", "line"),
    [
        ("claude", "abc", "--model big --resume old fix it", "claude --resume abc --model big"),
        ("claude", None, "--verbose -- --ide", "claude --continue --verbose"),
        ("claude", "--dangerously-skip-permissions", "", ""),
        ("copilot", "abc", "--model=big", "copilot --resume=abc --model=big"),
        ("letta", "default:a1", "", "letta --conversation default --agent a1"),
        ("amp", "abc", "", ""),
    ],
)
def test_resume_lines(kind, conversation, arguments, line):
    assert resume_line(LIBRARY.find(kind), conversation, arguments.split()) == tuple(line.split())
