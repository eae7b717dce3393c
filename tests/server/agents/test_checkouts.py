"""The changed lines that the inbox shows for an agent with no task."""

import asyncio

from compat.harness.repository import Checkout
from herdrmux.server.agents.inbox.checkouts import Checkouts


def test_lines_are_counted_without_running_a_repositorys_own_programs(mux):
    shop = Checkout.make(mux, "shop", {"a.txt": "one\n", ".gitattributes": "* filter=own\n"})
    shop.write({"a.txt": "two\nthree\n"})

    async def read():
        changed = asyncio.Event()
        checkouts = Checkouts(lambda: mux.env, changed.set)
        checkouts.of(str(shop.path), 1)
        await changed.wait()
        return checkouts.of(str(shop.path), 1)

    assert asyncio.run(read()) == ("main", 2, 1)
    shop("config", "filter.own.clean", "touch ran; cat")
    assert asyncio.run(read()) == ("main", 0, 0) and not (shop.path / "ran").exists()
