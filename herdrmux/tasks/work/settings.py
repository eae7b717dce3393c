"""A repository's `.herdrmux/tasks.yaml`, and whether the user has approved its commands."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypedDict

from herdrmux.checking import ShapeError, check_written
from herdrmux.errors import CodedError, UserError
from herdrmux.system.files.yaml_files import parse_yaml
from herdrmux.system.paths import replace_file, state_folder
from herdrmux.tasks.work.project import Project

SETTINGS_FILE = ".herdrmux/tasks.yaml"
COMMAND_NAMES = ("setup", "check", "teardown")


class _Keys(TypedDict, total=False):
    setup: str | list[str] | None
    check: str | list[str] | None
    teardown: str | list[str] | None
    agent: str | None


class RepositorySettings(NamedTuple):
    path: str
    agent: str
    steps: dict[str, list[str]]  # by the command's name
    approval: Path  # outside the repository, where a clone or a commit cannot put it

    @property
    def commands(self) -> dict[str, str]:
        """As the user reads them, and approves them."""
        return {name: "\n".join(steps) for name, steps in self.steps.items()}

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.commands, sort_keys=True).encode()).hexdigest()

    def _last_approved(self) -> dict[str, str]:
        with suppress(FileNotFoundError, ValueError):
            return dict(json.loads(self.approval.read_bytes()))
        return {}

    def is_approved(self) -> bool:
        return self._last_approved() == self.commands

    def approve(self) -> None:
        replace_file(self.approval, json.dumps(self.commands).encode())

    def approved_steps(self, name: str) -> list[str]:
        """Empty if the repository has no such command. Removing one needs approval too."""
        approved = self._last_approved()
        if approved != self.commands and name in self.commands | approved:
            message = (
                f"the commands in {self.path} are new or have changed, so `{name}` was not run; "
                "the user must read them with `herdrmux task approve`"
            )
            raise CodedError("commands_not_approved", message)
        return self.steps.get(name, [])


def read_settings(project: Project) -> RepositorySettings:
    paths = [Path(each.path, SETTINGS_FILE) for each in project.own_checkouts]
    path = next(filter(Path.exists, paths), Path(project.repository.main.path, SETTINGS_FILE))
    try:
        written = parse_yaml(path.read_bytes(), str(path)) if path.exists() else None
        keys = check_written({} if written is None else written, _Keys)
    except (OSError, ShapeError) as error:
        raise CodedError("invalid_task_settings", f"{path}: {error}") from None
    except UserError as error:
        raise CodedError("invalid_task_settings", str(error)) from None
    commands = {name: steps for name in COMMAND_NAMES if (steps := _steps(keys.get(name) or []))}
    key = hashlib.sha256(os.fsencode(project.repository.git_folder)).hexdigest()[:32]
    approval = state_folder() / "approved-commands" / key
    return RepositorySettings(str(path), (keys.get("agent") or "").strip(), commands, approval)


def _steps(written: str | list[str]) -> list[str]:
    steps = [written] if isinstance(written, str) else written
    return list(filter(None, map(str.strip, steps)))
