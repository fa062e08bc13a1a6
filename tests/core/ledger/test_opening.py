import asyncio
import sqlite3
import threading
from contextlib import AsyncExitStack, closing
from importlib.resources import files

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, text
from yarl import URL

from core.findings import SetupError
from core.ledger import decisions, formats
from core.ledger.database import STORAGE_ERRORS
from core.ledger.opening import open_ledger
from core.ledger.settings import LedgerSettings
from core.ledger.tables import metadata
from tests.core.ledger.storing import HERE, postgres_only, read, sqlite_only, store
from tests.rig.postgres import Cable, run_sql


@pytest.fixture
def install_next_release(monkeypatch):
    """Call it to become a release with one more format, whose migration drops the decisions."""

    def migrate(connection):
        connection.execute(text("UPDATE alembic_version SET version_num = 'next'"))
        connection.execute(text("DELETE FROM decisions"))
        if install.fails:
            connection.execute(text("SELECT no_such_column"))

    def install(fails=False):
        install.fails = fails
        monkeypatch.setattr(formats, "FORMATS", (*formats.FORMATS, "next"))
        monkeypatch.setattr(formats, "migrate", migrate)

    return install


async def refusal(settings, serving=False):
    with pytest.raises(SetupError) as raised:
        async with open_ledger(settings, serving=serving):
            pass
    return str(raised.value)


async def latest_in(settings):
    async with open_ledger(settings) as ledger:
        return await read(ledger, decisions.latest, HERE)


async def filled(settings):
    async with open_ledger(settings) as ledger:
        return await store(ledger)


def differences(connection):
    return compare_metadata(MigrationContext.configure(connection), metadata)


async def test_the_migrations_make_exactly_the_declared_tables(ledger, settings):
    if settings.database_url:
        async with ledger.database.engine.connect() as connection:
            assert await connection.run_sync(differences) == []
    else:
        engine = create_engine(f"sqlite:///{settings.ledger_file}")
        with engine.connect() as connection:
            assert differences(connection) == []
        engine.dispose()


def test_every_migration_is_a_listed_format():
    migrations = ScriptDirectory(str(files("core.ledger") / "migrations")).walk_revisions()

    assert tuple(each.revision for each in migrations)[::-1] == formats.FORMATS


async def test_several_commands_can_be_the_first_to_open_it(settings):
    stored = await asyncio.gather(*(filled(settings) for _ in range(3)))

    assert sorted(decision.seq for decision in stored) == [1, 2, 3]


@sqlite_only
async def test_a_file_has_one_serving_process_and_any_number_of_commands(settings):
    async with open_ledger(settings, serving=True):
        assert "Another `magi serve`" in await refusal(settings, serving=True)
        decision = await filled(settings)

    async with open_ledger(settings, serving=True) as ledger:
        assert await read(ledger, decisions.latest, HERE) == decision


@postgres_only
async def test_replicas_can_start_together_on_an_empty_database(settings):
    async with AsyncExitStack() as running:
        starts = (open_ledger(settings, serving=True) for _ in range(3))
        replicas = await asyncio.gather(*map(running.enter_async_context, starts))

        assert [(await store(ledger)).seq for ledger in replicas] == [1, 2, 3]


@pytest.mark.parametrize("serving", [False, True])
async def test_no_migration_runs_under_a_running_bot(settings, install_next_release, serving):
    async with open_ledger(settings, serving=True) as bot:
        decision = await store(bot)
        install_next_release()

        assert "Another `magi serve`" in await refusal(settings, serving)
        assert await read(bot, decisions.latest, HERE) == decision

    assert await latest_in(settings) is None


@postgres_only
async def test_a_replica_that_was_cut_off_during_an_upgrade_writes_nothing(settings):
    url = settings.database_url.get_secret_value()
    async with (
        Cable(url) as cable,
        open_ledger(LedgerSettings(database_url=cable.url), serving=True) as bot,
    ):
        cable.cut()
        await run_sql(url, "UPDATE alembic_version SET version_num = 'next'")
        cable.mend()

        with pytest.raises(STORAGE_ERRORS, match="newer MAGI"):
            await store(bot)


@sqlite_only
async def test_a_file_is_backed_up_before_a_migration(settings, install_next_release):
    await filled(settings)
    assert list(settings.home.glob("*.bak")) == []
    install_next_release()

    assert await latest_in(settings) is None
    (backup,) = settings.home.glob("*.bak")
    with closing(sqlite3.connect(backup)) as before:
        assert before.execute("SELECT count(*) FROM decisions").fetchall() == [(1,)]


async def test_a_migration_that_fails_changes_nothing(settings, install_next_release, monkeypatch):
    decision, known = await filled(settings), formats.FORMATS
    install_next_release(fails=True)

    assert "no_such_column" in await refusal(settings)
    monkeypatch.setattr(formats, "FORMATS", known)
    assert await latest_in(settings) == decision


@pytest.mark.parametrize("serving", [False, True])
async def test_a_newer_format_is_refused_untouched(settings, serving):
    async def contents():
        if settings.database_url is None:
            return settings.ledger_file.read_bytes()
        url = settings.database_url.get_secret_value()
        tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"
        return {t: await run_sql(url, f"TABLE {t}") for (t,) in await run_sql(url, tables)}

    async with open_ledger(settings) as ledger:
        await store(ledger)
        async with ledger.write() as tx:
            await tx.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    before = await contents()

    assert "format 9999, from a newer MAGI" in await refusal(settings, serving)
    assert await contents() == before


@sqlite_only
async def test_a_file_that_is_no_ledger_is_refused_untouched(settings):
    settings.home.mkdir()
    settings.ledger_file.write_text("my notes\n" * 100)
    before = set(threading.enumerate())

    assert "not a database. Check MAGI_HOME" in await refusal(settings)
    for thread in set(threading.enumerate()) - before:
        assert thread.daemon or thread.name.startswith("asyncio"), "it would block the exit"
    assert settings.ledger_file.read_text() == "my notes\n" * 100


@postgres_only
async def test_the_usual_forms_of_a_url_reach_the_same_ledger(settings):
    decision, url = await filled(settings), URL(settings.database_url.get_secret_value())

    for form in (
        url.with_scheme("postgres"),
        url.with_scheme("postgresql+asyncpg"),
        url.update_query(sslmode="prefer", application_name="magi", connect_timeout=5),
        url.update_query(channel_binding="prefer", gssencmode="disable", keepalives_idle=30),
        url.update_query(schema="public", connection_limit=1, supa="base-pooler.x"),
        f"psql '{url}'",
    ):
        assert await latest_in(LedgerSettings(database_url=str(form))) == decision


@postgres_only
async def test_a_wrong_url_is_explained_without_its_password(settings):
    url = URL(settings.database_url.get_secret_value())
    async with Cable(url) as cable:
        cable.cut()
        for wrong, cause in (
            (url.with_path("absent"), 'database "absent" does not exist'),
            (url.update_query(sslmode="surely"), "malformed"),
            (url.update_query(sslmod="require"), "sslmod"),
            (f"postgresql://magi:hunter2/x@{url.host}:{url.port}/magi", "malformed"),
            (URL(cable.url).with_password("hunter2"), "Cannot open the ledger"),
        ):
            message = await refusal(LedgerSettings(database_url=str(wrong)))
            assert cause in message and "MAGI_DATABASE_URL" in message and "hunter2" not in message
