"""The routes that only the panel's page calls."""

from base64 import b64encode

import pytest

from bot.views.words import Words
from bot.web.decision_view import decision_view
from core.council.decision import State
from core.locales import Language
from core.service.caller import Operator
from tests.core.test_documents import pdf
from tests.rig.model import error
from tests.scenarios.plans import MARKDOWN


async def test_a_page_that_was_not_read_is_named_beside_the_plan_and_not_in_it(api):
    rei, data = await api.signed_in("rei"), b64encode(pdf("One", "")).decode()
    read = (await rei.post("panel/upload/document", json={"name": "a.pdf", "data": data})).json()
    assert read["text"] == "One" and "were not read: 2." in read["unread"]


async def test_a_suggested_question_is_voted_on_once(api, model):
    model.answers(clerk={"kind": "either_or", "suggestions": ["Use Postgres?", "Use Redis?"]})
    rei = await api.signed_in("rei")
    assert (await rei.vote("Postgres or Redis?"))["state"] == "unvotable"
    tries = [await rei.post("panel/decisions/1/suggestion", json={"index": 0}) for _ in range(2)]
    assert [each.status_code for each in tries] == [200, 409]


async def test_retry_is_offered_only_where_the_service_takes_it(api, model):
    model.answers(casper=error(401, "No such key."))
    await (await api.signed_in("rei")).vote()
    decided = await api.magi.votes.find(Operator(), 1)
    views = (
        decision_view(x, Words(Language.EN)) for x in (decided, decided.but(state=State.UNVOTABLE))
    )
    assert [view["can"]["retry"] for view in views] == [True, False]


@pytest.mark.parametrize(
    ("method", "path", "field", "others", "limit"),
    [
        ("POST", "decisions/1/record", "text", {"wentAhead": True}, 1000),
        ("POST", "decisions/1/record", "outcome", {"wentAhead": True, "text": "Yes."}, 1000),
        ("POST", "plans/1/1/approve", "text", {}, 1000),
        ("POST", "plans/1/1/object", "text", {}, 1000),
        ("PUT", "personas/brief", "text", {"seen": 0}, 3000),
        ("PUT", "personas/casper", "text", {"seen": 0}, 20_000),
    ],
)
async def test_a_text_has_the_same_limit_as_elsewhere(api, method, path, field, others, limit):
    writer, rei = await api.program(), await api.signed_in("rei")
    await rei.vote()
    await writer.post("plan", json={"text": MARKDOWN})
    refused, taken = [
        await rei.request(method, f"panel/{path}", json=others | {field: "x" * length})
        for length in (limit + 1, limit)
    ]
    assert (refused.status_code, taken.status_code) == (422, 200)
    assert f"{limit + 1} characters" in refused.json()["error"]
