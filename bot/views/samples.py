"""One card and form of each main kind, drawn by the real views, for a platform to validate."""

from bot.chat.cards import Action, Card
from bot.chat.commands import Catalogue
from bot.chat.forms import Form
from bot.views.help import help_card
from bot.views.plans.card import plan_card
from bot.views.plans.forms import file_form, plan_form
from bot.views.votes.card import decision_card
from bot.views.votes.forms import ask_form
from bot.views.votes.opinions import opinion_reply
from bot.views.words import Words
from core.council.decision import Decision
from core.council.evidence import Evidence
from core.council.opinion import Opinion
from core.council.units import Stance, Unit
from core.council.vote_input import ClerkResult
from core.locales import Language, phrase
from core.method.checking import check_text
from core.method.plan_draft import PlanDraft
from core.method.review import PostedPlan, Revision
from core.method.writing import template
from core.records import TERMINAL, now


def sample_forms(language: Language) -> list[Form]:
    words, action = Words(language), Action("sample")
    blank = PlanDraft(**TERMINAL.model_dump(), key="sample", author="sample", language=language)
    return [ask_form(words, action), plan_form(action, blank, words), file_form(action, words)]


def sample_cards(catalogue: Catalogue, language: Language) -> list[Card]:
    plan = check_text(template(language)).plan
    assert plan, "the template is a valid plan"
    text, scope = plan.goal.statement, TERMINAL.model_dump()
    pending = decided = Decision(
        **scope, seq=1, language=language, question=text, clerk_result=ClerkResult()
    )
    for unit, stance in zip(Unit, (Stance.APPROVE, Stance.REJECT, Stance.APPROVE), strict=True):
        opinion = Opinion(unit=unit, stance=stance, reason=text, risks=(text,), model="sample")
        decided = decided.with_opinion(opinion, now())
    decided = decided.but(advice=f"**{text}**\n\n- `{text}`", evidence=(Evidence(name=text),))
    failed = pending.abandoned(phrase("note.gave_up"), now())
    posted = PostedPlan(**scope, seq=1, author="sample", language=language, goal=text)
    revision = Revision(plan_key=posted.key, number=1, writer=posted.author, plan=plan)
    return [
        *map(decision_card, (pending, decided, decided.but(terminal=True), failed)),
        opinion_reply(decided, decided.opinions[0]).card,
        plan_card(posted, revision, decided),
        help_card(catalogue, Words(language)),
    ]
