"""Questions on the terminal."""

import sys
from collections.abc import Callable
from contextlib import suppress

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.herdr.servers import own_pane
from herdrmux.cli.questions import says_yes
from herdrmux.cli.tasks import wording
from herdrmux.cli.tasks.requests import send
from herdrmux.errors import CodedError
from herdrmux.wire.tasks import visible

_FORM_KEYS = "Enter goes on. Escape cancels."


def can_ask(call: VerbCall) -> bool:
    return call.is_for_a_person and sys.stdin.isatty()


def confirms(call: VerbCall, question: str) -> bool:
    return can_ask(call) and says_yes(question)


def approve(call: VerbCall, settings: Json, is_sure: bool = False) -> bool:
    if not is_sure:
        wording.say(*wording.commands(settings))
        question = "Let them run, now and until they change?"
        if not confirms(call, question if settings["commands"] else "Go on without them?"):
            return False
    send(call, "task.approve", digest=settings["digest"], pane_id=own_pane(call.api))
    return True


def with_approval(call: VerbCall, request: Callable[[], Json]) -> Json:
    try:
        return request()
    except CodedError as error:
        if error.code != "commands_not_approved" or not can_ask(call):
            raise
        if not approve(call, send(call, "task.settings")):
            raise
    return request()


def with_discarding(call: VerbCall, method: str, **params: object) -> Json:
    """For a request that removes a task, and is refused if not all of it can be kept."""
    try:
        return send(call, method, **params)
    except CodedError as error:
        problem = error.message.rpartition("; ")[0]
        if error.code != "task_has_unkept_work" or not confirms(
            call, f"{visible(problem)}. Go on?"
        ):
            raise
    return send(call, method, **params, discard=True)


def fill_in_task(call: VerbCall, create: Callable[[], None]) -> None:
    """It asks again after a refusal, so that a prompt that was typed is not lost."""
    from prompt_toolkit import prompt  # slow to load
    from prompt_toolkit.formatted_text import FormattedText
    from prompt_toolkit.key_binding import KeyBindings

    from herdrmux.agents.manifests.library import Library
    from herdrmux.system.files.manifest_files import installed_agents, manifest_files

    keys, values = KeyBindings(), call.values
    keys.add("escape")(lambda event: event.app.exit(exception=EOFError))

    def ask(label: str, default: str) -> str:
        return prompt(f"{label:>6}: ", default=default, key_bindings=keys).strip()

    def offer(label: str, usual: str) -> str:
        """Enter takes it, and typing replaces it."""
        faint = FormattedText([("dim", usual)])
        return prompt(f"{label:>6}: ", placeholder=faint, key_bindings=keys).strip() or usual

    def pause() -> None:
        prompt("Press Enter to close. ", key_bindings=keys)

    with suppress(EOFError, KeyboardInterrupt):
        try:
            settings = send(call, "task.settings")
        except CodedError as error:
            wording.tell(error.message)
            pause()
            return
        installed = [] if call.api.is_remote else list(installed_agents(Library(manifest_files)))
        found = [f"Agents on your PATH: {', '.join(installed)}."] * bool(installed)
        wording.tell(f"A new task in {settings['repository']}.", *found, _FORM_KEYS, "")
        values.setdefault("agents", [settings["agent"]] if "agent" in settings else [])
        values["agents"] = values["agents"] or installed[:1] * (len(installed) == 1)
        while True:
            values["name"] = "-".join(ask("Name", values.get("name", "")).split())
            values["agents"] = offer("Agent", " ".join(values["agents"])).replace(",", " ").split()
            values["prompt"] = ask("Prompt", values.get("prompt") or "") or None
            wording.tell("Starting…")
            try:
                create()
                return
            except CodedError as error:
                wording.tell(error.message, "")
                if error.code == "task_start_failed":  # it exists, and has kept its prompt
                    pause()
                    return
