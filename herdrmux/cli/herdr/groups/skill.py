"""`skill`: instructions that teach an agent to drive others."""

from pathlib import Path

from herdrmux.cli.herdr.call import VerbCall, whole_path
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Group, Subcommand
from herdrmux.cli.herdr.values import PATH
from herdrmux.errors import UserError
from herdrmux.system.paths import data_path

_FILE = "herdrmux/SKILL.md"
# Claude Code reads the first; Codex, Gemini, opencode and pi read the second.
_FOLDERS = ("~/.claude/skills", "~/.agents/skills")


def _text() -> bytes:
    return (data_path("skills") / _FILE).read_bytes()


def _install(call: VerbCall) -> None:
    for folder in call.values.get("folders", _FOLDERS):
        path = Path(whole_path(folder), _FILE)
        try:
            if path.exists() and path.read_bytes() != _text() and "force" not in call.values:
                raise UserError(f"{path} differs from this version's; --force replaces it")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_text())
        except OSError as error:
            raise UserError(f"{error.filename}: {error.strerror}") from None
        print(f"installed {path}")


GROUP = Group(
    "Print or install instructions for agents",
    [
        Subcommand("show", "Print the skill", lambda call: print(_text().decode(), end="")),
        Subcommand(
            "install",
            "Put the skill where agents look for skills",
            _install,
            [
                Argument("folders", PATH, f"default: {' and '.join(_FOLDERS)}", Count.ANY_WORDS),
                Flag("--force", None, "replace one that differs"),
            ],
        ),
    ],
    is_local=True,
)
