"""The machines that a user has added. The file holds no secret."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from herdrmux.errors import UserError
from herdrmux.stored import stored
from herdrmux.system.paths import config_path, read_text, replace_file
from herdrmux.wire.records import Codec


@stored("target label session program enabled id")
@dataclass(frozen=True)
class Machine:
    target: str  # as ssh takes it
    label: str
    session: str = "default"
    program: str = ""  # herdrmux's path there, if it has to be given
    enabled: bool = True
    id: str = field(default_factory=lambda: os.urandom(16).hex())


def machines_path() -> Path:
    return config_path("machines.json")


def read_machines() -> list[Machine]:
    try:
        return list(
            Codec().load(list[Machine], json.loads(read_text(machines_path().read_bytes())))
        )
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"{machines_path()}: {error}") from None


def write_machines(machines: list[Machine]) -> None:
    try:
        replace_file(machines_path(), json.dumps(list(map(asdict, machines)), indent=2).encode())
    except OSError as error:
        raise UserError(f"{machines_path()}: {error.strerror}") from None


def find_machine(name: str, must_be_enabled: bool = True) -> Machine:
    """By id or label; never by host name."""
    machine = next((each for each in read_machines() if name in (each.id, each.label)), None)
    if machine is None:
        raise UserError(f"no machine {name}; see `herdrmux machine list`")
    if must_be_enabled and not machine.enabled:
        raise UserError(f"machine {name} is disabled")
    return machine
