"""What flows and jobs work with."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.chat.commands import Catalogue
from bot.chat.ports import Chat
from bot.settings import Settings
from core.council.council import Council
from core.jobs.queue import Queue
from core.ledger.database import Ledger, Transaction
from core.ledger.jobs import Job
from core.metrics import Metrics
from core.records import Scope


@dataclass(frozen=True)
class Services:
    settings: Settings
    catalogue: Catalogue
    ledger: Ledger
    council: Council
    queue: Queue
    chats: Mapping[str, Chat]
    """By platform."""
    metrics: Metrics = field(default_factory=Metrics)

    async def request(self, tx: Transaction, kind: str, subject: str, scope: Scope) -> None:
        """Have a job run after this transaction commits."""
        await self.queue.request(tx, Job(kind, subject, scope.platform, scope.workspace))
