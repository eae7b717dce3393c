"""All of the model that an outline leaves out, but for screens. It never reaches the disk.

Each record's `@stored` declaration says which fields are carried. The transient ones are live
objects, or are restored from the outline or by a line here.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import Any

from herdrmux.language.syntax import Arguments, Command, CommandList, Signature
from herdrmux.model.channels import WaitChannel
from herdrmux.model.client import Client
from herdrmux.model.clients.control import ControlState
from herdrmux.model.environment import Environment, Variable
from herdrmux.model.options.store import Options, kind_of
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.pane import Pane
from herdrmux.model.panes.scroll_times import ScrollTimes
from herdrmux.model.session import Session
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World
from herdrmux.stored import by_attribute, stored_values
from herdrmux.wire.records import Codec, Converter

Data = dict[str, Any]
Record = World | Session | Window | Pane | Link | Client

_GLOBAL_OPTIONS = ("server_options", "session_options", "window_options")


class Details:
    """A pane, window or session that a value refers to travels as its id."""

    def __init__(self, world: World, signatures: Mapping[str, Signature]) -> None:
        self._world, self._signatures = world, signatures
        by_id = {Pane: world.panes, Window: world.windows, Session: world.sessions}
        self.codec = Codec(
            {
                **{kind: Converter(_id, known.get) for kind, known in by_id.items()},  # type: ignore[attr-defined]
                CommandList: Converter(self._save_commands, self._load_commands),
                ScrollTimes: Converter(stored_values, _load_scroll_times),
                Environment: Converter(_save_environment, _load_environment),
            },
            {kind.__name__: kind for kind in (Client, ControlState, Pane, Session, Window)},
        )

    def save(self) -> Data:
        world = self._world
        marked = world.marked if world.marked_pane else None
        return {
            "world": self.save_fields(world),
            "options": {name: self.save_options(getattr(world, name)) for name in _GLOBAL_OPTIONS},
            "started": world.facts.started,
            "config_files": world.facts.config_files,
            "channels": {name: [c.signalled, c.locked] for name, c in world.channels.items()},
            "marked": marked and [marked[0].session.id, marked[0].index, marked[1].id],
            "sessions": list(map(self._save_holder, world.sessions.values())),
            "windows": list(map(self._save_holder, world.windows.values())),
            "panes": list(map(self._save_holder, world.panes.values())),
            "links": [
                [session.id, self.save_fields(link)]
                for session in world.sessions.values()
                for link in session.links.values()
                if link.alerts
            ],
        }

    def load(self, data: Data) -> None:
        """Into a world that has been rebuilt from the outline of the same moment."""
        world = self._world
        self.load_fields(world, data["world"])
        for name in _GLOBAL_OPTIONS:
            self._load_options(getattr(world, name), data["options"][name])
        world.facts.started, world.facts.config_files = data["started"], data["config_files"]
        world.channels |= {name: WaitChannel(*flags) for name, flags in data["channels"].items()}
        for name in ("sessions", "windows", "panes"):
            for saved in data[name]:
                if holder := getattr(world, name).get(saved["id"]):
                    self.load_fields(holder, saved)
                    self._load_options(holder.options, saved["options"])
        for session_id, saved in data["links"]:
            self.load_fields(world.sessions[session_id].links[saved["index"]], saved)
        if data["marked"]:
            session_id, index, pane_id = data["marked"]
            world.marked = world.sessions[session_id].links[index], world.panes[pane_id]

    def save_fields(self, record: Record) -> Data:
        return self.codec.save_fields(record)

    def load_fields(self, record: Record, data: Data) -> None:
        for path, value in self.codec.load_fields(type(record), data).items():
            *parts, attribute = path.split(".")
            setattr(reduce(getattr, parts, record), attribute, value)

    def save_client(self, client: Client) -> Data:
        latest_in = [
            each.id for each in self._world.windows.values() if each.latest_client is client
        ]
        return self.save_fields(client) | {"latest_in": latest_in}

    def load_client(self, client: Client, saved: Data) -> None:
        self.load_fields(client, saved)
        for window_id in self._world.windows.keys() & saved["latest_in"]:
            self._world.windows[window_id].latest_client = client

    def _save_holder(self, holder: Session | Window | Pane) -> Data:
        return self.save_fields(holder) | {"options": self.save_options(holder.options)}

    def save_options(self, options: Options) -> Data:
        """As a user would set them. Defaults are left to the version that loads them."""
        saved: Data = {}
        for name, value in options.own.items():
            if (
                options.parent is None
                and name in OPTIONS
                and value == OPTIONS[name].default_value()
            ):
                continue
            if isinstance(value, dict):
                saved[name] = [[at, self._save_value(name, item)] for at, item in value.items()]
            else:
                saved[name] = self._save_value(name, value)
        return saved

    def _save_value(self, name: str, value: Any) -> Any:
        if isinstance(value, CommandList):
            return self._save_commands(value)
        return kind_of(name).show(value)

    def _load_options(self, options: Options, saved: Data) -> None:
        for name in list(options.own):
            options.unset(name)
        for name, value in saved.items():
            options.own[name] = self.load_option(name, value)

    def load_option(self, name: str, saved: Any) -> Any:
        if isinstance(saved, list):
            return {at: self._load_value(name, item) for at, item in saved}
        return self._load_value(name, saved)

    def _load_value(self, name: str, saved: Any) -> Any:
        if isinstance(saved, dict):
            return self._load_commands(saved)
        # Text may have been put together by `set -a` from parts that are valid only apart.
        return saved if kind_of(name).is_text else kind_of(name).parse(saved)

    def _save_commands(self, commands: CommandList) -> Data:
        return {
            "commands": [
                [each.signature.name, self.codec.save(each.args), each.group, each.file, each.line]
                for each in commands
            ]
        }

    def _load_commands(self, saved: Data) -> CommandList:
        return CommandList(
            Command(self._signatures[name], self.codec.load(Arguments, arguments), *place)
            for name, arguments, *place in saved["commands"]
            if name in self._signatures  # a plugin's may have gone
        )


def _id(holder: Session | Window | Pane) -> int:
    return holder.id


def _load_scroll_times(saved: Data) -> ScrollTimes:
    return ScrollTimes(**by_attribute(ScrollTimes, saved))


def _save_environment(environment: Environment) -> Data:
    return {name: list(variable) for name, variable in environment.items()}


def _load_environment(saved: Data) -> Environment:
    return Environment({name: Variable(*variable) for name, variable in saved.items()})
