"""From a document to a posted plan, and from the council's findings to a revision."""

import pytest

from core.locales import Language
from core.method.checking import check_text
from core.records import TERMINAL
from core.service.caller import Caller
from core.service.errors import OverLimit
from tests.core.test_documents import docx, paragraph, pdf
from tests.rig.model import error, opinion
from tests.rig.team import slack_only
from tests.scenarios.plans import (
    FIELDS,
    JSON,
    MARKDOWN,
    files_in,
    post_plan,
    submit_plan,
    suggester,
    task_list,
)


async def test_a_long_task_list_is_posted_in_two_presses(team, model):
    model.answers(suggestions=suggester)
    await team.alice.command("method", file=("tasks.md", task_list(60).encode()))
    report = team.alice.told.text
    assert report.index("Tasks: 60") < report.index("60 tasks say nothing of how they could fail")
    assert len(report.splitlines()) <= 40
    await team.alice.click(team.alice.told, "Suggest the missing parts")
    assert "The model suggested these 136 parts" in team.alice.told.text and team.messages() == []
    await team.alice.click(team.alice.told, "Accept all and post")
    assert "suggested 136 parts. Accepted unchanged: 136" in team.messages()[0].text


@slack_only
async def test_suggestions_are_edited_in_the_form_or_in_a_file(team, model):
    model.answers(suggestions=[error(401, "Incorrect API key"), suggester])
    await team.alice.command("method", file=("tasks.md", task_list(2).encode()))
    await team.alice.click(team.alice.told, "Suggest the missing parts")
    assert "MAGI_API_KEY" in team.alice.told.text and "Tasks: 2" in team.alice.told.text
    await team.alice.click(team.alice.told, "Suggest the missing parts")
    draft = team.alice.told
    assert "MAGI_API_KEY" not in draft.text
    await team.alice.click(draft, "Get plan.md")
    text = files_in(team.alice.inbox())[-1].replace("tasks.0.doneWhen", "part 1")
    form = (await team.alice.click(draft, "Edit")).form
    await team.alice.command("method", file=("plan.md", text.encode()))
    await team.alice.click(team.alice.told, "Accept all and post")
    await team.alice.submit(form, tasks=form.values["tasks"].replace(".doneWhen", ""))
    assert "20 parts. Accepted unchanged: 19" in team.messages()[0].text
    assert "20 parts. Accepted unchanged: 18" in team.messages()[1].text


@slack_only
async def test_what_was_set_aside_or_not_read_is_named(team):
    await submit_plan(team.alice, goal=FIELDS["goal"] + "\n\n## Lunch\nPizza on Friday")
    assert "kept as notes" in team.alice.told.text and len(team.messages()) == 1
    await team.bob.choose(await team.bob.say(MARKDOWN, file=("chart.png", b"png")), "plan")
    assert "not read: chart.png" in team.bob.told.text


async def test_the_councils_fixes_become_a_draft_and_post_nothing(team, model):
    fix = {"task": "switch", "flaw": "There is no backup.", "fix": "Take one first."}
    backup = {**JSON["tasks"][0], "id": "backup", "title": "Back up MySQL"}
    model.answers(
        casper=opinion("reject", fixes=[fix]),
        revision={"tasks": [backup, {"id": "switch", "dependsOn": ["copy", "backup"]}]},
    )
    card = await post_plan(team.alice)
    await team.alice.click(card, "Apply these fixes")
    assert "Take one first." in str(model.requests("revision")) and "Revision 1" in card.headline
    assert "The model changed" in team.alice.told.text and "Back up MySQL" in team.alice.told.text
    await team.alice.click(team.alice.told, "Post")
    assert "Revision 2" in card.headline


async def test_a_pdf_and_a_word_file_are_read_and_a_scan_is_refused(team):
    await team.alice.command("method", file=("plan.pdf", pdf(MARKDOWN, "")))
    assert "Post" in team.alice.told.controls and "plan.pdf" in team.alice.told.text
    word = docx("".join(map(paragraph, MARKDOWN.splitlines())))
    await team.alice.command("method", file=("plan.docx", word))
    assert "Post" in team.alice.told.controls
    await team.alice.command("method", file=("scan.pdf", pdf("")))
    assert "scan" in team.alice.told.text.replace("scan.pdf", "")


@slack_only
async def test_suggestions_for_a_draft_and_for_plain_text_count_against_the_quota(team, model):
    model.answers(suggestions=suggester)
    await team.restart(MAGI_PERSON_HOURLY_LIMIT=1)
    caller = Caller(scope=TERMINAL, person="someone", language=Language.EN)
    suggested = await team.bot.magi.suggestions.for_text(caller, task_list(2))
    assert check_text(suggested.text).plan
    with pytest.raises(OverLimit):
        await team.bot.magi.suggestions.for_text(caller, task_list(2))
    for _ in range(2):
        await team.alice.command("method", file=("tasks.md", task_list(2).encode()))
        await team.alice.click(team.alice.told, "Suggest the missing parts")
    assert "Try again in" in team.alice.told.text and len(model.requests("suggestions")) == 2
