"""Asking, and following a verdict up."""

from fastapi import APIRouter, Request
from pydantic import Field

from bot.api.callers import Service
from bot.web.decision_view import decision_view
from bot.web.requests import File, Json, Number, Person, Wording, done, large_body
from core.council.new_decisions import Asked
from core.council.units import Tier, Unit
from core.service.material import Material, Upload
from core.service.public.base import Request as Body
from core.service.public.base import Text

router = APIRouter(prefix="/panel")


class Ask(Body):
    question: Text
    context: Text = ""
    tier: Tier | None = None
    options: tuple[Text, ...] = ()
    files: tuple[File, ...] = Field((), max_length=100)


class Said(Body):
    text: Text


class Appeal(Said):
    critical: bool = False


class Why(Said):
    unit: Unit | None = None


class TeamDecision(Said):
    went_ahead: bool
    outcome: Text = ""


@router.post("/upload/question")
async def ask(magi: Service, caller: Person, request: Request) -> Json:
    body = await large_body(request, Ask)
    asked = Asked(body.question, body.context, tier=body.tier, options=body.options)
    material = Material([Upload.of(each.name, each.data) for each in body.files])
    return done(caller, seq=(await magi.votes.ask(caller, asked, material)).seq)


@router.get("/decisions/{seq}")
async def decision(magi: Service, caller: Person, words: Wording, seq: Number) -> Json:
    return decision_view(await magi.votes.find(caller, seq), words)


@router.post("/decisions/{seq}/retry")
async def retry(magi: Service, caller: Person, seq: Number) -> Json:
    return done(caller, seq=(await magi.votes.retry(caller, seq)).seq)


@router.post("/decisions/{seq}/insist")
async def insist(magi: Service, caller: Person, seq: Number) -> Json:
    return done(caller, seq=(await magi.votes.insist(caller, seq)).seq)


@router.post("/decisions/{seq}/choose")
async def choose(magi: Service, caller: Person, seq: Number) -> Json:
    return done(caller, seq=(await magi.votes.choose(caller, seq)).seq)


@router.post("/decisions/{seq}/reword")
async def reword(magi: Service, caller: Person, seq: Number, body: Said) -> Json:
    return done(caller, seq=(await magi.votes.reword(caller, seq, body.text)).seq)


@router.post("/decisions/{seq}/appeal")
async def appeal(magi: Service, caller: Person, seq: Number, body: Appeal) -> Json:
    appealed = await magi.votes.appeal(caller, seq, body.text, critical=body.critical)
    return done(caller, seq=appealed.seq)


@router.post("/decisions/{seq}/why")
async def why(magi: Service, caller: Person, seq: Number, body: Why) -> Json:
    await magi.why.ask(caller, seq, body.text, body.unit)
    return done(caller)


@router.post("/decisions/{seq}/record")
async def record(magi: Service, caller: Person, seq: Number, body: TeamDecision) -> Json:
    await magi.votes.record(caller, seq, body.went_ahead, body.text, body.outcome)
    return done(caller)
