import asyncio
import re
from datetime import timedelta
from pathlib import Path

import pytest

import bot.web
import core.locales
from core.locales import Language
from core.records import now
from core.service.caller import Operator
from core.service.errors import Forbidden
from core.service.programs import sessions
from tests.bot.api.test_routes import PLAN

SUBJECTS = "|".join(each.stem for each in Path(core.locales.__file__).parent.glob("*.toml"))
STATIC = Path(bot.web.__file__).parent / "static"


def later(monkeypatch, **span):
    monkeypatch.setattr(sessions, "now", lambda: now() + timedelta(**span))


async def test_a_link_works_once_and_becomes_a_guarded_cookie(api):
    link, visitor = await api.magi.sessions.new_link(Operator(person="rei")), api.browser()
    tries = [visitor.post("session", json={"link": link}) for _ in range(2)]
    won, lost = sorted(await asyncio.gather(*tries), key=lambda each: each.status_code)

    assert re.search("HttpOnly.*SameSite=strict", won.headers["set-cookie"])
    assert lost.json() == {"error": "This link has been used already."}
    assert (await visitor.vote())["asker"] == "rei"
    elsewhere = {"Sec-Fetch-Site": "same-site"}
    assert (await visitor.delete("history", headers=elsewhere)).status_code == 403
    assert (await visitor.get("history", headers={"Magi-Identity": "other"})).status_code == 401


async def test_links_and_sessions_run_out(api, monkeypatch):
    rei, link = await api.signed_in("rei"), await api.magi.sessions.new_link(Operator())
    later(monkeypatch, minutes=sessions.LINK_MINUTES)
    assert "expired" in (await api.browser().post("session", json={"link": link})).text
    assert (await rei.get("history")).status_code == 200
    later(monkeypatch, hours=sessions.SESSION_HOURS)
    assert (await rei.get("history")).json() == {"error": "Your session has ended."}


async def test_signing_out_ends_the_stream(api):
    rei = await api.signed_in("rei")
    async with rei.events() as frames:
        await rei.delete("session")
        assert [frame async for frame in frames] == []
    assert "sign-in link" in (await rei.read("session"))["refusal"]


async def test_a_token_gets_no_link_and_no_route_of_the_panel(api):
    ci, rei = await api.program(admin=True), await api.signed_in("rei")
    await ci.post("plan", json={"text": PLAN})
    with pytest.raises(Forbidden):
        await api.magi.sessions.new_link(await api.magi.tokens.authenticate(ci.secret, Language.EN))
    assert (await ci.post("panel/plans/1/1/approve", json={})).status_code == 401
    await rei.post("panel/plans/1/1/approve", json={})
    assert (await rei.read("panel/plans/1"))["state"] == "approved"


async def test_the_page_is_small_strict_and_has_all_of_its_sentences(api):
    visitor, files = api.browser(), [each for each in STATIC.rglob("*") if each.is_file()]
    page, words = await visitor.get("../"), await visitor.get("../words/ja")
    scripts = "".join(each.read_text("utf-8") for each in files if each.suffix == ".js")

    assert page.headers["content-security-policy"].startswith("default-src 'none'")
    assert len(words.content) + sum(each.stat().st_size for each in files) < 200_000
    said = set(re.findall(rf'(?<!h\()"((?:{SUBJECTS})\.\w+)"', scripts))
    assert len(said) > 100 and said - words.json().keys() == set()
