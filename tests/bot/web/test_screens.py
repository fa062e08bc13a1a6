"""Chromium goes through each screen, against the real routes and the loopback model."""

import pytest

from core.llm.embedded.progress import Step, StepName
from core.llm.pool import Models
from core.method.writing import template
from core.records import TERMINAL
from core.service.caller import Operator, Role
from core.service.programs.sessions import SessionCaller
from tests.bot.web import example
from tests.rig.model import error, opinion
from tests.scenarios.plans import suggester

pytestmark = pytest.mark.browser

PLAN = template()
MARKUP = "<img src=x onerror=alert(1)>"


async def test_asking_in_both_modes_and_following_up(panel, model):
    page = panel.page
    example.answer_it(model)
    model.hold("balthasar-rest", "casper")
    await panel.sign_in()
    await panel.shows("No decisions yet")
    await panel.type("Question", example.QUESTION)
    await page.get_by_text("Context, options").click()
    await panel.type("Context", example.CONTEXT)
    await page.reload()
    await page.locator("[type=file]").set_input_files(
        {"name": "load.txt", "mimeType": "text/plain", "buffer": b"p99 41 ms\n" * 150_000}
    )
    await panel.examine("ask")
    await panel.press("Vote")

    await panel.shows("The measurements favour moving", ".unit")
    await panel.shows("Not with a way back", ".thinking .writing")
    await panel.examine("thinking")
    await panel.press("Terminal")
    await page.reload()
    await panel.shows("DELIBERATING", ".board")
    flicker = await page.evaluate(
        "document.getAnimations().filter((each) => each.animationName === 'flicker')"
        ".map((each) => 1000 / each.effect.getTiming().duration)"
    )
    assert len(flicker) == 2 and sum(flicker) < 3
    await page.get_by_label("Screen effects").uncheck()
    assert await page.evaluate("document.getAnimations().length") == 0
    await page.get_by_label("Screen effects").check()
    model.release()
    await panel.shows("承認", ".board")
    await panel.shows("Ask why")
    await panel.examine("terminal")
    await panel.press("Detail")
    await panel.shows("Move it on Wednesday", ".advice")
    await panel.shows("2:1", ".figures")
    await panel.shows("load.txt", ".unread")
    await panel.examine("detail")

    await panel.press("Ask why")
    await panel.type("Your question", MARKUP)
    await page.get_by_label("BALTHASAR-2", exact=True).check()
    await panel.examine("why")
    await panel.press("Send")
    await panel.shows("The answer of the unit.", ".why")
    await panel.shows(MARKUP, ".why")
    await panel.press("Record decision")
    await panel.type("Why?", "The rehearsal took nine minutes.")
    await page.get_by_label("Went well").check()
    await panel.press("Send")
    await panel.shows("The team went ahead")

    model.answers(casper=[error(401, "No such key."), "approve"])
    model.answers(
        balthasar=[{"action": "tool", "tool": "compose_text", "args": {"a": 1}}, "reject"]
    )
    await panel.press("Appeal")
    await panel.type("What has changed?", "The sale was moved.")
    await panel.press("Send")
    await panel.shows("failed, counts as reject")
    await panel.shows("Tried compose_text")
    await panel.press("Retry")
    await panel.shows("Retry of No.0002")
    assert page.url.endswith("#/decision/3")
    assert await page.evaluate(
        "import('./static/js/text.js').then(({ linkedLine }) => "
        "linkedLine([['text', 'MAGI-PLAN No.0001, No.0002']]).flat().flatMap((x) => x.hash ?? []))"
    ) == ["#/decision/2"]

    model.forget_requests()
    await panel.press("New question")
    await panel.type("Question", "Move the demo to Thursday?")
    await page.get_by_text("Context, options").click()
    no_poll = "import('./static/js/poll.js').then((x) => x.pollTerms({ poll: '', until: '2h' }))"
    assert await page.evaluate(no_poll) is None  # the length's field is hidden then
    await page.get_by_label("A poll with names").check()
    await panel.press("Vote")
    await model.asked("summing_up")
    await panel.press("No")
    await panel.shows("✓ No")
    await panel.examine("poll")
    assert "stream" not in model.requests("melchior")[0]
    assert "measurements" not in await page.content()
    await panel.press("Close poll")
    await panel.shows("the team says no, and the council says yes")
    await panel.examine("poll-closed")

    await panel.press("Statistics")
    await panel.shows("1 / 1", ".tiles")
    await panel.examine("statistics")


async def test_personas_history_and_a_lost_connection(panel, api, monkeypatch):
    page, ci = panel.page, await api.program()
    for question in ("Adopt a cat?", "要不要养一只狗？"):
        await ci.vote(question)
    link = await panel.sign_in()

    await page.get_by_role("button", name="CASPER-3").press("Enter")
    await panel.press("Edit")
    await panel.type("Text", "Doubt everything.")
    for _ in range(2):
        await page.keyboard.press("Escape")
    await panel.press("Save")
    await panel.shows("Version 1", "dialog")
    assert (await ci.read("personas"))["personas"][2]["text"] == "Doubt everything."
    await panel.press("Reset for this channel")
    await panel.shows("Version 2", "dialog")
    await panel.examine("persona")
    await page.keyboard.press("Escape")

    await panel.press("History")
    await panel.shows("Adopt a cat?", "dialog")
    await page.get_by_text("Filters").click()
    await panel.examine("history")
    await page.get_by_label("Verdict").select_option("VETO")
    await panel.shows("No decision matches", "dialog")
    await page.get_by_label("Verdict").select_option("")
    await panel.shows("狗", "dialog")
    await page.get_by_role("searchbox").fill("cat")
    await page.locator("dialog li", has_text="狗").wait_for(state="detached")
    await page.locator("dialog li a").click()
    await panel.shows("Adopt a cat?", "h1")
    await panel.press("History")
    await panel.press("Clear history")
    assert len((await ci.read("history"))["items"]) == 2
    await page.get_by_text("Press again").click()
    await panel.shows("This channel has no decision No.0001")
    panel.forgive("404")

    monkeypatch.setattr(Models, "step", Step(StepName.DOWNLOADING, 0.42))
    await panel.go("")
    await panel.shows("Downloading the model 42%")
    await page.context.set_offline(True)
    await panel.shows("The connection to MAGI is lost")
    await ci.vote("Buy a fish?")
    await page.context.set_offline(False)
    await panel.shows("No.0003")
    panel.forgive("net::ERR_")
    await panel.choose_language("Language", "ja")
    await panel.shows("モデルをダウンロードしています")
    await panel.examine("japanese")
    await panel.choose_language("言語", "en")

    await panel.sign_in(
        SessionCaller(scope=TERMINAL, person="rei", language="en", granted=Role.MEMBER)
    )
    await page.get_by_role("button", name="CASPER-3").click()
    await panel.shows("Only admins can edit")
    await page.keyboard.press("Escape")
    await panel.press("Sign out")
    await panel.shows("You have signed out")
    await page.goto(link)
    await panel.shows("This link has been used already")
    await panel.examine("used-link")
    panel.forgive("401")


async def test_writing_revising_and_signing_off_a_plan(panel, model):
    page = panel.page
    fix = {"task": "import", "flaw": "Pages change meanwhile.", "fix": "Copy from a snapshot."}
    model.answers(balthasar=opinion("reject", fixes=[fix]), suggestions=suggester)
    await panel.sign_in()
    await panel.press("Plans")
    await panel.shows("No plans yet")
    await panel.press("New plan")
    vague = PLAN.replace("Both wikis list the same number of pages", "It works")
    await page.locator("[type=file]").set_input_files(
        {
            "name": "plan.md",
            "mimeType": "",
            "buffer": vague.replace("after: import", "after: imprt").encode(),
        }
    )
    await panel.shows("2 problems to fix")
    marked, note = [
        await page.locator(each).first.bounding_box() for each in (".marked", ".problems li")
    ]
    assert abs(marked["y"] - note["y"]) < 5
    await panel.examine("editor")
    await panel.type("Plan", vague)
    await page.reload()
    await panel.press("Keep it anyway")
    await panel.shows("passes every check")
    await panel.press("Post")
    await panel.shows("Copy from a snapshot.", ".findings")
    assert await page.get_by_role("button", name="Approve").count() == 0

    await panel.press("Revise")
    await panel.type("Plan", PLAN.replace("  - fails if: The export leaves out attachments\n", ""))
    await panel.press("Suggest the missing parts")
    await panel.shows("fails if", ".suggested")
    await panel.shows("passes every check")
    await panel.press("Post")
    await panel.shows("+  - done when: Both wikis list", ".diff")

    await panel.sign_in(Operator(person="ritsuko"))
    await panel.press("Plans")
    await panel.shows("Awaiting sign-off")
    await panel.examine("plans")
    await page.locator(".rows a").click()
    await panel.press("Request changes")
    await panel.type("What should change", "Name an owner.")
    await panel.press("Send")
    await panel.shows("Name an owner.", ".sign-off")
    await panel.examine("plan")
    await panel.press("Approve")
    await panel.press("Send")
    await panel.shows("Signed off", ".sign-off")
