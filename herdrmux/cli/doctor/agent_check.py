"""For each installed agent: what works, and mending the rest. No agent is run."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from herdrmux.agents.manifests.library import Entry, Library, Source
from herdrmux.agents.manifests.manifest import Manifest
from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask
from herdrmux.cli.verbs.integration import own_path
from herdrmux.errors import UserError
from herdrmux.model.options.kinds import Scope
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.world import World
from herdrmux.system.files import integrations
from herdrmux.system.files.manifest_files import installed_agents, manifest_files
from herdrmux.system.paths import config_path

_NO_HOOK = "not installed"
_SETTINGS = {name for name, option in OPTIONS.items() if not option.is_array}


class AgentCheck:
    """`world` has the user's config applied."""

    def __init__(self, world: World, invocation: Invocation, socket_path: str) -> None:
        self._world, self._invocation, self._socket_path = world, invocation, socket_path
        self._library = Library(manifest_files)

    def report(self) -> Iterator[str]:
        selection, installed = self._library.selection, installed_agents(self._library)
        for kind, path in installed.items():
            yield f"{kind}: {path}"
            yield from (f"    {line}" for line in self._about(selection.entries[kind]))
        if not installed:
            yield "None is on PATH. `herdrmux demo` shows them with stand-ins."
        yield from selection.problems

    def _about(self, entry: Entry) -> Iterator[str]:
        manifest, hook = entry.manifest, _hook_state(entry.manifest)
        knows_conversation = manifest.transcripts is not None or hook == "current"
        abilities = {
            "badges": bool(manifest.rules) or hook == "current",
            "answers from the inbox": any(rule.state == "blocked" for rule in manifest.rules),
            "errors and usage": manifest.transcripts is not None,
            "resuming": bool(manifest.resuming.conversation) and knows_conversation,
            "forking": bool(manifest.resuming.fork) and knows_conversation,
        }
        if works := [name for name, holds in abilities.items() if holds]:
            yield f"Works: {', '.join(works)}."
        if entry.file.source is Source.BUNDLED:  # its first line says what it was checked against
            yield Path(entry.file.path).read_text().partition("\n")[0].partition(". ")[2]
        else:
            yield f"Described by {entry.file.path}."
        if manifest.transcripts is None:
            yield "Its transcript is not read, so a failed turn may look done."
        if not manifest.resuming.conversation:
            latest = "opens its latest conversation" * bool(manifest.resuming.latest)
            yield f"After a reboot it {latest or 'is not resumed'}."
        for name in sorted(manifest.wants_options.keys() - _SETTINGS):
            yield f"It asks for {name}, which is no option of one value."
        faults = [
            f"It asks for `set -g {name} {value}`; that is {self._value(name)} now."
            for name, value in self._unmet(manifest).items()
        ]
        if _needs_hook(manifest):
            missing = "Resuming the right conversation needs its hook." * (hook == _NO_HOOK)
            faults.append(missing or f"Its hook is installed, but: {hook}.")
        if faults:
            yield from faults
            yield f"To mend that: {self._fix_command(manifest)}"

    def _fix_command(self, manifest: Manifest) -> str:
        given = self._invocation.flags
        flags = (
            word for flag in "LSf" for value in given.get(flag, ()) for word in (f"-{flag}", value)
        )
        return shlex.join(["herdrmux", *flags, "doctor", "--fix", manifest.id])

    def fix(self, name: str) -> Iterator[str]:
        """Yields what it has done."""
        if (manifest := self._library.find(name)) is None:
            raise Failure(f"no agent is called {name}")
        unmet, needs_hook = self._unmet(manifest), _needs_hook(manifest)
        for option, value in unmet.items():
            if self._configured(option) not in manifest.wants_options[option]:
                line = shlex.join(["set", "-g", option, value])
                yield f"{manifest.id}: added `{line}` to {self._add_to_config(line)}"
            if self._on_server("set", "-g", option, value) is not None:
                yield f"{manifest.id}: set {option} in the running server"
        if needs_hook:
            yield from integrations.install(manifest, own_path(self._invocation))
        ending = "restart it to take this up" if unmet or needs_hook else "nothing to mend"
        yield f"{manifest.id}: {ending}"

    def _add_to_config(self, line: str) -> Path:
        """To the file that is read last."""
        named = self._invocation.flags.get("f")
        path = Path(named[-1]) if named else config_path("herdrmux.conf")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            is_ended = not path.exists() or path.read_bytes()[-1:] in (b"", b"\n")
            with path.open("a") as config:
                config.write("\n" * (not is_ended) + f"{line}\n")
        except OSError as error:
            raise Failure(f"{path}: {error.strerror}. Add this line yourself: {line}") from None
        return path

    def _unmet(self, manifest: Manifest) -> dict[str, str]:
        return {
            name: values[0]
            for name, values in manifest.wants_options.items()
            if name in _SETTINGS and self._value(name) not in values
        }

    def _value(self, name: str) -> str:
        """A running server knows best: a plugin may have set it."""
        return self._on_server("show", "-gv", name) or self._configured(name)

    def _configured(self, name: str) -> str:
        world = self._world
        by_scope = {Scope.SERVER: world.server_options, Scope.SESSION: world.session_options}
        option = OPTIONS[name]
        return option.kind.show(by_scope.get(option.scope, world.window_options).get(name))

    def _on_server(self, *command: str) -> str | None:
        """None if there is no server, or it refuses."""
        with suppress(Failure):
            answer = ask(self._invocation, self._socket_path, command)
            return None if answer.status else answer.output.strip()
        return None


def _hook_state(manifest: Manifest) -> str:
    with suppress(UserError):  # it has none, or nothing says where that would be
        return integrations.status(manifest).state
    return ""


def _needs_hook(manifest: Manifest) -> bool:
    """A transcript tells the conversation as well as a hook does."""
    state = _hook_state(manifest)
    is_useful = bool(manifest.resuming.conversation) and manifest.transcripts is None
    return is_useful if state == _NO_HOOK else state not in ("", "current")
