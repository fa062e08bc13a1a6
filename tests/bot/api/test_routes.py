import asyncio
import json

import pytest

from core.method.writing import template
from core.records import TERMINAL
from core.service.caller import Operator

ELSEWHERE = TERMINAL.but(channel="elsewhere")
PLAN = template("en")


async def test_a_vote_is_accepted_awaited_listed_and_cleared(api):
    ci, admin = await api.program(), await api.program("root", admin=True)
    decision = await ci.vote(label="pets")

    assert (decision["state"], decision["via"], len(decision["opinions"])) == ("decided", "ci", 3)
    assert await ci.read("result", id=1) == decision
    history = await ci.read("history")
    assert history["items"] == [decision]
    assert history["summary"][0]["verdict"] == decision["verdict"]
    assert (await ci.read("history", before=1))["items"] == []

    await api.magi.context.queue.drain(5)
    assert (await ci.delete("history")).status_code == 403
    assert (await admin.delete("history")).json() == {"cleared": True, "count": 1}
    assert (await ci.post("vote", json={"question": "Again?"})).json()["displayId"].endswith("0002")


async def test_a_vote_takes_options_and_files_and_says_what_was_not_read(api, model):
    ci = await api.program()
    files = [{"name": "notes.md", "text": "Zebras bite."}, {"name": "a.bin", "base64": "AAECAw=="}]
    vote = {"question": "Which pet?", "options": ["Cat", "Zebra"], "files": files}
    (warning,) = (await ci.post("vote", json=vote)).json()["warnings"]
    decision = await ci.read("result", id=1, wait=30)

    assert "a.bin" in warning and "Zebras bite." in str(model.requests("casper"))
    assert decision["options"] == ["Cat", "Zebra"]
    assert [each["read"] for each in decision["evidence"]] == ["whole", "no"]


async def test_another_channels_records_are_not_found(api):
    ci, other = await api.program(), await api.program(scope=ELSEWHERE, admin=True)
    vote, plan = await ci.vote(), (await ci.post("plan", json={"text": PLAN})).json()

    for response in (
        await other.get("result", params={"id": vote["key"]}),
        await other.get("result", params={"id": vote["seq"]}),
        await other.get("plan", params={"id": plan["key"]}),
        await other.post("plan", json={"text": PLAN, "key": plan["key"]}),
    ):
        assert response.status_code == 404
    assert (await other.read("history"))["items"] == []


async def test_a_repeated_key_gets_the_first_answer(api):
    ci, other = await api.program(), await api.program("other")

    def send(program, question):
        return program.post("vote", json={"question": question}, headers={"Idempotency-Key": "k"})

    assert (await send(ci, " ")).status_code == 422
    answers = await asyncio.gather(*(send(ci, "Adopt a cat?") for _ in range(4)))
    answers.append(await send(ci, "Adopt a cat?"))

    assert {(each.status_code, each.text) for each in answers} == {(202, answers[0].text)}
    assert (await send(ci, "Adopt a dog?")).status_code == 409
    assert (await send(other, "Adopt a cat?")).json()["displayId"].endswith("0002")


async def test_a_plan_is_refused_with_every_problem_then_posted_once_and_revised(api):
    ci = await api.program()
    refused = await ci.post("plan", json={"plan": {"goal": {"statement": "Ship it"}}})
    assert refused.status_code == 422
    assert {"tasks", "reversible"} <= {each["path"] for each in refused.json()["problems"]}

    sent = await asyncio.gather(*(ci.post("plan", json={"text": PLAN}) for _ in range(3)))
    (key,) = {each.json()["key"] for each in sent}
    assert {each.status_code for each in sent} == {201}

    plan = (await api.magi.plans.find(Operator(), 1)).revision.plan.model_dump(mode="json")
    plan["reversible"] = not plan["reversible"]
    for _ in range(2):
        revised = (await ci.post("plan", json={"plan": plan, "key": key})).json()
        assert (revised["key"], revised["revision"], revised["state"]) == (key, 2, "awaiting")
    assert (await ci.read("plan", id=key, wait=0.01))["waiting"]


async def test_bad_input_is_named(api):
    ci, as_json = await api.program(), {"Content-Type": "application/json"}
    for path, body, status, named in (
        ("vote", b"{", 422, "not JSON"),
        ("vote", b"{}", 422, "question"),
        ("vote", b'{"question": "a", "colour": 1}', 422, "colour"),
        ("vote", b'{"question": "a", "\\ud800": 1}', 422, ""),
        ("vote", b'{"question": "a", "criticality": "high"}', 422, "criticality"),
        ("vote", b'{"question": "a\\u0000"}', 422, "question"),
        ("vote", b'{"question": "a\\ud800"}', 422, "question"),
        ("vote", json.dumps({"question": "a" * 2001}), 422, "question"),
        ("vote", b'{"question": "\xff"}', 400, "body"),
        ("vote", b"[" * 100_000, 400, "body"),
        ("vote", b" " * 2**21, 413, "limit"),
        ("plan", b"{}", 422, "either plan or text"),
        ("plan", b'{"plan": {"goal": "\\ud800"}}', 422, "surrogate"),
        ("plan", b'{"plan": {"a": ' + b"[" * 500 + b"]" * 500 + b"}}", 422, ""),
        ("plan", json.dumps({"text": "a " * 200_000}), 422, "256"),
        ("nothing", b"{}", 404, "Not Found"),
    ):
        response = await ci.post(path, content=body, headers=as_json)
        assert response.status_code == status and named in response.json()["error"], body[:50]

    async def unmeasured():
        yield b" " * 2**21

    assert (await ci.post("vote", content=unmeasured(), headers=as_json)).status_code == 413
    assert "Content-Type" in (await ci.post("vote", content=b"{}")).json()["error"]
    assert "limit" in (await ci.get("history?limit=0")).json()["error"]


async def test_a_pasted_token_is_masked_and_its_sender_is_told(api):
    ci = await api.program()
    accepted = await ci.post("vote", json={"question": f"Share {ci.secret} with them?"})
    assert ci.secret not in accepted.text and "rotate" in accepted.json()["warnings"][0]


async def test_only_a_valid_token_from_no_other_site_writes(api):
    ci, vote = await api.program(), {"question": "Adopt a cat?"}
    for headers, status in (
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer magi_wrong"}, 401),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": api.url}, 202),
    ):
        assert (await ci.post("vote", json=vote, headers=headers)).status_code == status, headers


@pytest.mark.parametrize("env", [{"MAGI_TOKEN_HOURLY_LIMIT": "1", "MAGI_ADMINS": "U1"}])
async def test_a_token_has_its_own_quota_and_not_its_owners_rank(api):
    first, second = [await api.program(name, owner="U1") for name in ("first", "second")]
    await first.vote()
    over = await first.post("vote", json={"question": "Again?"})

    assert over.status_code == 429 and 0 < int(over.headers["Retry-After"]) <= 3600
    assert (await second.vote())["asker"] == "U1"
    assert (await second.delete("history")).status_code == 403


@pytest.mark.parametrize("env", [{"MAGI_API_KEY": "hunter2-hunter2"}])
async def test_personas_are_edited_by_an_admin_and_config_holds_no_secret(api):
    ci, admin = await api.program(), await api.program("root", admin=True)
    edit = {"unit": "CASPER-3", "text": "# Auditor\nDoubt everything."}

    assert (await ci.post("persona", json=edit)).status_code == 403
    assert (await admin.post("persona", json=edit)).json()["saved"]
    casper = (await ci.read("personas"))["personas"][2]
    assert (casper["text"], casper["source"]) == (edit["text"], "channel")
    assert (await ci.vote())["opinions"][2]["persona"]["sha256"] == casper["sha256"]
    config = json.dumps(await ci.read("config"))
    assert "hunter2" not in config and "127.0.0.1" not in config


async def test_the_history_is_filtered_and_the_statistics_are_the_channels_own(api):
    ci = await api.program()
    verdict = (await ci.vote())["verdict"]
    assert len((await ci.read("history", verdict=verdict, since="2020-01-01"))["items"]) == 1
    assert (await ci.read("history", outcome="well"))["items"] == []
    assert (await ci.get("history?since=2026-02-01&until=2026-01-01")).status_code == 422
    stats = await ci.read("stats")
    assert (stats["decisions"], stats["tooEarly"], stats["followed"]["of"]) == (1, True, 0)
