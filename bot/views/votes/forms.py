"""The forms around a vote."""

from bot.chat.cards import Action
from bot.chat.forms import Choice, Field, Form
from bot.views.votes.poll_forms import poll_fields
from bot.views.words import Words, excerpt
from core.council.decision import Decision
from core.council.new_decisions import LABEL_LIMIT, QUESTION_LIMIT
from core.council.units import Tier, Unit

AUTOMATIC = "auto"
ALL_UNITS = "all"


def ask_form(words: Words, action: Action) -> Form:
    context = Field(
        "context",
        words("vote.context"),
        "paragraph",
        hint=words("form.context_hint"),
        required=False,
    )
    label = Field("label", words("form.label"), required=False, max_length=LABEL_LIMIT)
    files = Field(
        "files",
        words("evidence.files"),
        "file",
        hint=words("evidence.files_hint"),
        required=False,
        max_files=10,
    )
    options = Field(
        "option",
        words("choice.options"),
        "paragraph",
        hint=words("choice.options_hint"),
        required=False,
    )
    fields = (
        _question(words),
        context,
        _tier(words, Tier.CRITICAL, Tier.NORMAL),
        label,
        files,
        options,
        *poll_fields(words, optional=True),
    )
    return Form(action, words("form.ask_title"), words("form.ask_submit"), fields)


def reword_form(decision: Decision, words: Words) -> Form:
    action = Action.of("vote.reword", decision.seq)
    return Form(action, words("vote.reword"), words("form.ask_submit"), (_question(words),))


def appeal_form(decision: Decision, words: Words) -> Form:
    change = Field(
        "change", words("form.change"), "paragraph", hint=excerpt(decision.question, 100)
    )
    tier = (_tier(words, Tier.CRITICAL),) if decision.criticality is Tier.NORMAL else ()
    title = words("form.appeal_title", number=decision.number)
    action = Action.of("vote.appeal", decision.seq)
    return Form(action, title, words("form.ask_submit"), (change, *tier))


def why_form(decision: Decision, words: Words) -> Form:
    hint = excerpt(decision.question, 100)
    question = Field(
        "question", words("why.question"), "paragraph", hint=hint, max_length=QUESTION_LIMIT
    )
    choices = (Choice(ALL_UNITS, words("why.all")), *(Choice(unit.slug, unit) for unit in Unit))
    unit = Field("unit", words("why.unit"), "choice", ALL_UNITS, choices=choices)
    action = Action.of("vote.why", decision.seq)
    return Form(action, words("advice.ask_why"), words("method.send"), (question, unit))


def _question(words: Words) -> Field:
    return Field(
        "question",
        words("form.question"),
        "paragraph",
        hint=words("form.question_hint"),
        placeholder=words("form.question_example"),
        max_length=QUESTION_LIMIT,
    )


def _tier(words: Words, *tiers: Tier) -> Field:
    codes = {Tier.CRITICAL: "council.tier_critical", Tier.NORMAL: "council.tier_normal"}
    choices = (
        Choice(AUTOMATIC, words("form.tier_automatic")),
        *(Choice(tier, words(codes[tier])) for tier in tiers),
    )
    return Field("tier", words("form.tier"), "choice", AUTOMATIC, choices=choices)
