"""A channel's decisions as files. The operator's scope may be a whole workspace."""

import asyncio
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Callable
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from core.archive import madr, markdown, spreadsheet
from core.archive.entries import closing_line, json_line
from core.archive.madr import RecordFile
from core.archive.record_folder import RecordFolder
from core.council.decision import Decision
from core.council.matters import linked_keys
from core.ledger import history, matters
from core.ledger.history import Selection
from core.locales import Refusal, phrase
from core.service.caller import Caller, Operator
from core.service.context import UseCases
from core.service.errors import Conflict, NotFound
from core.service.history.browsing import History

__all__ = ["Exports", "RecordFolder"]

EXPORT_LIMIT = 10_000_000
"""The bytes that every platform takes in one file."""


class Exports(UseCases):
    """A file for chat comes with the number of decisions in it."""

    async def document(self, caller: Caller, *, readable: bool) -> tuple[bytes, int]:
        """Markdown or JSON Lines."""

        def written(batch: list[Decision]) -> str:
            if readable:
                return "".join(markdown.section(each, caller.language) for each in batch)
            return "".join(map(json_line, batch))

        title = markdown.title(caller.language) if readable else ""
        content, count = await self._joined(caller, title.encode(), written)
        return _file(content if readable else content + closing_line(count).encode(), count)

    async def spreadsheet(self, caller: Caller) -> tuple[bytes, int]:
        """CSV, with the mark without which Excel does not read it as UTF-8."""
        header = BOM_UTF8 + spreadsheet.header().encode()
        return _file(*await self._joined(caller, header, spreadsheet.rows))

    async def rows(self, caller: Operator) -> AsyncIterator[str]:
        """CSV of any length."""
        yield spreadsheet.header()
        async for batch in self._batches(caller):
            yield spreadsheet.rows(batch)

    async def record(self, caller: Caller, seq: int) -> RecordFile:
        decision = await History(self.context).show(caller, seq)
        if not madr.has_record(decision):
            raise Conflict(phrase("records.none_for", number=decision.number))
        return madr.record_of(decision, await self._successor(decision))

    async def zipped_records(self, caller: Caller) -> tuple[bytes, int]:
        content, rows = BytesIO(), []
        with ZipFile(content, "w") as archive:

            def add(*records: RecordFile) -> None:
                for each in records:
                    entry = ZipInfo(each.name)  # without a time, so that the bytes stay the same
                    entry.external_attr = 0o644 << 16
                    archive.writestr(entry, each.text, ZIP_DEFLATED)

            async for records in self._records(caller):
                await asyncio.to_thread(add, *records)
                rows += [row for x in records if (row := madr.index_row(x.name, x.text))]
                _require_fit(content.tell())
            add(madr.index_of(rows, caller.language))
        return _file(content.getvalue(), len(rows))

    async def write_records(self, caller: Operator, path: Path, seq: int | None) -> RecordFolder:
        """Bring the folder up to date with one decision, or with all."""
        folder, language = RecordFolder(path), caller.language
        if seq is not None:
            folder.put(await self.record(caller, seq))
        else:
            async for records in self._records(caller):
                for record in records:
                    folder.put(record)
        if folder == RecordFolder(path):
            raise NotFound(phrase("records.none"))
        folder.put_index(language)
        return folder

    async def _joined(
        self, caller: Caller, opening: bytes, written: Callable[[list[Decision]], str]
    ) -> tuple[bytes, int]:
        content, count = bytearray(opening), 0
        async for batch in self._batches(caller):
            content += (await asyncio.to_thread(written, batch)).encode()
            count += len(batch)
            _require_fit(len(content))
        return bytes(content), count

    async def _batches(self, caller: Caller) -> AsyncIterator[list[Decision]]:
        await self.access.require_member(caller)
        async for batch in history.batches(self.ledger, Selection(caller.scope)):
            yield batch

    async def _records(self, caller: Caller) -> AsyncIterator[list[RecordFile]]:
        def written(pairs: list[tuple[Decision, Decision | None]]) -> list[RecordFile]:
            return [madr.record_of(*pair) for pair in pairs]

        async for batch in self._batches(caller):
            pairs = [(x, await self._successor(x)) for x in batch if madr.has_record(x)]
            yield await asyncio.to_thread(written, pairs)

    async def _successor(self, decision: Decision) -> Decision | None:
        """The latest vote on the matter that reached a verdict, if that is a later one."""
        if not linked_keys(decision):
            return None
        async with self.ledger.read() as tx:
            votes = await matters.with_linked(tx, [decision.key])
        later = (x for x in votes if x.scope == decision.scope and x.seq > decision.seq)
        return max(filter(madr.has_record, later), key=lambda each: each.seq, default=None)


def _file(content: bytes, count: int) -> tuple[bytes, int]:
    if not count:
        raise NotFound(phrase("history.empty"))
    _require_fit(len(content))
    return content, count


def _require_fit(size: int) -> None:
    if size > EXPORT_LIMIT:
        raise Refusal(phrase("history.export_too_large", limit=EXPORT_LIMIT // 1_000_000))
