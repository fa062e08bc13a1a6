"""Running one script, and stopping it when it takes too much time, memory or output."""

import asyncio
import os
from asyncio.subprocess import PIPE, STDOUT, Process
from contextlib import suppress
from dataclasses import dataclass

import psutil

from core.abilities.scripts.engines import MEGABYTE, Engine
from core.prompts.reading import storable

POLL_SECONDS = 0.05
REAPING_SECONDS = 10
BYTES_PER_CHAR = 4

# What Python itself may need to start and find its packages. No setting of ours is passed on.
_INHERITED = ("SYSTEMROOT", "APPDATA", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH")


@dataclass(frozen=True)
class Run:
    output: str
    problem: str = ""


async def run_watched(engine: Engine, code: str, seconds: float, max_chars: int) -> Run:
    """Run the script. None of its processes outlives this call, even if it is cancelled."""
    starting = asyncio.create_task(_start(engine, seconds))
    try:
        process = await asyncio.shield(starting)
    except asyncio.CancelledError:
        with suppress(OSError, ValueError):
            await _end(await starting)
        raise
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
        await asyncio.shield(_end(process))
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


async def _end(process: Process) -> None:
    """Kill the descendants first, so that the engine reaps them and ends with nothing left."""
    assert process.stdin
    process.stdin.close()
    ended = asyncio.create_task(process.communicate())
    reaping = False
    with suppress(TimeoutError):
        async with asyncio.timeout(REAPING_SECONDS):
            while not ended.done():
                reaping |= _kill_descendants(process, or_itself=not reaping)
                await asyncio.wait([ended], timeout=POLL_SECONDS)
    with suppress(ProcessLookupError):
        process.kill()
    await ended


def _resident_bytes(process: Process) -> int:
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(process.pid)
        for member in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                total += member.memory_info().rss
    return total


def _kill_descendants(process: Process, or_itself: bool) -> bool:
    """Say whether there were any. The engine is paused meanwhile, so that it starts no more."""
    if process.returncode is not None:
        return False
    descendants = []
    with suppress(psutil.Error):
        root = psutil.Process(process.pid)
        root.suspend()
        descendants = root.children(recursive=True)
        for member in descendants or ([root] if or_itself else []):
            with suppress(psutil.Error):
                member.kill()
        root.resume()
    return bool(descendants)
