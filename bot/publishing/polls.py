"""What a poll adds to the thread of its decision's card."""

from bot.chat.cards import File
from bot.publishing.location import ChatCaller, adopt_clicked
from bot.publishing.publisher import CardPublisher
from bot.views.votes.polls import all_votes, opening_card, sides_card
from core.council.decision import Decision
from core.ledger.database import Transaction
from core.service.events import PollUsed

_OPENED, _SIDES, _FILE = "poll-opened", "poll-sides", "poll-file"


def steps_taken(decision: Decision) -> tuple[str, ...]:
    """What another ledger has already posted of an imported poll."""
    return (_SIDES, _FILE) if decision.poll and not decision.poll.is_open else ()


async def on_use(tx: Transaction, event: PollUsed, *verdict_steps: str) -> None:
    if isinstance(event.caller, ChatCaller):
        done = () if event.decision.hidden else (_OPENED, *verdict_steps)
        await adopt_clicked(tx, event.caller, event.decision.key, *done)


async def post_poll(publisher: CardPublisher, decision: Decision, title: str) -> None:
    if (poll := decision.poll) is None or decision.hidden:
        return
    if poll.is_open:
        await publisher.reply(_OPENED, opening_card(decision, poll), title)
        return
    card, whole = sides_card(decision, poll)
    await publisher.reply(_SIDES, card, title)
    if not whole and _FILE not in publisher.location.done:
        names = await publisher.chat.names({vote.by for vote in poll.votes if vote.by})
        file = File(f"poll-{decision.seq}.txt", all_votes(decision, poll, names).encode())
        await publisher.attach(_FILE, file, title)
