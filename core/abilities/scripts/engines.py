"""The table of script engines. Each is a command that reads its script from stdin."""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MEGABYTE = 1 << 20
MAX_TASKS = 64
"""Processes and threads in one bubblewrap sandbox."""

_NOBODY = 65534


@dataclass(frozen=True)
class Engine:
    language: str
    gaps: str
    """What the unit must know to write for it."""
    probe: str
    """A script that prints 42."""
    command: Sequence[str]
    sandbox: str
    fix: str
    memory: int = 256 * MEGABYTE
    """Resident bytes, for all of its processes together."""
    user: int | None = None


def _worker(name: str) -> list[str]:
    return [sys.executable, "-P", "-u", "-X", "utf8", str(Path(__file__).with_name(name))]


BUILT_IN = (
    Engine(
        language="python",
        gaps=(
            "a subset, with math, random, statistics, json, datetime, re, itertools, collections "
            "and decimal. No numpy, pandas, scipy, NormalDist, yield, del, super() or @property."
        ),
        probe="print(6 * 7)",
        command=_worker("monty_worker.py"),
        sandbox="Monty",
        fix="Reinstall pydantic-monty, or set MAGI_ABILITIES=false.",
    ),
    Engine(
        language="javascript",
        gaps="the bare language, with console.log. No Node APIs, imports, timers or Intl.",
        probe="console.log(6 * 7)",
        command=_worker("quickjs_worker.py"),
        sandbox="QuickJS",
        fix="Reinstall quickjs-rs, or set MAGI_ABILITIES=false.",
    ),
)

_ISOLATION = """
    --unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --new-session
    --as-pid-1 --hostname sandbox
    --clearenv --setenv PATH /usr/bin --setenv HOME /tmp --setenv LANG C.UTF-8
    --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --symlink usr/bin /bin
    --ro-bind-try /etc/alternatives /etc/alternatives --symlink /tmp/.passwd /etc/passwd --uid 1000
    --proc /proc --dev /dev --size 16777216 --tmpfs /tmp --chdir /tmp
"""
_DOTNET = """
    --setenv DOTNET_GCHeapHardLimit 0x10000000 --setenv DOTNET_PROCESSOR_COUNT 2
    --setenv DOTNET_SYSTEM_GLOBALIZATION_INVARIANT 1 --setenv DOTNET_EnableWriteXorExecute 0
    --setenv POWERSHELL_TELEMETRY_OPTOUT 1 --setenv POWERSHELL_UPDATECHECK Off --setenv NO_COLOR 1
"""
_PWSH = ("/opt/pwsh/pwsh", "-NoProfile", "-NonInteractive")
_RUN_CSHARP = """
    $ErrorActionPreference = 'Stop'
    $static = [Reflection.BindingFlags]'Static,Public,NonPublic'
    $main = Add-Type -Path main.cs -PassThru -IgnoreWarnings -WarningAction Ignore |
        ForEach-Object { $_.GetMethod('Main', $static) } |
        Where-Object { $_ } | Select-Object -First 1
    if (-not $main) { throw 'There is no static Main method.' }
    $arguments = [object[]]::new($main.GetParameters().Count)
    if ($arguments.Count) { $arguments[0] = [string[]]@() }
    $null = $main.Invoke($null, $arguments)
"""


def bubblewrapped() -> list[Engine]:
    """The opt-in engines. Only a probe can tell whether they work here."""
    engines = [
        _jailed(
            "cpython",
            "full Python, with its standard library.",
            "print(6 * 7)",
            "main.py",
            ["python3", "-I", "-u", "main.py"],
        ),
        _jailed(
            "bash", "with the usual text tools.", "echo $((6 * 7))", "main.sh", ["bash", "main.sh"]
        ),
    ]
    if home := _powershell_home():
        dotnet = ["--ro-bind", str(home), "/opt/pwsh", *_DOTNET.split()]
        engines += [
            _jailed(
                "powershell",
                "version 7, on Linux.",
                "6 * 7",
                "main.ps1",
                [*_PWSH, "-File", "main.ps1"],
                dotnet,
            ),
            _jailed(
                "csharp",
                "a class with a static Main and its own using lines. No packages.",
                "class P { static void Main() { System.Console.WriteLine(6 * 7); } }",
                "main.cs",
                [*_PWSH, "-Command", _RUN_CSHARP],
                dotnet,
            ),
        ]
    return engines


def _jailed(
    language: str, gaps: str, probe: str, file: str, run: Sequence[str], options: Sequence[str] = ()
) -> Engine:
    """Wrap a command that runs the script, which is saved under the name `file`."""
    jail = [shutil.which("bwrap") or "bwrap", *_ISOLATION.split(), *options]
    jail += ["--remount-ro", "/dev", "--remount-ro", "/"]
    limits = ["prlimit", f"--nproc={MAX_TASKS}", f"--data={2048 * MEGABYTE}", "--core=0"]
    limits += [f"--fsize={16 * MEGABYTE}", "--nofile=512"]
    account = "echo script:x:1000:1000::/tmp:/bin/sh > .passwd"  # PowerShell will not start without
    # This shell stays as process 1, so bubblewrap returns only when all the others are gone.
    shell = ["sh", "-c", f'{account} && cat > {file} && "$@"; exit $?', "sh"]
    return Engine(
        language=language,
        gaps=gaps,
        probe=probe,
        command=[*jail, *limits, *shell, *run],
        sandbox="bubblewrap",
        fix=(
            "Install bubblewrap 0.8 or later and the language, allow unprivileged user namespaces, "
            "or unset MAGI_BUBBLEWRAP."
        ),
        memory=512 * MEGABYTE,
        # The kernel exempts root from the limit on processes.
        user=_NOBODY if sys.platform == "linux" and os.geteuid() == 0 else None,
    )


def _powershell_home() -> Path | None:
    """The folder behind the `pwsh` on PATH, which is a link or, from conda, a wrapper."""
    launcher = shutil.which("pwsh")
    if launcher is None:
        return None
    folder = Path(launcher).resolve().parent
    homes = (folder, folder.parent / "powershell")
    return next((home for home in homes if (home / "pwsh.dll").exists()), None)
