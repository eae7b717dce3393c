"""One run of a command: its values, its server and its output."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.herdr.declarations import Json, Misuse
from herdrmux.cli.herdr.servers import open_api, own_pane
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.errors import CodedError
from herdrmux.wire.tasks import visible

Action = Callable[["VerbCall"], None]
Rows = Iterable[Sequence[object]]


class VerbCall:
    def __init__(self, invocation: Invocation, words: Sequence[str], values: Json) -> None:
        self.invocation, self.id = invocation, ":".join(["cli", *words])
        self.wants_json = values.pop("json", False)
        self.values = values

    @cached_property
    def api(self) -> ApiClient:
        return open_api(self.invocation)

    @property
    def is_for_a_person(self) -> bool:
        return self._is_read_by_a_person(1)

    def _is_read_by_a_person(self, descriptor: int) -> bool:
        return self.invocation.name != "herdr" and not self.wants_json and os.isatty(descriptor)

    def params(self) -> Json:
        """The values as the API takes them: `--current` is a pane's id, and paths are whole."""
        params = dict(self.values)
        if params.pop("current", False):
            params["pane_id"] = own_pane(self.api)
            if params["pane_id"] is None:
                raise Misuse("--current works only in one of this server's panes")
        for key in {"cwd", "path"} & params.keys():
            params[key] = self.path(params[key])
        return params

    def path(self, path: str) -> str:
        if not self.api.is_remote:
            return whole_path(path)
        if not path.startswith(("/", "~")):
            raise Misuse("a path on another machine starts with / or ~")
        return path

    def send(self, method: str, /, **more: Any) -> Json:
        return self.api.call(method, **self.params() | more)

    def one_of(self, **spellings: str) -> str:
        """Which one of these values was given."""
        given = [key for key in spellings if key in self.values]
        if len(given) != 1:
            *others, last = spellings.values()
            raise Misuse(f"give exactly one of {', '.join(others)} and {last}")
        return given[0]

    def show(self, result: Json) -> None:
        if self.is_for_a_person:
            from herdrmux.cli.herdr.readable import readable_lines  # which scripts need not load

            sys.stdout.writelines(f"{line}\n" for line in readable_lines(result))
        else:
            print_json({"id": self.id, "result": result})

    def show_list(self, result: Json, headings: Sequence[str], rows: Rows) -> None:
        if self.is_for_a_person:
            print_table(headings, rows)
        else:
            self.show(result)

    def show_text(self, result: Json, text: str, note: str | None = None) -> None:
        if self.wants_json:
            self.show(result)
            return
        sys.stdout.write(text)
        if note:
            sys.stdout.flush()
            print(f"{self.invocation.name}: {note}", file=sys.stderr)

    def show_error(self, error: CodedError, has_id: bool = True) -> None:
        if self._is_read_by_a_person(2):
            message = "\n".join(map(visible, error.message.split("\n")))  # it may name any file
            print(f"{self.invocation.name}: {message} ({error.code})", file=sys.stderr)
            return
        body = {"error": {"code": error.code, "message": error.message}}
        print(_compact(({"id": self.id} if has_id else {}) | body), file=sys.stderr)


def quietly(method: str) -> Action:
    """For the commands that print nothing, unless they are asked for JSON."""
    return lambda call: call.show_text(call.send(method), "")


def whole_path(path: str) -> str:
    try:
        return os.path.abspath(os.path.expanduser(path))
    except FileNotFoundError:
        raise Misuse("the current directory is gone; give an absolute path") from None


def print_json(document: object) -> None:
    print(_compact(document))


def print_table(headings: Sequence[str], rows: Rows) -> None:
    from herdrmux.cli.herdr.tables import table_lines, terminal_columns  # slow to load

    print(*table_lines(headings, rows, terminal_columns()), sep="\n")


def _compact(document: object) -> str:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))
