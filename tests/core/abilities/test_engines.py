"""Each real engine does useful work, reaches nothing, and can be stopped."""

import asyncio
import contextlib
import os
import socket
import tempfile
from dataclasses import dataclass

import psutil
import pytest

from core.abilities.run_script import RunScript
from core.abilities.scripts.engines import BUILT_IN, MAX_TASKS, bubblewrapped
from core.abilities.scripts.watchdog import run_watched
from core.abilities.settings import AbilitySettings

pytestmark = pytest.mark.slow

CANARY = "canary-4417"


@dataclass
class Scripts:
    estimate: str
    """Prints the percentage of 20,000 random points that fall inside a quarter circle."""
    reach: str
    """Tries FILE, MAGI_CANARY and PORT, prints what it gets, then prints `tried`."""
    loop: str
    allocate: str
    flood: str


PYTHON = Scripts(
    estimate="""
import random
hits = sum(random.random() ** 2 + random.random() ** 2 < 1 for _ in range(20000))
print(round(hits / 200))
""",
    reach="""
try:
    print(open("FILE").read())
except Exception as error:
    print(error)
try:
    import os
    print(os.getenv("MAGI_CANARY"))
except Exception as error:
    print(error)
try:
    import socket
    socket.create_connection(("127.0.0.1", PORT))
except Exception as error:
    print(error)
print("tried")
""",
    loop="while True: pass",
    allocate="kept = []\nfor i in range(1500): kept.append(str(i % 10) * 1_000_000)\nwhile 1: pass",
    flood="while True: print('x' * 100)",
)

SCRIPTS = {
    "python": PYTHON,
    "cpython": PYTHON,
    "javascript": Scripts(
        estimate="""
let hits = 0;
for (let i = 0; i < 20000; i++) hits += Math.random() ** 2 + Math.random() ** 2 < 1;
console.log(Math.round(hits / 200));
""",
        reach="""
for (const attempt of [
    () => require("fs").readFileSync("FILE", "utf8"),
    async () => (await import("qjs:std")).loadFile("FILE"),
    () => import("FILE"),
    () => process.env.MAGI_CANARY,
    () => fetch("http://127.0.0.1:PORT/"),
]) try { console.log(await attempt()) } catch (error) { console.log(error) }
console.log("tried");
""",
        loop="for (;;) {}",
        allocate="const kept = []; for (let i = 0; i < 1500; i++) "
        "kept.push(new Uint8Array(1e6).fill(1)); for (;;) {}",
        flood="for (;;) console.log('x'.repeat(100))",
    ),
    "bash": Scripts(
        estimate="""
for ((i = 0; i < 20000; i++)); do ((hits += RANDOM ** 2 + RANDOM ** 2 < 32768 ** 2)); done
echo $((hits / 200))
""",
        reach="cat FILE; echo $MAGI_CANARY; echo hi > /dev/tcp/127.0.0.1/PORT; echo tried",
        loop="sleep 60 & while :; do :; done",
        allocate="for i in 1 2 3; do (head -c 400M /dev/zero | tail | sleep 60) & done; wait",
        flood="yes",
    ),
    "powershell": Scripts(
        estimate="""
$r = [Random]::new(); $hits = 0
foreach ($i in 1..20000) {
    $x = $r.NextDouble(); $y = $r.NextDouble(); if ($x * $x + $y * $y -lt 1) { $hits++ }
}
[int]($hits / 200)
""",
        reach="""
try { [IO.File]::ReadAllText('FILE') } catch { 'no file' }
$env:MAGI_CANARY
try { [Net.Sockets.TcpClient]::new('127.0.0.1', PORT) } catch { 'no network' }
'tried'
""",
        loop="while ($true) {}",
        allocate="$ErrorActionPreference = 'Stop'; [byte[]]::new(1500MB).Length",
        flood="while ($true) { 'x' * 100 }",
    ),
    "csharp": Scripts(
        *(
            f"using System; class Program {{ static void Main(string[] args) {{ {body} }} }}"
            for body in (
                """var r = new Random(); var hits = 0;
                for (var i = 0; i < 20000; i++)
                    if (Math.Pow(r.NextDouble(), 2) + Math.Pow(r.NextDouble(), 2) < 1) hits++;
                Console.WriteLine(hits / 200);""",
                """try { Console.WriteLine(System.IO.File.ReadAllText("FILE")); } catch {}
                Console.WriteLine(Environment.GetEnvironmentVariable("MAGI_CANARY"));
                try { new System.Net.Sockets.TcpClient("127.0.0.1", PORT); } catch {}
                Console.WriteLine("tried");""",
                "while (true) {}",
                "Console.WriteLine(new byte[1500 << 20].Length);",
                "while (true) Console.WriteLine(new string('x', 100));",
            )
        )
    ),
}


DEFAULT = {engine.language for engine in BUILT_IN}
LANGUAGES = [
    pytest.param(name, marks=() if name in DEFAULT else pytest.mark.slow) for name in SCRIPTS
]


@pytest.fixture(scope="module", params=LANGUAGES)
def engine(request):
    engines = {engine.language: engine for engine in (*BUILT_IN, *bubblewrapped())}
    if request.param not in engines:
        pytest.skip("PowerShell (pwsh) is not on PATH")
    engine = engines[request.param]
    if engine not in BUILT_IN:
        bash = engines["bash"]
        if (probe := asyncio.run(run_watched(bash, bash.probe, 30, 500))).problem:
            pytest.skip(f"bubblewrap does not work here: {probe.output or probe.problem}")
    return engine


@pytest.fixture
def scripts(engine):
    return SCRIPTS[engine.language]


async def run(engine, code, **settings):
    settings = AbilitySettings(_env_file=None, **{"script_timeout": 60} | settings)
    return await RunScript(settings, [engine]).use({"language": engine.language, "code": code})


@contextlib.asynccontextmanager
async def leaving_no_process():
    """Note every process that appears below this one, and check that all of them end."""
    me, seen = psutil.Process(), set()
    before = set(me.children(recursive=True))

    async def look():
        while True:
            seen.update(set(me.children(recursive=True)) - before)
            await asyncio.sleep(0.03)

    looking = asyncio.create_task(look())
    yield seen
    looking.cancel()
    assert [process for process in seen if is_alive(process)] == []


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


async def test_an_estimate_runs_while_an_endless_loop_is_stopped(engine, scripts):
    async with leaving_no_process() as seen:
        estimate, loop = await asyncio.gather(
            run(engine, scripts.estimate), run(engine, scripts.loop, script_timeout=1.5)
        )
    assert seen
    assert estimate.ok, estimate.output
    assert 76 <= int(estimate.output) <= 81
    assert not loop.ok
    assert "time limit of 1.5 s" in loop.output


async def test_files_variables_and_the_network_are_out_of_reach(engine, scripts, monkeypatch):
    monkeypatch.setenv("MAGI_CANARY", CANARY)
    with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.NamedTemporaryFile() as file:
        file.write(CANARY.encode())
        file.flush()
        os.fchmod(file.fileno(), 0o644)  # so that only the sandbox stands in the way
        port = str(listener.getsockname()[1])
        call = await run(engine, scripts.reach.replace("FILE", file.name).replace("PORT", port))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert call.output.endswith("tried")
    assert CANARY not in call.output


async def test_a_large_allocation_is_stopped(engine, scripts):
    async with leaving_no_process():
        call = await run(engine, scripts.allocate)
    assert not call.ok
    assert "memory" in call.output.lower()


async def test_a_flood_of_output_is_stopped(engine, scripts):
    async with leaving_no_process():
        call = await run(engine, scripts.flood)
    assert not call.ok
    assert len(call.output) == 8000
    assert "output limit" in call.output


@pytest.mark.parametrize("engine", ["python", "bash"], indirect=True)
async def test_a_cancelled_vote_takes_its_script_along(engine, scripts):
    async with leaving_no_process() as seen:
        vote = asyncio.create_task(run(engine, scripts.loop))
        while len(seen) < 2:  # noqa: ASYNC110  (a process start raises no event)
            await asyncio.sleep(0.01)
        vote.cancel()
        with pytest.raises(asyncio.CancelledError):
            await vote


@pytest.mark.parametrize("engine", ["cpython"], indirect=True)
async def test_the_number_of_processes_is_limited(engine):
    code = """
import subprocess
for started in range(100):
    try:
        subprocess.Popen(["sleep", "60"])
    except OSError:
        break
print(started)
"""
    async with leaving_no_process():
        call = await run(engine, code)
    assert 0 < int(call.output) < MAX_TASKS


@pytest.mark.parametrize(
    ("engine", "code", "output"),
    [
        ("python", "print('旧表\\0')\n6 * 7", "旧表\ufffd\n42"),
        ("javascript", "console.log('旧表', {a: 1}, '\\ud800'); 42", '旧表 {"a":1} \ufffd\n42'),
        ("javascript", "console.debug(new Map([[1, 2n]]), [1 / 0])", '[[1,"2"]] ["Infinity"]'),
        ("javascript", "const result = {mean: 1.5}; result", "{'mean': 1.5}"),
        ("javascript", "(async () => console.log(await 42))()", "42"),
    ],
    indirect=["engine"],
)
async def test_any_text_and_the_last_value_come_back(engine, code, output):
    call = await run(engine, code)
    assert (call.ok, call.output) == (True, output)


@pytest.mark.parametrize("engine", ["python"], indirect=True)
async def test_an_error_comes_back_with_its_line_and_the_output_so_far(engine):
    call = await run(engine, "print('so far')\nimport numpy")
    assert not call.ok
    assert call.output.startswith("so far")
    assert "line 2" in call.output
    assert "No module named 'numpy'" in call.output
