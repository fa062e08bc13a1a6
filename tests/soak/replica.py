"""A real `magi serve` process that is cheap to start again, since its imports are inherited."""

import asyncio
import multiprocessing
import os
import re
import signal

from discord.http import Route

from tests.soak.waiting import until

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.soak.life", __name__])


def _live(*how):
    from tests.soak.life import live  # importing it is not for the test's own process

    live(*how)


class Replica:
    def __init__(self, name, folder, env):
        self.name, self._folder = name, folder
        self._env = {name: str(value) for name, value in env.items()}
        self._logs, self._process = [], None

    async def start(self):
        """Return as soon as the process exists."""
        self._logs.append(log := self._folder / f"{self.name}-{len(self._logs) + 1:03}.log")
        log.touch()
        process = _FORKS.Process(target=_live, args=(dict(os.environ) | self._env, Route.BASE, log))
        await asyncio.to_thread(process.start)
        self._process = process

    async def ready(self):
        await until(lambda: self._logged("Ready on") or not self._process.is_alive())
        assert self._process.is_alive(), f"it ended by itself: see {self._logs[-1]}"

    @property
    def url(self):
        """None while it is not listening."""
        listening = self._process and self._logged(r"Listening on \S+ port (\d+)")
        return listening and f"http://127.0.0.1:{listening[1]}"

    @property
    def log(self):
        """Of all its lives."""
        return "".join(each.read_text() for each in self._logs)

    def kill(self):
        if self._process:
            self._process.kill()

    async def dead(self):
        if process := self._process:
            self._process = None
            await asyncio.to_thread(process.join)
            assert process.exitcode == -signal.SIGKILL, f"it ended by itself: see {self._logs[-1]}"
            process.close()

    def _logged(self, pattern):
        return re.search(pattern, self._logs[-1].read_text())
