"""Whether the ledger works."""

from core.findings import Finding, SetupError
from core.ledger import counters, jobs
from core.ledger.database import STORAGE_ERRORS, Ledger
from core.ledger.opening import open_ledger
from core.ledger.settings import LedgerSettings


async def probe(ledger: Ledger) -> None:
    """Raises one of STORAGE_ERRORS if the ledger takes no writes."""
    async with ledger.write() as tx:
        await counters.add(tx, "probes", 1)


async def open_jobs(ledger: Ledger) -> int:
    async with ledger.read() as tx:
        return await jobs.count(tx)


async def examine_ledger(settings: LedgerSettings) -> Finding:
    where = "PostgreSQL" if settings.database_url else str(settings.ledger_file)
    try:
        async with open_ledger(settings) as ledger:
            await probe(ledger)
            return Finding("Ledger", f"{where} takes writes. Open jobs: {await open_jobs(ledger)}.")
    except SetupError as error:
        return Finding("Ledger", "It cannot be opened.", str(error))
    except STORAGE_ERRORS as error:
        detail = f"{where} takes no writes ({getattr(error, 'orig', error)})."
        return Finding("Ledger", detail, "Make room on its disk, and check who may write there.")
