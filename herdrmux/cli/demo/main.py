"""Setting the demo up and following it.

Two servers run. The stage is an ordinary one, with the agents. The frame shows a client of the
stage in its only pane, and the guide in its status line, which no inbox or review can then cover.
"""

import os
import shlex
import shutil
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from herdrmux.cli.demo import guide, story
from herdrmux.cli.demo.guide import Step
from herdrmux.cli.demo.sandbox import Sandbox, sandbox
from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.connection import ApiClient, connect_to
from herdrmux.cli.herdr.declarations import Subcommand
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask
from herdrmux.cli.verbs.declaring import Options, verb
from herdrmux.errors import CodedError
from herdrmux.system.connections.sockets import api_socket_path
from herdrmux.system.own_process.environment import ISOLATION
from herdrmux.system.paths import data_path

_ABOUT = (
    "It shows the inbox, a failure and a review, on its own server and a scratch repository. "
    "It needs git, but no account. It reads none of your settings, and leaves nothing behind."
)
_WELCOME = (
    "This is herdrmux, in a scratch repository. The agents are stand-ins: small scripts, with no "
    "model and no account.",
    "The status line below counts those that need you. This pane is a shell; try "
    "`herdrmux task list`.",
)
_NESTED = "Here the prefix is Ctrl+O, since a multiplexer around it may take Ctrl+B."
_FAREWELL = """The demo has ended, and its files are gone.
Next, in a git repository of your own:

  herdrmux task new
  herdrmux"""
_POLL_SECONDS = 0.25
_SIDEBAR_FROM, _SIDEBAR_WIDTH = 100, 28


@verb(Subcommand("", "Try herdrmux for a minute, with stand-in agents", details=_ABOUT))
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
    if not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM", "") in ("", "dumb"):
        raise Failure("the demo needs a terminal")
    if shutil.which("git") is None:
        raise Failure("the demo needs git, which is not on PATH")
    launcher = os.path.realpath(shutil.which(invocation.executable) or invocation.executable)
    print("Making a scratch repository for the demo...", flush=True)
    try:
        with sandbox(launcher) as box:
            _Demo(box, invocation, _is_in_a_multiplexer()).run()
    except OSError as error:
        raise Failure(f"the demo cannot run: {error}") from None
    print(_FAREWELL)
    return 0


def _is_in_a_multiplexer() -> bool:
    """Through ssh, only TERM tells."""
    return bool(os.environ.get("TMUX")) or os.environ["TERM"].startswith(("tmux", "screen"))


class _Demo:
    def __init__(self, box: Sandbox, invocation: Invocation, is_nested: bool) -> None:
        self._box, self._invocation, self._is_nested = box, invocation, is_nested
        self._repository = box.home / story.REPOSITORY
        self._stage, self._frame = box.socket("stage"), box.socket("frame")
        address = api_socket_path(self._stage)
        self._api = ApiClient(address, partial(connect_to, address))
        self._files = data_path("examples") / "demo"

    def run(self) -> None:
        self._fill_home()
        self._make_repository()
        self._start_stage()
        box, frame = self._box, ("-S", self._frame, "-f", str(self._files / "frame.conf"))
        attach = "env", "-u", "TMUX", box.launcher, "-u", "-S", self._stage, "attach"
        opening = "new-session", *attach, "-t", story.REPOSITORY, ";", *self._show(Step.STARTING)
        client = subprocess.Popen([box.launcher, *frame, *opening], env=box.environment, cwd="/")
        self._follow(client)
        if client.returncode:
            raise Failure("the demo's terminal client has failed")

    def _fill_home(self) -> None:
        home = self._box.home
        (home / "bin").mkdir()
        (home / "bin/herdrmux").symlink_to(self._box.launcher)
        (manifests := home / ".config/herdrmux/manifests").mkdir(parents=True)
        shutil.copyfile(self._files / "stand-in.yaml", manifests / "stand-in.yaml")
        (home / ".gitconfig").write_text("[user]\nname = Demo\nemail = demo@example.invalid\n")
        # An alias, since a temporary folder may forbid running its files.
        agent = shlex.join([sys.executable, ISOLATION, "-m", f"{__package__}.agent"])
        (home / ".shrc").write_text(f"PS1='$ '\nalias stand-in={shlex.quote(agent)}\n")

    def _make_repository(self) -> None:
        self._repository.mkdir()
        for name, text in story.FILES.items():
            (self._repository / name).write_text(text)
        git = partial(self._box.run, "git", "-C", str(self._repository))
        git("init")
        git("checkout", "-b", "main")
        git("add", "--all")
        git("commit", "-m", "Open the shop")

    def _start_stage(self) -> None:
        columns = os.get_terminal_size().columns
        has_sidebar = columns >= _SIDEBAR_FROM
        width = max(min(columns - _SIDEBAR_WIDTH * has_sidebar - 1, 72), 20)
        paragraphs = *_WELCOME, *[_NESTED] * self._is_nested
        welcome = "\n\n".join(textwrap.fill(each, width) for each in paragraphs)
        self._box.run(
            *(self._box.launcher, "-S", self._stage, "-f", str(self._files / "stage.conf")),
            *("new-session", "-d", "-s", story.REPOSITORY, "-c", f"./{story.REPOSITORY}"),
            *("sh", "-c", r'printf "\n%s\n\n" "$0"; exec sh', welcome),
            *(";", "set", "-g", "default-size", f"{max(width - 3, 20)}x24"),  # to fit a preview
            *(";", "set", "-g", "prefix2", "C-o") * self._is_nested,
            *(";", "set-hook", "-g", "client-attached", "agent-sidebar on") * has_sidebar,
        )

    def _start_task(self, part: story.Role) -> None:
        where = {"name": part.task, "cwd": str(self._repository)}
        self._api.call("task.new", **where, agents=["stand-in"], prompt=part.prompt)

    def _follow(self, client: subprocess.Popen[bytes]) -> None:
        pool = ThreadPoolExecutor()
        starts = [pool.submit(self._start_task, part) for part in story.PARTS]
        pool.shutdown(wait=False)
        step, shown = Step.STARTING, self._show(Step.STARTING)
        while _is_running(client):
            if all(each.done() for each in starts):
                problem = next(filter(None, (each.exception() for each in starts)), None)
                if problem and _is_running(client):  # else the user has just ended it
                    raise Failure(f"the demo cannot start: {problem}")
                with suppress(CodedError):  # the stage has ended, and the frame is about to
                    step = self._next_step(step)
            if (wanted := self._show(step)) != shown:
                with suppress(Failure):
                    ask(self._invocation, self._frame, wanted)
                    shown = wanted

    def _next_step(self, step: Step) -> Step:
        agents = {each.get("name"): each for each in self._api.call("agent.list")["agents"]}
        is_merged = all((self._repository / name).exists() for name in story.ASKING.files)
        return guide.next_step(step, agents, is_merged)

    def _show(self, step: Step) -> list[str]:
        """The commands that put it in the frame's status line."""
        prefix = "Ctrl+O" if self._is_nested else "Ctrl+B"
        rows = guide.rows(step, prefix, os.get_terminal_size().columns)
        words = ["set", "-g", "status", str(len(rows))]
        for number, row in enumerate(rows):
            words += [";", "set", "-g", f"status-format[{number}]", row]
        return words


def _is_running(client: subprocess.Popen[bytes]) -> bool:
    """After a short wait."""
    with suppress(subprocess.TimeoutExpired):
        client.wait(_POLL_SECONDS)
    return client.returncode is None
