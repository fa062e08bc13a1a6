"""Running one script, and stopping it when it takes too much time, memory or output."""

import asyncio
import os
from asyncio.subprocess import PIPE, STDOUT, Process
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.abilities.scripts.engines import MEGABYTE, Engine
from core.llm.reading import storable

if TYPE_CHECKING:
    import psutil

POLL_SECONDS = 0.05
REAPING_SECONDS = 2
BYTES_PER_CHAR = 4

# What Python itself may need to start and find its packages. No setting of ours is passed on.
_INHERITED = ("SYSTEMROOT", "APPDATA", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH")


@dataclass(frozen=True)
class Run:
    output: str
    problem: str = ""


async def run_watched(engine: Engine, code: str, seconds: float, max_chars: int) -> Run:
    """Run the script. None of its processes outlives this call, even if it is cancelled."""
    try:
        process = await _start(engine, seconds)
    except (OSError, ValueError) as error:
        return Run("", f"The engine did not start: {error}")
    output = bytearray()
    talk = asyncio.create_task(_talk(process, code, output, max_chars * BYTES_PER_CHAR))
    try:
        async with asyncio.timeout(seconds):
            problem = await _watch(process, talk, engine.memory)
    except TimeoutError:
        problem = f"Stopped at the time limit of {seconds:g} s."
    finally:
        talk.cancel()
        await asyncio.shield(_end(process, talk))
    return Run(storable(output.decode(errors="replace")).rstrip(), problem)


async def _start(engine: Engine, seconds: float) -> Process:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return await asyncio.create_subprocess_exec(
        *engine.command,
        stdin=PIPE,
        stdout=PIPE,
        stderr=STDOUT,
        # The workers also keep time themselves, in case this process is killed first.
        env={**environment, "BACKSTOP_SECONDS": str(seconds + 5)},
        user=engine.user,
        group=engine.user,
        extra_groups=None if engine.user is None else [],
    )


async def _talk(process: Process, code: str, output: bytearray, max_bytes: int) -> str:
    """Send the script and collect what it prints. Return the problem, if there is one."""
    assert process.stdin and process.stdout
    process.stdin.write(code.encode(errors="replace"))
    process.stdin.close()
    while chunk := await process.stdout.read(4096):
        output += chunk
        if len(output) > max_bytes:
            return "Stopped at the output limit. Print less."
    status = await process.wait()
    return f"Failed with exit status {status}." if status else ""


async def _watch(process: Process, talk: asyncio.Task[str], max_memory: int) -> str:
    """QuickJS's own limit misses many small allocations, and the kernel's is per process."""
    while not (await asyncio.wait([talk], timeout=POLL_SECONDS))[0]:
        if await asyncio.to_thread(_resident_bytes, process) > max_memory:
            return f"Stopped at the memory limit of {max_memory // MEGABYTE} MB."
    return talk.result()


async def _end(process: Process, talk: asyncio.Task[str]) -> None:
    """Kill the descendants first, so that the engine reaps them and leaves no zombie."""
    had_descendants = _kill_descendants(process)
    try:
        await asyncio.wait([talk])
        if had_descendants:
            with suppress(TimeoutError):
                await asyncio.wait_for(process.communicate(), REAPING_SECONDS)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    await process.communicate()


def _family(process: Process) -> list["psutil.Process"]:
    """The engine's process, then all that it started."""
    import psutil

    if process.returncode is None:
        with suppress(psutil.Error):
            root = psutil.Process(process.pid)
            return [root, *root.children(recursive=True)]
    return []


def _resident_bytes(process: Process) -> int:
    import psutil

    total = 0
    for member in _family(process):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total


def _kill_descendants(process: Process) -> bool:
    import psutil

    descendants = _family(process)[1:]
    for member in descendants:
        with suppress(psutil.Error):
            member.kill()
    return bool(descendants)
