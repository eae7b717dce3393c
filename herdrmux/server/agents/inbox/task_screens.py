"""The review and the form for a new task, opened from the inbox as popups over the whole client."""

from typing import TYPE_CHECKING

from herdrmux.api.describe import directory_of
from herdrmux.commands.running.ports import Services
from herdrmux.errors import UserError
from herdrmux.late import LateModule
from herdrmux.model.client import Client
from herdrmux.model.clients.program import program_of
from herdrmux.model.herdr.workspaces import home_of_window
from herdrmux.model.operations import clients
from herdrmux.model.operations.inbox import InboxOpen
from herdrmux.model.operations.notifying import MESSAGE_MILLISECONDS
from herdrmux.model.pane import Launch, Pane
from herdrmux.model.variables.context import FormatContext

if TYPE_CHECKING:
    from herdrmux.commands.dialogs import popups
    from herdrmux.view.overlays import popup as popup_overlay
else:
    popup_overlay = LateModule("herdrmux.view.overlays.popup")
    popups = LateModule("herdrmux.commands.dialogs.popups")

_FORM_SIZE = 100, 18


class TaskScreens:
    def __init__(self, formats: FormatContext, services: Services, launcher: str) -> None:
        self._world, self._formats, self._services = formats.world, formats, services
        self._command = launcher, "-S", formats.world.facts.socket_path, "task"

    async def show(self, client: Client, verb: str, pane: Pane) -> None:
        """`verb` is review, for the pane's task, or new, for its repository. The inbox returns."""
        workspace, size = home_of_window(pane.window).workspace, client.terminal
        directory = workspace.checkout.path if workspace.checkout else directory_of(pane)
        if verb == "review":
            if workspace.task is None or workspace.checkout is None:
                return
            words = ["review", f"--cwd={workspace.checkout.repository}", workspace.task.name]
            width, height = size.width, size.height
        else:
            agent = self._world.manifests.find(pane.agent.kind) if pane.agent else None
            words = ["new", f"--cwd={directory}", *([f"--agent={agent.id}"] if agent else [])]
            width, height = min(size.width, _FORM_SIZE[0]), min(size.height, _FORM_SIZE[1])
        launch = Launch((*self._command, *words), "/", "/bin/sh")
        popup = popups.centred_popup(self._formats, client, launch, width, height)
        popup.closing = popup_overlay.Closing(on_success=True, on_any_key=True)
        if verb == "review":
            popup.cover(client)
        try:
            status = await popups.run_popup(self._world, self._services.popups, client, popup, {})
        except UserError as error:
            clients.show_message(self._world, client, str(error))
            return
        last_words = " ".join(" ".join(popup.content.screen.text()).split())
        if verb == "review" and status == 0 and last_words and client.session:
            clients.show_message(self._world, client, last_words, MESSAGE_MILLISECONDS)
        if client.session and client.overlay is None and (program := program_of(client)):
            clients.set_overlay(self._world, client, InboxOpen(program))
            program.tell("inbox", True)
