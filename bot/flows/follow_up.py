"""The buttons on a vote's card."""

from dataclasses import replace

from bot.chat.cards import Button
from bot.chat.events import Submitted
from bot.flows.courier import adopt_clicked, public_answer
from bot.flows.forms import filled_in, keeping
from bot.flows.routes import Routes
from bot.flows.turn import Turn
from bot.flows.vote import start_vote
from bot.flows.vote_jobs import ADOPTED, RESULT, redraw
from bot.views.votes.card import decision_card
from bot.views.votes.forms import appeal_form, record_form, reword_form
from bot.views.votes.opinions import details, full_texts
from core.council import new_decisions
from core.council.decision import Decision, State, TeamNote
from core.council.units import Tier
from core.ledger import decisions
from core.ledger.database import Duplicate, Transaction
from core.locales import Refusal, phrase
from core.records import number_of

routes = Routes()


async def find_decision(turn: Turn, seq: int, *states: State) -> Decision:
    """A decision of this channel. With `states`, only a question's, in one of those."""
    async with turn.app.ledger.read() as tx:
        decision = await decisions.numbered(tx, turn.scope, seq)
    if decision is None:
        raise Refusal(phrase("vote.not_found", number=number_of(seq)))
    turn.language = decision.language
    if states and (decision.state not in states or decision.plan):
        raise _not_now(decision)
    return decision


@routes.click("vote.details")
async def show_details(turn: Turn, seq: int) -> None:
    decision = await find_decision(turn, seq)
    if decision.asker != turn.actor:
        await turn.require_member()
    await tell_details(turn, decision)


async def tell_details(turn: Turn, decision: Decision, buttons: tuple[Button, ...] = ()) -> None:
    first, *rest = details(decision)
    for card in (replace(first, buttons=buttons), *rest):
        await turn.interaction.tell(card)
    if file := full_texts(decision):
        notice = turn.words.notice(phrase("vote.full_texts", number=decision.number))
        await turn.interaction.tell(notice, file)


@routes.click("vote.refresh")
async def refresh(turn: Turn, seq: int) -> None:
    """Redraws the clicked message, which after a crash may be a copy that no job knows of."""
    decision = await find_decision(turn, seq, *State)
    await turn.interaction.replace(decision_card(decision))
    async with turn.app.ledger.write() as tx:
        await redraw(turn.app, tx, decision)


@routes.click("vote.retry")
async def retry(turn: Turn, seq: int) -> None:
    earlier = await find_decision(turn, seq, State.DECIDED, State.FAILED)
    if not earlier.failed_units:
        raise _not_now(earlier)
    await _follow(turn, earlier, new_decisions.retry(earlier, turn.actor), once="retry")


@routes.click("vote.anyway")
async def vote_anyway(turn: Turn, seq: int) -> None:
    earlier = await find_decision(turn, seq, State.UNVOTABLE)
    await _follow(turn, earlier, new_decisions.insist(earlier, turn.actor), once="anyway")


@routes.click("vote.option")
async def vote_on_option(turn: Turn, seq: int, index: int) -> None:
    earlier = await find_decision(turn, seq, State.UNVOTABLE)
    if earlier.clerk_result is None or index >= len(earlier.clerk_result.suggestions):
        raise _not_now(earlier)
    question = earlier.clerk_result.suggestions[index]
    motion = new_decisions.reword(earlier, question, turn.actor, turn.app.council.keywords)
    await _follow(turn, earlier, motion, once=f"option-{index}")


@routes.click("vote.reword")
async def open_rewording(turn: Turn, seq: int) -> None:
    earlier = await find_decision(turn, seq, State.UNVOTABLE)
    form = reword_form(earlier, turn.words)
    await turn.interaction.open(form.filled({"question": earlier.question}))


@routes.submit("vote.reword")
async def reword(turn: Turn, submitted: Submitted, seq: int) -> None:
    earlier = await find_decision(turn, seq, State.UNVOTABLE)
    async with keeping(turn, reword_form(earlier, turn.words), submitted, "question"):
        question = filled_in(submitted, "question")
        motion = new_decisions.reword(earlier, question, turn.actor, turn.app.council.keywords)
        await _follow(turn, earlier, motion)


@routes.click("vote.appeal")
async def open_appeal(turn: Turn, seq: int) -> None:
    earlier = await find_decision(turn, seq, State.DECIDED)
    await turn.interaction.open(appeal_form(earlier, turn.words))


@routes.submit("vote.appeal")
async def appeal(turn: Turn, submitted: Submitted, seq: int) -> None:
    earlier = await find_decision(turn, seq, State.DECIDED)
    async with keeping(turn, appeal_form(earlier, turn.words), submitted, "change"):
        change, keywords = filled_in(submitted, "change"), turn.app.council.keywords
        critical = submitted.values.get("tier") == Tier.CRITICAL
        motion = new_decisions.appeal(earlier, change, turn.actor, keywords, critical=critical)
        await _follow(turn, earlier, motion)


@routes.click("vote.record")
async def open_record(turn: Turn, seq: int) -> None:
    decision = await find_decision(turn, seq, State.DECIDED)
    await turn.require_member()
    await turn.interaction.open(record_form(decision, turn.words))


@routes.submit("vote.record")
async def record(turn: Turn, submitted: Submitted, seq: int) -> None:
    decision = await find_decision(turn, seq, State.DECIDED)
    await turn.require_member()
    async with keeping(turn, record_form(decision, turn.words), submitted, "why"):
        note = TeamNote(
            went_ahead=submitted.values["went_ahead"] == "yes",
            why=filled_in(submitted, "why"),
            outcome=submitted.values["outcome"].strip(),
            by=turn.actor,
        )
        async with turn.app.ledger.write() as tx:
            await decisions.change(tx, decision.key, lambda each: each.with_team_note(note))
            await _redraw_clicked(turn, tx, decision)
        await turn.tell(phrase("vote.recorded", number=decision.number))


async def _follow(turn: Turn, earlier: Decision, motion: Decision, once: str | None = None) -> None:
    """Start a vote that follows from another, and show the link on the earlier card too."""
    try:
        await start_vote(
            turn, motion, await public_answer(turn), once=once and f"{earlier.key}/{once}"
        )
    except Duplicate:
        if once:
            raise Refusal(phrase("vote.already_done")) from None
        raise
    async with turn.app.ledger.write() as tx:
        await _redraw_clicked(turn, tx, earlier)


async def _redraw_clicked(turn: Turn, tx: Transaction, decision: Decision) -> None:
    await adopt_clicked(turn, tx, decision.key, frozenset({RESULT, ADOPTED}))
    await redraw(turn.app, tx, decision)


def _not_now(decision: Decision) -> Refusal:
    return Refusal(phrase("vote.not_now", number=decision.number))
