"""The routes that only the panel's page calls."""

from base64 import b64encode

from bot.views.words import Words
from bot.web.decision_view import decision_view
from core.council.decision import State
from core.locales import Language
from core.service.caller import Operator
from tests.core.test_documents import pdf
from tests.rig.model import error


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
