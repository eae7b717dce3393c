"""A read-only guest is another user, so no command of theirs may reach a shell."""

import asyncio
from unittest.mock import Mock

from compat.harness.worlds import two_sessions
from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.output import ConfigOutput
from herdrmux.commands.running.runner import Runner
from herdrmux.model.client import Client, Terminal
from herdrmux.model.operations.access import admit
from herdrmux.model.variables.context import FormatContext


def test_a_guest_runs_no_shell_command_as_somebody_else():
    world, jobs, output = two_sessions(), Mock(return_value=""), ConfigOutput()
    owner, guest = (Client(Mock(), 0, 0, uid=uid, terminal=Terminal("xterm")) for uid in (1, 2))
    for client in (owner, guest):
        client.session = world.sessions[0]
        world.clients.append(client)
    admit(world, guest.uid, may_write=False)
    runner = Runner(FormatContext(world, jobs=jobs), Mock())

    def run(client, line):
        asyncio.run(runner.run(runner.parse(line), Origin(client, output)))

    run(guest, "list-clients -F '#(id)' -f '1#(id)'")
    assert not jobs.called
    run(owner, "list-clients -F '#(id)'")
    assert jobs.called

    for flags in ("-a", "-s work"):
        output.notes.clear()
        run(guest, f"detach-client {flags} -E id")
        assert "client is read-only" in output.notes[0] and owner.session and guest.session
    run(guest, "detach-client -E id")
    assert owner.session and not guest.session


def test_a_line_can_be_parsed_without_setting_its_variables():
    runner = Runner(FormatContext(world := two_sessions()), Mock())
    runner.parse("BASH_ENV=/theirs list-clients", assigns=False)
    assert world.environment.value("BASH_ENV") is None
    runner.parse("BASH_ENV=/ours list-clients")
    assert world.environment.value("BASH_ENV") == "/ours"
