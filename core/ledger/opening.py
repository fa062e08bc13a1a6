"""Opening the ledger that the settings name, in the current format."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from importlib.util import find_spec

from core.findings import SetupError
from core.ledger.database import STORAGE_ERRORS, Ledger
from core.ledger.settings import LedgerSettings
from core.ledger.sqlite import open_sqlite


@asynccontextmanager
async def open_ledger(settings: LedgerSettings, *, serving: bool = False) -> AsyncIterator[Ledger]:
    """No migration runs under a serving process, and a SQLite file has at most one."""
    async with AsyncExitStack() as stack:
        try:
            ledger = await stack.enter_async_context(_opening(settings, serving))
        except STORAGE_ERRORS as error:
            file = settings.ledger_file
            setting = "MAGI_DATABASE_URL" if settings.database_url else f"MAGI_HOME ({file})"
            cause = str(getattr(error, "orig", error)).rstrip(".") or "no answer in time"
            raise SetupError(f"Cannot open the ledger: {cause}. Check {setting}.") from error
        yield ledger


def _opening(settings: LedgerSettings, serving: bool) -> AbstractAsyncContextManager[Ledger]:
    if settings.database_url is None:
        return open_sqlite(settings.ledger_file, serving)
    if not (find_spec("asyncpg") and find_spec("pgqueuer")):
        raise SetupError("MAGI_DATABASE_URL needs the postgres extra: pip install '.[postgres]'")
    from core.ledger.postgres import open_postgres

    return open_postgres(settings.database_url.get_secret_value(), serving)
