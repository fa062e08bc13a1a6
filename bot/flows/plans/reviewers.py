"""What an author does with a posted plan: picking its reviewers, and withdrawing it."""

from bot.chat.cards import Action, Card
from bot.chat.events import Submitted
from bot.chat.forms import ids_in
from bot.chat.text import line
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.forms import reviewers_form, withdrawal_form
from bot.views.plans.sign_off import reviewer_lines

routes = Routes()


@routes.click("plan.reviewers")
async def open_reviewers(request: Request, seq: int) -> None:
    posted = await request.magi.plans.find_own(request.caller, seq)
    action = Action.of("plan.reviewers", seq)
    await request.interaction.open(reviewers_form(action, posted.reviewers, request.words))


@routes.submit("plan.reviewers")
async def pick_reviewers(request: Request, submitted: Submitted, seq: int) -> None:
    people = ids_in(submitted.values["reviewers"])
    posted = await request.magi.plans.pick_reviewers(request.caller, seq, people)
    words = request.words
    saved = line(words("review.reviewers_saved", plan=posted.number))
    await request.interaction.tell(Card(saved, reviewer_lines(posted, words)))


@routes.click("plan.withdraw")
async def open_withdrawal(request: Request, seq: int) -> None:
    await request.magi.plans.find_own(request.caller, seq)
    await request.interaction.open(withdrawal_form(Action.of("plan.withdraw", seq), request.words))


@routes.submit("plan.withdraw")
async def withdraw(request: Request, submitted: Submitted, seq: int) -> None:
    posted = await request.magi.plans.withdraw(request.caller, seq, submitted.values["reason"])
    await request.tell("review.you_withdrew", plan=posted.number)
