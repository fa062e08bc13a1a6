"""Asking, and following a verdict up."""

from fastapi import APIRouter, Request
from pydantic import Field

from bot.api.callers import Service
from bot.web.decision_view import decision_view
from bot.web.polls import Terms, poll_view
from bot.web.requests import (
    Json,
    Number,
    Pick,
    SentFile,
    SignedIn,
    Wording,
    Written,
    done,
    large_body,
)
from core.council.new_decisions import Asked
from core.council.team_notes import TurnedOut
from core.council.units import Tier, Unit
from core.records import TERMINAL
from core.service.public.base import Request as Body
from core.service.public.base import Text
from core.service.upload import Upload
from core.service.votes.material import Material
from core.service.votes.outcomes import day_in

router = APIRouter(prefix="/panel")


class Ask(Body):
    question: Text
    context: Text = ""
    tier: Tier | None = None
    options: tuple[Text, ...] = ()
    poll: Terms | None = None
    files: tuple[SentFile, ...] = Field((), max_length=100)


class Appeal(Written):
    critical: bool = False


class Why(Written):
    unit: Unit | None = None


class TeamDecision(Written):
    went_ahead: bool
    outcome: Text = ""
    option: int | None = None
    turned_out: TurnedOut | None = None
    look_back: Text = ""


@router.post("/upload/question")
async def ask(magi: Service, caller: SignedIn, request: Request) -> Json:
    body = await large_body(request, Ask)
    poll = body.poll.read() if body.poll else None
    asked = Asked(body.question, body.context, tier=body.tier, options=body.options, poll=poll)
    material = Material([Upload.of(each.name, each.data) for each in body.files])
    return done(caller, seq=(await magi.votes.ask(caller, asked, material)).seq)


@router.get("/decisions/{seq}")
async def decision(magi: Service, caller: SignedIn, words: Wording, seq: Number) -> Json:
    found = await magi.votes.find(caller, seq)
    return decision_view(found, words) | {
        "poll": await poll_view(magi, caller, found, words),
        "looksBack": magi.outcomes.offered and caller.scope != TERMINAL,
    }


@router.post("/decisions/{seq}/retry")
async def retry(magi: Service, caller: SignedIn, seq: Number) -> Json:
    return done(caller, seq=(await magi.votes.retry(caller, seq)).seq)


@router.post("/decisions/{seq}/insist")
async def insist(magi: Service, caller: SignedIn, seq: Number) -> Json:
    return done(caller, seq=(await magi.votes.insist(caller, seq)).seq)


@router.post("/decisions/{seq}/choose")
async def choose(magi: Service, caller: SignedIn, seq: Number) -> Json:
    return done(caller, seq=(await magi.votes.choose(caller, seq)).seq)


@router.post("/decisions/{seq}/suggestion")
async def take_suggestion(magi: Service, caller: SignedIn, seq: Number, body: Pick) -> Json:
    return done(caller, seq=(await magi.votes.take_suggestion(caller, seq, body.index)).seq)


@router.post("/decisions/{seq}/reword")
async def reword(magi: Service, caller: SignedIn, seq: Number, body: Written) -> Json:
    return done(caller, seq=(await magi.votes.reword(caller, seq, body.text)).seq)


@router.post("/decisions/{seq}/appeal")
async def appeal(magi: Service, caller: SignedIn, seq: Number, body: Appeal) -> Json:
    appealed = await magi.votes.appeal(caller, seq, body.text, critical=body.critical)
    return done(caller, seq=appealed.seq)


@router.post("/decisions/{seq}/why")
async def why(magi: Service, caller: SignedIn, seq: Number, body: Why) -> Json:
    await magi.why.ask(caller, seq, body.text, body.unit)
    return done(caller)


@router.post("/decisions/{seq}/record")
async def record(magi: Service, caller: SignedIn, seq: Number, body: TeamDecision) -> Json:
    await magi.votes.record(
        caller,
        seq,
        body.went_ahead,
        body.text,
        body.outcome,
        option=body.option,
        turned_out=body.turned_out,
        look_back=day_in(body.look_back),
    )
    return done(caller)
