"""SQLite's quick statements run on the event loop, which must never wait for a lock."""

import asyncio
import sqlite3
from contextlib import closing

from core.ledger import counters, decisions, jobs, persona_versions, preferences, working_notes
from core.ledger.database import Quick
from core.ledger.opening import open_ledger
from core.ledger.sqlite_connection import SqliteConnection
from core.ledger.sqlite_transactions import SqliteDatabase
from tests.core.ledger.storing import read, sqlite_only, write


def file_of(ledger):
    [(_, _, file), *_] = ledger.database.writer.run_sql("PRAGMA database_list")
    return file


@sqlite_only
async def test_a_write_waits_for_another_process_while_reads_go_on(ledger):
    with closing(sqlite3.connect(file_of(ledger))) as other:
        other.execute("BEGIN IMMEDIATE")
        writing = asyncio.create_task(write(ledger, counters.add, "a", 1))
        await asyncio.sleep(0)

        assert await read(ledger, counters.value_of, "a", 0) == 0 and not writing.done()

    assert await writing == 1


async def test_a_read_of_a_locked_file_waits_in_a_thread(tmp_path):
    file = tmp_path / "without-wal"
    async with SqliteConnection(file, 30) as quick, SqliteConnection(file, 30) as reader:
        database = SqliteDatabase(None, quick, reader)
        with closing(sqlite3.connect(file)) as other:
            other.executescript(
                "CREATE TABLE counters (name, period, value); BEGIN EXCLUSIVE;"
                "INSERT INTO counters VALUES ('a', 0, 7)"
            )
            reading = asyncio.create_task(read(database, counters.value_of, "a", 0))
            await asyncio.sleep(0)
            assert not reading.done()
            other.commit()

        assert await reading == 7


@sqlite_only
async def test_a_copy_without_a_write_ahead_log_gets_one(settings):
    async with open_ledger(settings) as ledger:
        file = file_of(ledger)
    with closing(sqlite3.connect(file)) as copy:
        copy.execute("PRAGMA journal_mode=DELETE")

    async with open_ledger(settings) as ledger:
        assert ledger.database.writer.run_sql("PRAGMA journal_mode") == [("wal",)]


@sqlite_only
async def test_no_quick_query_scans_a_table(ledger):
    modules = (counters, decisions, jobs, persona_versions, preferences, working_notes)
    quick = [each for module in modules for each in vars(module).values() if type(each) is Quick]
    async with ledger.write() as tx:
        queries = [query for each in quick if (query := each.statement(tx.insert)).is_select]
        assert queries
        for query in queries:
            sql = query.compile()
            values = {name: bind.value or "" for name, bind in sql.binds.items()}
            explain = f"EXPLAIN QUERY PLAN {sql}".removesuffix(" FOR UPDATE")
            steps = [step for *_, step in tx.connection.run_sql(explain, values)]
            assert not any(step.startswith("SCAN") for step in steps), (sql.string, steps)
