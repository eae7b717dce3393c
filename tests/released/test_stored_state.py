"""What a release has stored or hands over is taken whole."""

import asyncio
import base64
import json
import socket
import threading
import zlib

import pytest

from compat.release.record import PLUGIN
from herdrmux.machines.saved import machines_path, read_machines
from herdrmux.model.client import Client
from herdrmux.plugins import registry
from herdrmux.server.continuity.arrival import arrive_by_handoff, arrive_from_keeper
from herdrmux.server.continuity.state import details_of, state_of
from herdrmux.server.lifecycle import setup
from herdrmux.system.loop.channel import Descriptor
from herdrmux.wire.frames import frame
from herdrmux.wire.records import Codec, Converter

SETS = ".unbound", ".features", ".flags", ".alerts"  # saved in any order


def lost(was, now, place=""):
    """The values of `was` that `now` lacks."""
    if place.endswith(SETS) and isinstance(was, list):
        was, now = sorted(was, key=str), sorted(now, key=str)
    if isinstance(was, dict) and isinstance(now, dict):
        pairs = ((name, each, now.get(name, "nothing")) for name, each in was.items())
    elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        pairs = zip(range(len(was)), was, now, strict=True)
    else:
        return [] if was == now else [f"{place} was {was!r:.200}, and is {now!r:.200}"]
    return [found for name, *pair in pairs for found in lost(*pair, f"{place}.{name}")]


def arrival_from(messages, arrive):
    """`messages` are pairs: a message, and how many descriptors go with it."""
    (ours, theirs), (quiet, its_peer) = socket.socketpair(), socket.socketpair()

    def send():
        for message, count in messages:
            data = frame(message)
            sent = socket.send_fds(ours, [data[:4]], [quiet.fileno()] * count)
            ours.sendall(data[sent:])

    async def take():
        arrival = arrive(theirs)
        return await arrival if asyncio.iscoroutine(arrival) else arrival

    with ours, theirs, quiet, its_peer:
        (sender := threading.Thread(target=send, daemon=True)).start()
        arrival = asyncio.run(take())
        sender.join()
    return arrival


@pytest.fixture(autouse=True)
def no_log_file(monkeypatch):
    monkeypatch.setattr(setup, "prepare_folder", lambda path: None)


def check_world(world, state):
    details = details_of(world)
    saved = json.loads(json.dumps(details.codec.save(state_of(world, details, {}))))
    assert lost({name: state[name] for name in ("outline", "details")}, saved) == []
    busy, asking = world.panes[4], world.panes[5]
    assert (busy.agent.state, asking.agent.state) == ("working", "blocked")
    assert "first-conversation" in str(saved) and "the queued prompt" in str(saved)
    assert [each.data for each in world.buffers.values()] == [b"one", b"two"]
    scrolled, full_screen = world.panes[0].screen, world.panes[1].screen
    shown = " ".join(scrolled.display).split()
    assert shown[-1] == "300" and scrolled.grid.history.size + len(shown) == 301
    assert full_screen.display[0].startswith("é漢") and full_screen.declared.title == "a title"
    assert full_screen.main_screen and tuple(full_screen.margins) == (1, 7)


def test_a_handoff_is_taken_whole(released):
    messages = released("handoff")
    counted = [(each, 32 * (each["kind"] == "descriptors")) for each in messages]
    arrival, state = arrival_from(counted, arrive_by_handoff), messages[0]["state"]
    check_world(arrival.world, state)
    details = details_of(arrival.world)
    packed = details.codec.including(Descriptor, Converter(lambda _: "descriptor", int))
    changes = lost(messages[-1]["connections"], packed.save(arrival.connections))
    assert [each for each in changes if not each.endswith("is 'descriptor'")] == []
    ((saved, _),) = state["clients"].values()
    details.load_client(client := Client(None, 0, 0), saved)
    assert client.session.name == "work"
    assert lost(saved, json.loads(json.dumps(details.save_client(client)))) == []


def test_a_keepers_greeting_and_checkpoint_are_taken_whole(released):
    sent = {each["kind"]: each for each in released("keeper")["keeper"]}
    parts = released("checkpoint")
    packed = {
        name: base64.b64encode(zlib.compress(json.dumps(part).encode())).decode()
        for name, part in parts.items()
    }
    checkpoint = [
        sent["checkpoint"] | {"name": name, "data": data} for name, data in packed.items()
    ]
    messages = [(sent["listener"], 1), (sent["child"], 1), *((each, 0) for each in checkpoint)]
    arrival = arrival_from([*messages, (sent["hello"], 0)], arrive_from_keeper)
    check_world(arrival.world, parts["state"])
    holdings = arrival.keeper.holdings
    assert ([*holdings.listeners], [*holdings.children]) == (["tmux"], [sent["child"]["pid"]])


def test_saved_machines_are_read(released):
    machines_path().parent.mkdir(parents=True)
    machines_path().write_text(json.dumps(saved := released("machines")))
    assert lost(saved, Codec().save(read_machines())) == []


def test_linked_plugins_are_read(released, tmp_path):
    (tmp_path / "plugin").mkdir()
    (tmp_path / "plugin/herdr-plugin.toml").write_text(PLUGIN)
    (tmp_path / ".config/herdrmux").mkdir(parents=True)
    (tmp_path / ".config/herdrmux/plugins.json").write_text(
        json.dumps(saved := released("plugins"))
    )
    assert lost(saved, registry.plugins()) == []
    assert registry.plugins()["example"]["name"] == "Example"
