"""The team's own vote on a decision."""

from contextlib import suppress

from fastapi import APIRouter

from bot.api.callers import Service
from bot.views.votes.polls import answer_word, poll_lines
from bot.views.words import Words
from bot.web.requests import Json, Number, Pick, SignedIn, Written, done
from bot.web.spans import lines
from core.council.decision import Decision
from core.council.polls import PollTerms, answers_to
from core.service.caller import Caller
from core.service.errors import Conflict
from core.service.magi import Magi
from core.service.public.base import Request as Body
from core.service.public.base import Text

router = APIRouter(prefix="/panel/decisions/{seq}/poll")


class Terms(Body):
    until: Text = ""
    anonymous: bool = False

    def read(self) -> PollTerms:
        return PollTerms.typed(self.until, anonymous=self.anonymous)


@router.post("")
async def open_poll(magi: Service, caller: SignedIn, seq: Number, body: Terms) -> Json:
    await magi.polls.open(caller, seq, body.read())
    return done(caller)


@router.post("/vote")
async def vote(magi: Service, caller: SignedIn, seq: Number, body: Pick) -> Json:
    await magi.polls.vote(caller, seq, body.index)
    return done(caller)


@router.post("/reason")
async def give_reason(magi: Service, caller: SignedIn, seq: Number, body: Written) -> Json:
    await magi.polls.give_reason(caller, seq, body.text)
    return done(caller)


@router.post("/close")
async def close(magi: Service, caller: SignedIn, seq: Number) -> Json:
    await magi.polls.close(caller, seq)
    return done(caller)


async def poll_view(magi: Magi, caller: Caller, decision: Decision, words: Words) -> Json | None:
    """While the poll is open, the only vote in it is the caller's own."""
    if (poll := decision.poll) is None:
        return None
    own = None
    with suppress(Conflict):  # there is none, or the poll has closed
        _, own = await magi.polls.own_vote(caller, decision.seq)
    answers = [
        {
            "word": answer_word(decision, answer, words),
            "own": own is not None and own.answer == answer,
            "votes": [each for each in poll.votes if each.answer == answer],
        }
        for answer in answers_to(decision.options)
    ]
    return {
        "open": poll.is_open,
        "openedBy": poll.opened_by,
        "lines": lines(poll_lines(decision, words)),
        "answers": answers,
        "ownReason": own and own.reason,
    }
