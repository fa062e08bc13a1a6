"""`magi doctor`."""

import asyncio

from rich.text import Text

from bot.cli.errors import fail
from bot.cli.screen import console, harmless
from core.findings import Finding


def doctor() -> None:
    """Check the settings, ledger, models, sandboxes and chat apps, and say how to fix them."""
    if failures := asyncio.run(_report()):
        fail(f"{failures} of the checks failed.")


async def _report() -> int:
    from bot.server.checkup import examine

    failures = 0
    async for finding in examine():
        console().print(_drawn(finding), soft_wrap=True)
        failures += not finding.ok
    return failures


def _drawn(finding: Finding) -> Text:
    mark = ("ok    ", "green") if finding.ok else ("FAIL  ", "bold red")
    fix = "" if finding.ok else f"\nFix: {finding.fix}".replace("\n", "\n      ")
    return Text.assemble(mark, (finding.subject, "bold"), harmless(f": {finding.detail}{fix}"))
