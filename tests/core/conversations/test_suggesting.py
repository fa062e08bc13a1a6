import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.conversations.drafting import NoDraft
from core.conversations.suggesting import suggest
from core.llm.model import ModelError
from core.locales import Language, verbatim
from core.method.checking import check_fields, check_text
from core.method.suggestions import (
    filled,
    gaps,
    marked_fields,
    proposed,
    unchanged,
    why_no_suggestions,
    with_blanks,
)
from core.prompts.prompt import Answer, ModelKind
from tests.core.conversations.test_drafting import ScriptedModel
from tests.core.method.samples import MARKDOWN
from tests.rig.model import strict_problems
from tests.scenarios.plans import suggestions_for, task_list


class Suggester(ScriptedModel):
    """Answers what it is asked. Each reply in turn is laid over that, or raised."""

    async def complete(self, prompt):
        over = json.loads((await super().complete(prompt)).text)
        return Answer(json.dumps(suggestions_for(prompt.schema) | over), tokens=100)


@pytest.mark.parametrize(("kind", "calls"), [(ModelKind.HOSTED, 1), (ModelKind.EMBEDDED, 4)])
async def test_only_the_gaps_are_filled_and_each_is_marked(kind, calls):
    raw = check_text(task_list(5)).raw
    model = Suggester({"tasks.0.title": "Drop the database", "notes": "Mine"}, kind=kind)
    result = await suggest(raw, Language.EN, model)
    plan = check_text(result.text).plan
    read = check_text(result.text).raw.tasks
    assert tuple(x.but(assume_reasons=(), done_when="") for x in read) == raw.tasks
    assert not plan.notes and len(model.prompts) == calls
    assert unchanged(result.suggestions, plan) == list(result.suggestions)
    marked = [line for line in result.text.splitlines() if "suggested by the model" in line]
    assert sum("done when" in line for line in marked) == 5 and "Build part" not in str(marked)
    assert list(strict_problems(model.prompts[0].schema)) == []


async def test_a_suggestion_that_breaks_a_rule_is_asked_for_again_and_never_kept():
    model = Suggester({"tasks.1.doneWhen": "Works well"})
    result = await suggest(check_text(task_list(2)).raw, Language.EN, model)
    assert list(model.prompts[1].schema["properties"]) == ["tasks.1.doneWhen"]
    assert "Works well" in model.prompts[1].messages[0].content and "Works well" not in result.text
    assert "1 missing part is still blank" in result.remarks[0].say(Language.EN)


async def test_an_outage_keeps_what_was_suggested_before_it():
    raw, outage = check_text(task_list(30)).raw, ModelError(verbatim("It is down."))
    result = await suggest(raw, Language.EN, Suggester({}, outage))
    assert len(result.suggestions) == 40 and "It is down." in result.remarks[0].say(Language.EN)
    with pytest.raises(NoDraft):
        await suggest(raw, Language.EN, Suggester(outage))


@pytest.mark.parametrize(
    ("text", "code"),
    [(MARKDOWN, "suggest.nothing_missing"), ('{"goal": {}, "mine": 1}', "suggest.mend_first")],
)
def test_nothing_is_suggested_where_it_is_needless_or_would_lose_text(text, code):
    assert why_no_suggestions(check_text(text)).code == code


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.sets(st.integers(0, 40), max_size=15),
    st.text("ab :`<!->#*\n风", min_size=1),
    st.sampled_from(Language),
)
def test_no_reply_changes_what_the_author_wrote(lost, text, language):
    lines = (line for number, line in enumerate(MARKDOWN.splitlines()) if number not in lost)
    raw = with_blanks(check_text("\n".join(lines)).raw)
    found = list(proposed(gaps(raw), {part.key: f"x{text}" for part in gaps(raw)}))
    read = check_fields(marked_fields(raw, found, language)).raw
    assert [(x.id, x.title, x.done_when) for x in read.tasks] == [
        (x.id, x.title, x.done_when) for x in filled(raw, found).tasks
    ]
    assert read.goal.statement.startswith(raw.goal.statement) and read.notes == raw.notes
