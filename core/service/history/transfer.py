"""The whole ledger as a file, for the operator."""

from collections.abc import AsyncIterator
from typing import BinaryIO

from core.archive import markdown
from core.archive.entries import closing_line, json_line
from core.archive.exporting import whole_ledger
from core.archive.importing import Summary, gather, merge
from core.archive.reading import BadLine, Destination, read_entries
from core.ledger import decisions
from core.service.caller import Operator
from core.service.context import UseCases
from core.service.history.browsing import History
from core.service.votes.outcomes import schedule_look_back
from core.service.votes.poll_run import schedule_close

__all__ = ["BadLine", "Summary", "Transfer"]


class Transfer(UseCases):
    async def export(self, caller: Operator, *, readable: bool) -> AsyncIterator[str]:
        if readable:
            yield markdown.title(caller.language)
        count = 0
        async for entry in whole_ledger(self.ledger):
            yield markdown.section(entry, caller.language) if readable else json_line(entry)
            count += 1
        if not readable:
            yield closing_line(count)

    async def load(self, caller: Operator, file: BinaryIO, workspace: str, channel: str) -> Summary:
        """Add all of the file's records, or raise BadLine and add none."""
        known = await History(self.context).workspaces(caller)
        platforms = {name: scope.platform for name, scope in known.items()}
        archive = gather(read_entries(file, Destination(workspace, channel, platforms)))
        async with self.ledger.write() as tx:
            summary = await merge(tx, archive)
            for key in summary.awaited:
                decision = await decisions.locked(tx, key)
                await schedule_close(self.context, tx, decision)
                await schedule_look_back(self.context, tx, decision)
        return summary
