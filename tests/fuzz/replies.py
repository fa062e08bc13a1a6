"""A model's reply, given to each conversation that could get it."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace

from bot.views.votes.card import decision_card
from bot.views.votes.details import details
from bot.views.votes.why import why_card
from core.archive.entries import json_line
from core.conversations.ballot import cast_ballot
from core.conversations.clerk import consult_clerk
from core.conversations.drafting import NoDraft, apply_fixes, draft_plan, map_document
from core.conversations.suggesting import suggest
from core.conversations.summing_up import sum_up
from core.conversations.why import ask_why
from core.council.decision import ReviewedPlan
from core.council.partial_reply import prose_so_far
from core.council.units import Unit
from core.locales import Language
from core.method.checking import check_fields, check_text
from core.method.suggestions import gaps, with_blanks
from core.method.writing import to_fields
from core.prompts.prompt import Answer, ModelKind
from core.prompts.reading import Unreadable, read_object, storable
from core.service.persona_files import load_personas
from tests.core.council.deciding import TUESDAY, decided, ranked, worked
from tests.core.council.scripted import Echo, ScriptedModel
from tests.core.method.samples import MARKDOWN, PLAN, plan_json
from tests.fuzz.promises import can_be_drawn, can_be_sent, can_be_stored

PERSONAS = load_personas(None)
UNIT = Unit.CASPER
REVIEWED = ReviewedPlan(key="plan", revision=1, task_ids=("copy", "switch"))
QUESTION = decided(worked("yes"), worked("no"), context="The load test passed.", plan=REVIEWED)
CHOICE = decided(ranked("abc"), ranked("bac", "b"), options=("a", "b", "c"))
APPROVED = decided(*[worked("yes")] * 3).expecting_advice()
CHOSEN = decided(*[ranked("abc")] * 3, options=("a", "b", "c")).expecting_advice()
UNFINISHED = check_text("## Tasks\n- Copy the rows\n- Switch over").raw

VOTE = json.dumps({"stance": "yes", "confidence": "80%", "reason": "Safe.", "risks": ["A lock"]})
FIX = {"task": "copy", "flaw": "It locks the table.", "fix": "Copy in batches."}
REPLIES = [
    worked("no", confidence=0.7, quotes=["The load test passed"], steps=["Wait."], fixes=[FIX]),
    {"reply": {"stance": "反对", "key_factors": ["没有回滚"], "worries": ["copy"], "caveats": ""}},
    ranked("cab", "ca"),
    {"ranking": "b > 1 > Option C", "acceptable": "b"},
    {"action": "tool", "tool": "echo", "args": {"text": "1 + 1"}},
    {"kind": "either_or", "critical": True, "stakes": "money", "options": ["Ship", "it"]},
    {"kind": "open", "critical": False, "stakes": "none", "suggestions": ["Ship it today?"]},
    {"advice": "**Ship it.**\n\n- The `test` [passed](x).\n1. Tell _Ana_", "recommends": "yes"},
    {"advice": "> Take **a**.\n```\nmake\n```", "recommends": "a"},
    {"answer": "The test passed at 3x.", "new_facts": False},
    plan_json(guesses=["The quarter ends in March"]),
    {"plan": plan_json(tasks__0__due="3 March 2027", risks=["<a risk>"], rollback="Switch back")},
    {"tasks": plan_json()["tasks"][:1], "removeTasks": ["switch"], "removeChecks": ["Run it"]},
    {part.key: f"{n} rows differ" for n, part in enumerate(gaps(with_blanks(UNFINISHED)))},
]
SEEDS = [
    *(json.dumps(reply, ensure_ascii=False) for reply in REPLIES),
    f"```json\n{VOTE}\n```",
    f'<think>Perhaps {{"stance": "no"}}, or {{</think>\n{VOTE}',
    f"Thinking Process:\n1. Try\n{VOTE}\n**Final answer:**\n{VOTE}\nThanks.",
    f"<|channel|>analysis<|message|>Hm.<|end|><|channel|>final<|message|>\n{VOTE}",
]
WORDS = [
    *("<think>", "</think>", "[/THINK]", "<answer>", "</answer>", "<|end|>", "```json", "Final: "),
    *("yes", "no", "approve", "a", "b", "none of them", "copy", "switch", "*", "high", "hard"),
    *('{"', '": ', '", "', "null", "NaN", "**", "[a](b)", "<!channel>", "&#0;", "<a risk>"),
]

_LOOP = asyncio.Runner()


def check(text):
    text = storable(text)  # as the client passes it on
    prose_so_far(text).encode()
    prose_so_far(text[: len(text) * 2 // 3]).encode()
    answer = Answer(text, tokens=1)
    with suppress(Unreadable):
        can_be_sent(read_object(replace(answer, cut=True)))
    with suppress(Unreadable):
        can_be_sent(reply := read_object(answer))
        kind = ModelKind.EMBEDDED if len(text) % 4 == 0 else ModelKind.HOSTED
        _LOOP.run(_converse(json.dumps(reply), ScriptedModel(answer, kind=kind)))


async def _converse(reply, model):
    """A conversation is skipped where the reply has none of its keys."""
    if "tasks." in reply:
        with suppress(NoDraft):
            can_be_stored(suggested := await suggest(UNFINISHED, Language.EN, model))
            can_be_stored(check_fields(suggested.fields))
    elif "tasks" in reply or "goal" in reply:
        await _draft(model, len(reply) % 3)
    elif "advice" in reply:
        for decision in (APPROVED, CHOSEN):
            _can_be_kept(decision.with_summing_up(await sum_up(decision, model)))
    elif "answer" in reply:
        can_be_stored(explanation := await ask_why(APPROVED, UNIT, "Why?", PERSONAS, model))
        can_be_drawn(why_card(APPROVED, "Why?", [explanation]))
    elif "kind" in reply:
        result = await consult_clerk(QUESTION.vote_input, model)
        _can_be_kept(QUESTION.but(clerk_result=None).with_clerk_result(result, TUESDAY))
    else:
        decision = CHOICE if "ranking" in reply or "acceptable" in reply else QUESTION
        opinion = await cast_ballot(UNIT, decision.vote_input, PERSONAS, model, Echo())
        _can_be_kept(decision.with_opinion(opinion, TUESDAY))


async def _draft(model, way):
    with suppress(NoDraft):
        if way == 0:
            drafted = await draft_plan("Move billing", Language.EN, model)
        elif way == 1:
            drafted = await map_document(MARKDOWN, Language.EN, model)
        else:
            drafted = await apply_fixes(PLAN, "copy: It locks the table.", (), model)
        can_be_stored(drafted)
        can_be_sent(to_fields(drafted.checked.raw))


def _can_be_kept(decision):
    can_be_stored(decision)
    can_be_sent(json.loads(json_line(decision)))
    can_be_drawn(decision_card(decision), *details(decision))
