import asyncio
import subprocess

from herdrmux.system.loop.exit_watch import watch_exit


def test_an_exit_is_noticed_on_a_python_without_pidfd_open(monkeypatch):
    monkeypatch.delattr("os.pidfd_open", raising=False)

    async def watch():
        ended, gone = asyncio.Event(), asyncio.Event()
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
            watch_exit(process.pid, ended.set)
            await asyncio.sleep(0)
            assert not ended.is_set()
        await ended.wait()
        watch_exit(process.pid, gone.set)
        await gone.wait()

    asyncio.run(watch())
