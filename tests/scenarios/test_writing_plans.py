import json

from bot.chat.cards import Action
from tests.rig.model import error
from tests.rig.team import slack_only
from tests.scenarios.plans import (
    FIELDS,
    JSON,
    MARKDOWN,
    VAGUE_TASKS,
    files_in,
    long_plan,
    post_file,
    submit_plan,
)

TASK = "Move billing to PostgreSQL"
VAGUE_PLAN = {**JSON, "tasks": [{**JSON["tasks"][0], "doneWhen": "Works well"}, JSON["tasks"][1]]}


def problems_in(outcome):
    return " ".join([*outcome.inline_problems.values(), *(seen.text for seen in outcome.private)])


async def form_again(member, form, outcome):
    """Slack leaves a refused form open; Discord reopens it from a Fix button."""
    return form if outcome.inline_problems else (await member.click(member.told, "Fix")).form


async def test_every_problem_shows_at_once_and_the_draft_outlives_a_restart(team):
    outcome = await submit_plan(team.alice, constraints="", tasks=VAGUE_TASKS + "\n  - after: nope")
    vague_line = VAGUE_TASKS.splitlines().index("  - done when: Works well") + 1
    for expected in (
        "at least one constraint",
        "tasks[0].doneWhen",
        f"line {vague_line}",
        "no task “nope”",
    ):
        assert expected in problems_in(outcome)
    if team.platform == "slack":
        assert set(outcome.inline_problems) == {"constraints", "tasks"}
    assert team.messages() == []
    await team.restart()
    assert (await team.bob.command("method")).form.values["tasks"] == ""
    await team.alice.command("method")
    assert "unfinished draft" in team.alice.told.headline
    form = (await team.alice.click(team.alice.told, "Fix")).form
    assert form.values["tasks"] == VAGUE_TASKS + "\n  - after: nope"
    await team.alice.submit(form, **FIELDS)
    assert "MAGI-PLAN No.0001" in team.messages()[0].headline
    assert (await team.alice.command("method")).form


async def test_a_person_keeps_a_refused_criterion_by_submitting_it_again(team):
    values = FIELDS | {"tasks": VAGUE_TASKS}
    form = (await team.alice.command("method")).form
    outcome = await team.alice.submit(form, **values)
    assert "submit it again unchanged" in problems_in(outcome)
    await team.alice.submit(await form_again(team.alice, form, outcome), **values)
    card = team.messages()[0]
    assert "@alice kept a criterion" in card.text and "Works well" in card.text
    await team.bob.fill(card, "Revise", constraints="hard: No downtime")
    assert "Revision 2" in card.headline and "@alice kept a criterion" in card.text


async def test_a_submission_seen_twice_posts_one_plan(team):
    await submit_plan(team.alice)
    await team.alice.repeat()
    assert len(team.messages()) == 1


async def test_a_drafted_plan_is_repaired_and_shown_to_its_author_first(team, model):
    model.answers(plan=[VAGUE_PLAN, {**JSON, "guesses": ["Ten minutes of downtime"]}])
    await team.alice.command("method", task=TASK)
    draft = team.alice.told
    assert "Works well" in json.dumps(model.requests("plan")[1]) and team.messages() == []
    assert "Ten minutes of downtime" in draft.text
    assert {"Post", "Edit", "Discard"} <= set(draft.controls)
    await team.restart()
    assert (await team.alice.click(draft, "Edit")).form.values.items() >= FIELDS.items()
    await team.alice.click(draft, "Post")
    assert "Billing reads and writes only PostgreSQL." in team.messages()[0].text


async def test_the_model_can_never_keep_a_refused_criterion(team, model):
    model.answers(plan=VAGUE_PLAN)
    await team.alice.command("method", task=TASK)
    assert len(model.requests("plan")) == 4
    assert "Fix" in team.alice.told.controls and "Post" not in team.alice.told.controls
    assert "Works well" in problems_in(await team.alice.fill(team.alice.told, "Fix"))
    assert team.messages() == []


async def test_a_draft_survives_a_restart_and_an_outage_and_can_be_discarded(team, model):
    model.answers(plan=[error(401, "Incorrect API key"), JSON])
    model.hold("plan")
    await team.alice.command("method", task=TASK)
    await model.asked("plan")
    await team.restart()
    model.answers(plan=error(401, "Incorrect API key"))
    model.release()
    await team.settle()
    assert "MAGI_API_KEY" in team.alice.told.text
    model.answers(plan=JSON)
    await team.alice.click(team.alice.told, "Retry")
    await team.alice.click(team.alice.told, "Discard")
    assert (await team.alice.command("method")).form and team.messages() == []


async def test_our_notation_is_read_by_code_from_a_file_or_a_message(team, model):
    saved_on_windows = ("\ufeff" + MARKDOWN.replace("\n", "\r\n")).encode()
    await team.alice.command("method", file=("plan.MD", saved_on_windows))
    await team.alice.click(team.alice.told, "Post")
    await team.bob.choose(await team.alice.say(MARKDOWN), "plan")
    assert "passes every check" in team.bob.told.headline
    await team.bob.choose(
        await team.alice.say("See this", file=("p.json", json.dumps(JSON).encode())), "plan"
    )
    assert "passes every check" in team.bob.told.headline
    assert files_in(team.messages()[0].thread) == [MARKDOWN] and model.requests("plan") == []


async def test_a_line_that_cannot_be_placed_is_reported_and_kept(team):
    text = MARKDOWN.replace("- confidence: medium", "- confidence: medium\n- confidence: sunny")
    await team.alice.command("method", file=("plan.md", text.encode()))
    assert "confidence: sunny" in team.alice.told.text and "line 39" in team.alice.told.text
    assert (
        "confidence: sunny"
        in (await team.alice.click(team.alice.told, "Fix")).form.values["verification"]
    )


async def test_another_document_is_mapped_and_the_author_is_asked_for_the_gaps(team, model):
    model.answers(plan={"goal": {"statement": "Billing moves to PostgreSQL", "nonGoals": []}})
    document = b"# Runbook\nBilling moves to PostgreSQL next month, once the team is ready."
    await team.alice.command("method", file=("runbook.txt", document))
    assert "at least one constraint" in team.alice.told.text and len(model.requests("plan")) == 1
    form = (await team.alice.click(team.alice.told, "Fix")).form
    assert "Billing moves to PostgreSQL" in form.values["goal"]


async def test_files_that_cannot_be_read_are_refused_with_the_cause(team):
    for file, cause in (
        (("plan.xlsx", b"PK"), "is not a .md, .txt, .json, .pdf or .docx"),
        (("plan.pdf", b"%PDF"), "damaged"),
        (("plan.md", b"x" * 256_001), "256 kB"),
        (("plan.md", MARKDOWN.encode("utf-16")), "UTF-8"),
    ):
        await team.alice.command("method", file=file)
        assert cause in team.alice.told.text


async def test_a_plan_too_long_for_the_form_is_revised_by_file(team):
    card = await post_file(team.alice, long_plan(60))
    assert (await team.bob.click(card, "Revise")).form is None
    [text] = files_in(team.bob.inbox())
    assert text.count("Move table") == 60
    upload = next(seen for seen in team.bob.inbox() if "Upload" in seen.controls)
    await team.restart()
    edited = text.replace("Move table 59", "Move the last table").encode()
    await team.bob.fill(upload, "Upload", file=("plan.md", edited))
    await team.bob.click(team.bob.told, "Post")
    assert "Revision 2" in card.headline and len(team.messages()) == 1


async def test_method_mode_drafts_for_a_task_and_still_votes_on_a_question(team, model):
    model.answers(plan=JSON)
    await team.alice.command("method mode", mode="on")
    await team.restart()
    [sign] = (await team.alice.mention(TASK)).thread
    assert "A draft is ready for @alice" in sign.text and "Billing" not in sign.text
    await team.bob.click(sign, "Open draft")
    assert "Only its author" in team.bob.told.text
    await team.alice.click(sign, "Open draft")
    assert "Post" in team.alice.told.controls
    assert "承認" in (await team.alice.mention("Should we start today?")).thread[0].headline
    await team.alice.command("method mode", mode="off")
    assert "MAGI-DECISION" in (await team.alice.mention(TASK)).thread[0].headline


@slack_only
async def test_a_subcommand_counts_only_when_it_stands_alone(team, model):
    model.answers(plan=JSON)
    await team.alice.type("/method list the laptops to replace")
    assert "list the laptops to replace" in json.dumps(model.requests("plan"))


async def test_a_forged_post_of_an_unknown_draft_posts_nothing(team):
    await team.alice.forge(Action.of("plan.post", "0" * 32))
    assert "discarded" in team.alice.told.text


async def test_a_repeated_delivery_is_not_a_person_keeping_a_criterion(team):
    await submit_plan(team.alice, tasks=VAGUE_TASKS)
    await team.alice.repeat()
    assert team.messages() == []


async def test_a_draft_past_a_limit_can_still_be_mended(team):
    await submit_plan(team.alice, tasks="\n".join(f"- t{number}: x" for number in range(201)))
    await team.alice.command("method")
    assert "201 tasks" in team.alice.told.text
    assert "t200" in (await team.alice.click(team.alice.told, "Fix")).form.values["tasks"]


async def test_problems_that_a_form_cannot_show_come_as_a_file(team):
    await submit_plan(
        team.alice, tasks="\n".join(f"- t{number}: Step {number}" for number in range(9))
    )
    [report] = files_in(team.alice.inbox())
    assert "tasks[8].doneWhen" in report


async def test_a_faulty_upload_stays_faulty_until_a_mended_one_replaces_it(team):
    await team.alice.command("method", file=("p.json", json.dumps({**JSON, "owner": "x"}).encode()))
    await team.alice.command("method")
    assert "owner" in team.alice.told.text and "Post" not in team.alice.told.controls
    await post_file(team.alice, JSON)
    assert (await team.alice.command("method")).form


async def test_the_download_of_a_draft_keeps_what_could_not_be_placed(team):
    await submit_plan(team.alice, verification=FIELDS["verification"] + "\nconfidence: sunny")
    await team.alice.command("method")
    await team.alice.click(team.alice.told, "Get plan.md")
    assert "confidence: sunny" in files_in(team.alice.inbox())[0]


async def test_a_plan_in_a_mention_is_read_and_not_redrafted(team, model):
    await team.alice.command("method mode", mode="on")
    await team.alice.click((await team.alice.mention(MARKDOWN)).thread[0], "Open draft")
    assert "Post" in team.alice.told.controls and model.requests("plan") == []
