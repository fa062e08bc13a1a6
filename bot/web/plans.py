"""Writing a plan, reading a posted one, and signing it off."""

from collections.abc import Awaitable
from typing import Annotated

from fastapi import APIRouter, Query, Request

from bot.api.callers import Service
from bot.views.words import Words
from bot.web.plan_view import checked_view, differences, plan_line, plan_view
from bot.web.requests import Json, Number, SentFile, SignedIn, Wording, Written, done, large_body
from core.locales import Refusal
from core.method.plan_draft import Base
from core.method.writing import template
from core.service.public.base import Text

router = APIRouter(prefix="/panel")

_PAGE = 50


class Typed(Written):
    kept: tuple[Text, ...] = ()


@router.get("/template")
async def plan_template(_: SignedIn, words: Wording) -> Json:
    return {"text": template(words.language)}


@router.post("/upload/document")
async def document(magi: Service, caller: SignedIn, words: Wording, request: Request) -> Json:
    file = await large_body(request, SentFile)
    text, left_out = await magi.typed_plans.read(caller, file.name, file.data)
    return {"text": text, "unread": left_out and words.of(left_out)}


@router.post("/check")
async def check(magi: Service, caller: SignedIn, words: Wording, body: Typed) -> Json:
    """Half-typed text is expected here, so what cannot be read is a problem and not an error."""
    try:
        return checked_view(await magi.typed_plans.check(caller, body.text, body.kept), words)
    except Refusal as refusal:
        return {"problems": [{"message": words.of(refusal.reason)}], "setAside": []}


@router.post("/suggest")
async def suggest(magi: Service, caller: SignedIn, words: Wording, body: Typed) -> Json:
    suggested = await magi.suggestions.for_text(caller, body.text)
    remarks = [words.of(each) for each in suggested.remarks]
    return done(caller, text=suggested.text, count=len(suggested.suggestions), remarks=remarks)


@router.post("/plans")
async def post(magi: Service, caller: SignedIn, body: Typed) -> Json:
    return done(caller, seq=(await magi.typed_plans.post(caller, body.text, body.kept, None)).seq)


@router.post("/plans/{seq}/{revision}/revise")
async def revise(
    magi: Service, caller: SignedIn, seq: Number, revision: Number, body: Typed
) -> Json:
    await magi.typed_plans.post(caller, body.text, body.kept, Base(seq=seq, revision=revision))
    return done(caller, seq=seq)


@router.get("/plans")
async def listing(
    magi: Service,
    caller: SignedIn,
    words: Wording,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> Json:
    found = await magi.plans.of_channel(caller, offset, _PAGE + 1)
    plans = [plan_line(each, caller.person, words) for each in found[:_PAGE]]
    return {"plans": plans, "more": len(found) > _PAGE}


@router.get("/plans/{seq}")
async def plan(magi: Service, caller: SignedIn, words: Wording, seq: Number) -> Json:
    state = await magi.plans.find(caller, seq)
    current, sign_offs = (caller, seq, state.posted.revision), magi.sign_offs
    return plan_view(state, caller.person, words) | {
        "cannotApprove": await _refusal(sign_offs.require_approver(*current), words),
        "cannotObject": await _refusal(sign_offs.require_objector(*current), words),
    }


@router.get("/plans/{seq}/{revision}/changes")
async def changes(
    magi: Service, caller: SignedIn, words: Wording, seq: Number, revision: Number
) -> Json:
    state = await magi.plans.find(caller, seq)
    old, new = await magi.plans.revisions(state, revision - 1, revision)
    return differences(old, new, words)


@router.post("/plans/{seq}/{revision}/approve")
async def approve(
    magi: Service, caller: SignedIn, seq: Number, revision: Number, body: Written
) -> Json:
    await magi.sign_offs.approve(caller, seq, revision, body.text)
    return done(caller)


@router.post("/plans/{seq}/{revision}/object")
async def object_(
    magi: Service, caller: SignedIn, seq: Number, revision: Number, body: Written
) -> Json:
    await magi.sign_offs.object(caller, seq, revision, body.text)
    return done(caller)


@router.post("/plans/{seq}/{revision}/lift")
async def lift(magi: Service, caller: SignedIn, seq: Number, revision: Number) -> Json:
    await magi.sign_offs.lift(caller, seq, revision)
    return done(caller)


@router.post("/plans/{seq}/{revision}/review")
async def review(magi: Service, caller: SignedIn, seq: Number, revision: Number) -> Json:
    await magi.reviews.again(caller, seq, revision)
    return done(caller)


async def _refusal(check: Awaitable[None], words: Words) -> str | None:
    try:
        await check
    except Refusal as refusal:
        return words.of(refusal.reason)
    return None
