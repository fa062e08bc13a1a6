import json
from contextlib import nullcontext

import pytest

from core.conversations.drafting import draft_plan, is_filler, map_document
from core.llm.model import ModelError
from core.locales import Language, Refusal, verbatim
from core.method.fixing import with_fixes
from core.method.grounding import grounded
from core.method.plan import RawPlan
from core.prompts.prompt import Answer, ModelKind
from core.records import now
from tests.core.method.samples import MARKDOWN, PLAN, faults, plan_json
from tests.rig.model import strict_problems

VAGUE = plan_json(tasks__0__doneWhen="Works well")
RUNBOOK = """# Billing reads and writes only PostgreSQL
1. Copy the existing rows, until the row counts match in both databases.
2. Point the service at PostgreSQL. Allow no more than 15 minutes of downtime.
"""


class ScriptedModel:
    """Gives its replies in turn, and the last one again and again."""

    name = "scripted"

    def __init__(self, *replies, kind=ModelKind.HOSTED, room=1_000_000):
        self.replies, self.kind, self.room = list(replies), kind, room
        self.prompts = []

    def fits(self, prompt):
        return sum(len(message.content) for message in prompt.messages) <= self.room

    def time_slot(self, patience=1):
        return nullcontext()

    async def complete(self, prompt):
        self.prompts.append(prompt)
        reply = self.replies.pop(0) if self.replies[1:] else self.replies[0]
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, Answer) else Answer(json.dumps(reply), tokens=100)


async def raw(model):
    return await draft_plan("Move billing to PostgreSQL in 10 minutes", Language.EN, model)


@pytest.mark.parametrize(
    ("reply", "guesses"),
    [
        (plan_json(guesses=["It is MySQL", " ", 3]), ("It is MySQL",)),
        ({"plan": plan_json(), "guesses": "It is MySQL"}, ("It is MySQL",)),
        ({"plan": plan_json(guesses=["It is MySQL"])}, ("It is MySQL",)),
        (plan_json(), ()),
    ],
)
async def test_a_good_reply_is_the_draft(reply, guesses):
    drafted = await raw(ScriptedModel(reply))
    assert (drafted.checked.plan, drafted.guesses, drafted.tokens) == (PLAN, guesses, 100)


async def test_a_figure_that_nobody_gave_is_a_guess_even_if_the_model_does_not_say_so():
    drafted = await raw(ScriptedModel(plan_json(constraints__1__text="预算约 30 万元")))
    assert drafted.guesses == ("预算约 30 万元",)


async def test_code_mends_the_embedded_models_wait_for_a_task_that_is_not_there():
    model = ScriptedModel(plan_json(tasks__0__dependsOn=["t0"]))
    model.kind = ModelKind.EMBEDDED
    assert (await raw(model)).checked.plan == PLAN


@pytest.mark.parametrize("filler", ["]", "<a risk of this task>"])
async def test_filler_does_not_fill_a_list(filler):
    drafted = await raw(ScriptedModel(plan_json(tasks__0__assumeReasons=[filler])))
    assert faults(drafted.checked) == [("tasks[0].assumeReasons", "too_few")]


def test_filler_is_told_in_linear_time():
    assert not is_filler("<a" + " " * 1_000_000)  # in quadratic time, this takes most of an hour


async def test_the_model_gets_its_problems_back():
    model = ScriptedModel(Answer("Sure!", 100), VAGUE, plan_json())
    drafted = await raw(model)
    assert (drafted.checked.plan, drafted.tokens) == (PLAN, 300)
    assert "tasks[0].doneWhen" in model.prompts[2].messages[-1].content


async def test_the_model_cannot_keep_a_refused_criterion():
    model = ScriptedModel(VAGUE)
    drafted = await raw(model)
    assert len(model.prompts) == 4
    assert drafted.checked.plan is None
    assert faults(drafted.checked) == [("tasks[0].doneWhen", "not_observable")]


async def test_the_embedded_model_is_not_asked_the_same_thing_twice():
    model = ScriptedModel(VAGUE, kind=ModelKind.EMBEDDED)
    await raw(model)
    assert len(model.prompts) == 2


@pytest.mark.parametrize("later", [{}, Answer("", 1), ModelError(verbatim("Timed out"))])
async def test_a_failed_repair_does_not_lose_the_draft(later):
    drafted = await raw(ScriptedModel(VAGUE, later))
    assert drafted.checked.raw.tasks[0].done_when == "Works well"


async def test_with_no_readable_reply_the_cause_is_given():
    with pytest.raises(Refusal, match="no_json"):
        await raw(ScriptedModel(Answer("I would rather not.", 1)))


@pytest.mark.parametrize("ask", [draft_plan, map_document])
async def test_the_schema_is_one_that_strict_providers_take(ask):
    model = ScriptedModel(plan_json())
    await ask(MARKDOWN, Language.ZH, model)
    assert list(strict_problems(model.prompts[0].schema)) == []


async def test_mapping_keeps_all_that_the_document_says():
    drafted = await map_document(MARKDOWN, Language.EN, ScriptedModel(plan_json()))
    assert drafted.checked.plan == PLAN


async def test_mapping_drops_inventions_and_leaves_the_gaps_to_the_author():
    model = ScriptedModel(plan_json(tasks__0__status="completed"))
    checked = (await map_document(RUNBOOK, Language.EN, model)).checked
    found = checked.raw
    assert len(model.prompts) == 1
    assert found.goal.statement == PLAN.goal.statement
    assert [task.done_when for task in found.tasks] == [PLAN.tasks[0].done_when, ""]
    assert found.tasks[0].status == "pending"
    assert found.constraints == ()  # the document says 15 minutes, not 10
    assert found.goal.non_goals == found.alternatives.options == found.verification == ()
    assert (found.reversible, found.confidence) == (None, "")
    assert ("tasks[1].doneWhen", "blank") in faults(checked)


async def test_chinese_is_grounded_too():
    reply = {"tasks": [{"title": "导出旧数据"}, {"title": "通知所有客户"}]}
    drafted = await map_document("第一步：先导出旧数据。", Language.ZH, ScriptedModel(reply))
    assert [task.title for task in drafted.checked.raw.tasks] == ["导出旧数据"]


async def test_mapping_repairs_slips_but_never_mentions_gaps():
    model = ScriptedModel(plan_json(tasks__1__dependsOn=["cpy"]), plan_json())
    drafted = await map_document(RUNBOOK, Language.EN, model)
    assert drafted.checked.raw.tasks[1].depends_on == ("copy",)
    assert model.prompts[1].messages[-1].content.count("\n- ") == 1


@pytest.mark.parametrize(
    "model", [ScriptedModel(room=100), ScriptedModel(Answer('{"goal": {', 1, cut=True))]
)
async def test_a_document_too_long_for_the_model_is_refused_whole(model):
    with pytest.raises(Refusal) as refusal:
        await map_document(RUNBOOK, Language.EN, model)
    assert "MAGI_MODEL" in refusal.value.reason.say(Language.EN)


def test_a_file_name_is_kept_only_if_the_document_has_it():
    task = {"title": "Export the users", "artifacts": ["users_dump.sql", "export.sql"]}
    kept = grounded(RawPlan(tasks=[task]), "Export the users with export.sql into a dump.")
    assert kept.tasks[0].artifacts == ("export.sql",)


async def test_only_the_embedded_model_is_told_to_be_short():
    hosted, small = ScriptedModel(plan_json()), ScriptedModel(plan_json(), kind=ModelKind.EMBEDDED)
    await raw(hosted)
    await raw(small)
    [long], [short] = hosted.prompts, small.prompts
    assert str(now().date()) in long.messages[0].content and "rollback" in long.schema["properties"]
    assert "3 to 5" in short.messages[0].content and "3 to 5" not in long.messages[0].content


async def test_a_long_document_is_mapped_in_parts_and_the_rest_is_named():
    titles = ("Export invoices", "Notify customers", "Archive ledgers")
    filler = "\n" + "." * 2000
    document = "\n".join(f"# {title}{filler}" for title in titles)
    replies = ({"tasks": [{"id": "step", "title": title}]} for title in titles[:2])
    model = ScriptedModel(*replies, ModelError(verbatim("Down.")), kind=ModelKind.EMBEDDED)
    drafted = await map_document(document, Language.EN, model)
    assert [task.id for task in drafted.checked.raw.tasks] == ["step", "step-2"]
    missing, why = (each.say(Language.EN) for each in drafted.remarks)
    assert "Line 5" in missing and "Archive ledgers" in missing and why == "Down."


def test_fixes_change_only_what_they_name():
    reply = {"tasks": [{"id": "switch", "doneWhen": "0 errors"}], "removeTasks": ["copy"]}
    [task] = with_fixes(PLAN, reply).tasks
    assert task == RawPlan.of(PLAN).tasks[1].but(done_when="0 errors", depends_on=())
    assert with_fixes(PLAN, {}) == RawPlan.of(PLAN)
