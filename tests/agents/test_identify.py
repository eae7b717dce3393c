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
        ("/nix/store/a-claude-code-2.1/bin/.claude-wrapped", "claude"),
        ("/nix/store/a/bin/..codex-wrapped-wrapped_", "codex"),
        ("/nix/store/a/bin/node /nix/store/b/bin/.gemini-wrapped", "gemini"),
        ("/nix/store/a/bin/.python3.13-wrapped /nix/store/b/bin/.hermes-wrapped", "hermes"),
        ("opencode-unwrapped", "opencode"),
        ("/usr/bin/claude.real", "claude"),
        ("/home/a/.local/share/claude/versions/2.1.358 --resume", "claude"),
        ("node --use-system-ca /a/cursor-agent/versions/2026.09.18-7ae6800/index.js", "cursor"),
        ("./codex-x86_64-unknown-linux-musl", "codex"),
        ("codex-aarch64-apple-darwin", "codex"),
        ("opencode-linux-x64-baseline", "opencode"),
        ("/home/a/.grok/downloads/grok-1.0.41-linux-x86_64", "grok"),
        ("node22 --env-file .env /a/.pnpm/q@1/node_modules/@qwen-code/qwen-code/cli.js", "qwen"),
        ("deno run -A npm:@google/gemini-cli@0.72.0", "gemini"),
        ("python3 -S /a/pipx/venvs/hermes-agent/bin/hermes", "hermes"),
        ("python3 -m hermes_cli.main chat", "hermes"),
        ("bash -euo pipefail /a/mise/shims/codex", "codex"),
        ("/lib/ld-linux-aarch64.so.1 --library-path /glibc /opt/claude", "claude"),
        ("nvim /home/a/.local/share/claude/versions/2.1.358", None),
        (".vim-wrapped .claude-wrapped", None),
        ("bash -n claude", None),
        ("deno run npm:@google/gemini-cli-core", None),
        ("python /a/pi/versions/3.1/main.py", None),
        ("python pi.py", None),
        ("codex-linux-sandbox", None),
        ("pi-2", None),
        ("Cursor-2.1.0-x86_64.AppImage", None),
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


@pytest.mark.parametrize(
    "launcher",
    [
        "npm exec @openai/codex",
        "bunx @openai/codex",
        "node /a/pnpm.cjs dlx codex",
        "mise x -- codex",
    ],
)
def test_a_launchers_child_counts(launcher):
    assert kind_of(launcher) is None
    assert kind_of(launcher, "sh -c codex", "node /x/.bin/codex") == "codex"


def test_a_link_on_the_path_is_known_by_the_file_that_runs():
    assert kind_of("cc", executable=lambda _: "/a/claude/versions/2.1.358") == "claude"
    assert kind_of("cc claude", executable=lambda _: "/usr/bin/gcc-14") is None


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
        ("kiro", "abc", "chat --model big", "kiro-cli chat --resume-id abc --model big"),
        ("cline", "abc", "--auto-approve false", "cline --id abc --auto-approve false"),
        ("mastracode", "abc", "", "mastracode"),
        ("amp", "abc", "", ""),
    ],
)
def test_resume_lines(kind, conversation, arguments, line):
    assert resume_line(LIBRARY.find(kind), conversation, arguments.split()) == tuple(line.split())
