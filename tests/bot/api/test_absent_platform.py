"""A token may name a platform that its server is not connected to."""

from core.records import Scope
from tests.bot.api.conftest import running


async def test_its_votes_and_questions_resume_after_a_restart(settings):
    async with running() as api:
        ci = await api.program(scope=Scope(platform="slack", workspace="T1", channel="C1"))
        secret = ci.headers["Authorization"].removeprefix("Bearer ")
        first = await ci.vote()
        await api.magi.context.queue.drain(0)
        second = (await ci.post("vote", json={"question": "Adopt a dog?"})).json()
        assert (await ci.post("why", json={"id": first["key"], "question": "Why?"})).is_success
    async with running() as api:
        ci = api.client(secret)
        assert (await ci.read("result", id=second["id"], wait=10))["state"] == "decided"
        explained = await ci.read("result", id=first["key"], why=0, wait=10)
        assert explained["whyQuestions"][0]["explanations"]
