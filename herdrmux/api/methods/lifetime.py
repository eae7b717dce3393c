"""Stopping the server, and replacing it."""

import asyncio
import os
import sys

from herdrmux.api import records
from herdrmux.api.context import Api
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32
from herdrmux.commands.running.ports import Build
from herdrmux.errors import UserError


@method("server.stop")
def stop(api: Api, *, force: bool = False) -> None:
    """Save the layout, and end every pane. If it cannot be saved, stop only with `force`."""
    api.services.lifetime.stop(keep_sessions=True, force=force)


@method("server.live_handoff", fails="handoff_failed")
async def live_handoff(
    api: Api,
    *,
    import_exe: str | None,
    expected_protocol: UInt32 | None,
    expected_version: str | None,
) -> None:
    """Hand every pane and client to a new server, of `import_exe` or of this installation."""
    is_expected = expected_version in (None, records.VERSION)
    if not is_expected or expected_protocol not in (None, records.PROTOCOL):
        raise UserError(f"herdrmux speaks version {records.VERSION}, protocol {records.PROTOCOL}")
    build, peer = await asyncio.to_thread(_build_of, import_exe) if import_exe else None, api.peer
    peer.is_waiting = True
    await api.services.continuity.upgrade(
        build, None, lambda: peer.say_last({"id": peer.request_id, "result": {"type": "ok"}})
    )


def _build_of(executable: str) -> Build:
    """An installed launcher lies beside its Python, unless that is the system's."""
    launcher = os.path.realpath(executable)
    if os.path.basename(launcher) != "herdrmux" or not os.access(launcher, os.X_OK):
        raise UserError(f"{executable[:500]} is not an installed herdrmux")
    python = os.path.join(os.path.dirname(launcher), "python")
    return Build(python if os.path.exists(python) else sys.executable, launcher)
