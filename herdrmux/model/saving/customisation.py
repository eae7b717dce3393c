"""What a snapshot keeps of a user's own touches: titles, the mark, and options below the global."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from herdrmux.errors import UserError
from herdrmux.language.quoting import escape_unprintable
from herdrmux.late import LateModule
from herdrmux.model.operations.layouts import fit_panes
from herdrmux.model.operations.panes import set_title
from herdrmux.model.options.store import Options, kind_of
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.saving.details import Details
from herdrmux.model.saving.outline import Outline
from herdrmux.model.saving.rebuilding import Rebuilding
from herdrmux.model.world import World

if TYPE_CHECKING:
    from herdrmux.agents.resuming import secrets as secrecy
else:
    secrecy = LateModule("herdrmux.agents.resuming.secrets")

# A restored session has no client yet, so this would end it at once.
_NEVER_KEPT = ("destroy-unattached",)


def note_customisation(world: World, outline: Outline, details: Details) -> None:
    """Whatever holds a secret from an environment is left out."""
    secrets = set(_secrets(world))

    def is_safe(value: Any) -> bool:
        if isinstance(value, list | dict):
            return all(map(is_safe, value.values() if isinstance(value, dict) else value))
        return not (isinstance(value, str) and any(secret in value for secret in secrets))

    def kept(options: Options) -> dict[str, Any]:
        saved = details.save_options(options).items()
        return {name: value for name, value in saved if name not in _NEVER_KEPT and is_safe(value)}

    for session in outline.sessions:
        session.options = kept(world.sessions[session.id].options)
    for window in outline.windows:
        window.options = kept(world.windows[window.id].options)
    for pane in outline.panes:
        pane.options = kept(world.panes[pane.id].options)
        title = world.panes[pane.id].screen.declared.title
        pane.title = title if title != world.facts.host and is_safe(title) else ""
    if world.marked and world.marked_pane:
        link, marked = world.marked
        outline.marked = link.session.id, link.index, marked.id


def _secrets(world: World) -> Iterator[str]:
    stored = (world.environment, *(session.environment for session in world.sessions.values()))
    variables = {(name, each.value or "") for known in stored for name, each in known.items()}
    variables.update(pair for client in world.clients for pair in client.environment.items())
    return secrecy.secrets_in(variables)


def apply_customisation(
    world: World, outline: Outline, rebuilt: Rebuilding, details: Details
) -> list[str]:
    """Before the panes' programs start. Returns what could not be applied."""
    problems = []

    def load(options: Options, saved: dict[str, Any]) -> None:
        for name, value in saved.items():
            try:
                options.own[name] = _checked(name, details.load_option(name, value))
            except (UserError, ValueError, TypeError, LookupError, AttributeError):
                problems.append(f"option {escape_unprintable(name)} was not restored")

    for saved, session in zip(outline.sessions, rebuilt.sessions, strict=True):
        load(session.options, saved.options)
    rebuilt.mark()
    for each in outline.windows:
        if (window := rebuilt.windows.get(each.id)) is None:
            continue
        load(window.options, each.options)
        for saved_pane, pane in zip(each.panes, window.panes, strict=True):
            load(pane.options, saved_pane.options)
            set_title(world, pane, saved_pane.title or world.facts.host)
            pane.screen.history.limit = window.links[0].session.options.number("history-limit")
        fit_panes(world, window)
    return list(dict.fromkeys(problems))


def _checked(name: str, value: Any) -> Any:
    """A file may have been edited, or be of a version with other options. Raises TypeError."""
    is_array = not name.startswith("@") and isinstance(OPTIONS[name].default_value(), dict)
    if isinstance(value, dict) != is_array:
        raise TypeError(name)
    for index, item in value.items() if is_array else [(0, value)]:
        kind = kind_of(name)
        shown = item if kind.is_text else kind.show(item)
        if not (isinstance(index, int) and isinstance(shown, str)):
            raise TypeError(name)
    return value
