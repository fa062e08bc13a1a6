"""The service on a real ledger and the loopback model, with no chat and no running jobs."""

import os
from dataclasses import dataclass

import pytest

from core.ledger.opening import open_ledger
from core.llm.pool import Models
from core.locales import Language
from core.records import Scope
from core.service.caller import Caller, Role
from core.service.context import Context
from core.service.magi import JOBS, Magi
from core.service.settings import ServiceSettings
from tests.rig.postgres import new_database

CHANNEL = Scope(platform="slack", workspace="T1", channel="C1")


@dataclass(kw_only=True)
class Person(Caller):
    has_role: Role

    async def role(self):
        return self.has_role


def by(name, scope=CHANNEL, **more):
    """One request of Ada the admin, Gus the guest, or any member."""
    role = {"ada": Role.ADMIN, "gus": Role.OUTSIDER}.get(name, Role.MEMBER)
    return Person(scope=scope, person=name, language=Language.EN, has_role=role, **more)


class ManualQueue:
    def __init__(self):
        self.jobs = []

    async def request(self, tx, job):
        tx.after_commit.append(lambda: self.jobs.append(job))


async def work(magi):
    """Run the jobs that have been asked for."""
    while jobs := magi.context.queue.jobs:
        job = jobs.pop(0)
        await JOBS[job.kind].run(magi.context, job.subject)


@pytest.fixture
async def database_url(migrated_home):
    """SQLite, unless TEST_LEDGER=postgres."""
    if os.environ.get("TEST_LEDGER") != "postgres":
        yield None
        return
    async with new_database() as url:
        yield url


@pytest.fixture
async def magi(request, model, database_url, monkeypatch):
    """Parametrise it indirectly with settings."""
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)
    settings = ServiceSettings(database_url=database_url, **getattr(request, "param", {}))
    async with open_ledger(settings) as ledger, Models(settings) as models:
        yield Magi(Context(settings, ledger, models, ManualQueue()))
