"""The routes. Their docstrings are the descriptions in `/openapi.json`."""

from collections.abc import AsyncIterable
from contextlib import suppress
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query
from fastapi.sse import EventSourceResponse, ServerSentEvent

from bot.api.callers import Reader, Service, Writer
from bot.api.errors import RESPONSES
from core.council.history import SEARCH_LIMIT, Filters
from core.council.statistics import Statistics
from core.council.team_notes import TurnedOut
from core.council.units import Verdict
from core.service.errors import Unauthenticated
from core.service.public.base import LONGEST_WAIT, Text
from core.service.public.council import ConfigAnswer, PersonaList, PersonaRequest, PersonaSaved
from core.service.public.frames import CURSOR_PATTERN, Cursor
from core.service.public.plans import PlanFailure, PlanRequest, PlanStatus
from core.service.public.votes import (
    Cleared,
    HistoryPage,
    PublicDecision,
    VoteAccepted,
    VoteRequest,
    WhyAccepted,
    WhyRequest,
)

router = APIRouter(
    prefix="/magi/api", responses=RESPONSES, generate_unique_id_function=lambda route: route.name
)

Key = Annotated[Text, Query(alias="id", min_length=1)]
Searched = Annotated[Text, Query(max_length=SEARCH_LIMIT)]
Wait = Annotated[
    float,
    Query(ge=0, allow_inf_nan=False, description=f"Seconds. It waits {LONGEST_WAIT} at most."),
]


@router.post("/vote", status_code=202)
async def vote(magi: Service, caller: Writer, request: VoteRequest) -> VoteAccepted:
    """Put a question to the council. The vote goes on whether or not anyone waits for it."""
    return await magi.program_votes.ask(caller, request)


@router.get("/result")
async def result(
    magi: Service,
    caller: Reader,
    key: Key,
    wait: Wait = 0,
    why: Annotated[int | None, Query(ge=0, description="Wait for this question's answers.")] = None,
) -> PublicDecision:
    """A decision, by its key or number. With `wait`, it answers as soon as the vote has ended."""
    return await magi.program_votes.result(caller, key, wait, why)


@router.post("/why", status_code=202)
async def ask_why(magi: Service, caller: Writer, request: WhyRequest) -> WhyAccepted:
    """Ask the units about their votes. `result` has the answers, in `whyQuestions`."""
    return await magi.program_votes.why(caller, request)


@router.get("/history")
async def history(
    magi: Service,
    caller: Reader,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    search: Searched = "",
    before: Annotated[int | None, Query(ge=1, lt=2**31)] = None,
    verdict: Verdict | None = None,
    label: Searched = "",
    asker: Searched = "",
    since: date | None = None,
    until: date | None = None,
    outcome: TurnedOut | None = None,
    plans_before: Annotated[int | None, Query(alias="plansBefore", ge=1, lt=2**31)] = None,
) -> HistoryPage:
    """The latest decisions and plans that pass all the filters, or those before a number.

    `search` takes words, and `asker` a person's id. `since` and `until` include their days, in UTC.
    """
    filters = Filters(
        words=search,
        verdict=verdict,
        label=label,
        asker=asker,
        since=since,
        until=until,
        outcome=outcome,
    )
    return await magi.program_votes.history(caller, limit, filters, before, plans_before)


@router.get("/stats")
async def stats(magi: Service, caller: Reader) -> Statistics:
    """The channel's track record: what was decided, what the team did, and how it turned out."""
    return await magi.history.statistics(caller)


@router.delete("/history")
async def clear_history(magi: Service, caller: Writer) -> Cleared:
    """Delete the channel's decisions. It takes an admin token. Numbering continues."""
    return await magi.program_votes.clear(caller)


@router.post(
    "/plan",
    status_code=201,
    responses={422: {"model": PlanFailure, "description": "The plan or the request is refused."}},
)
async def submit_plan(magi: Service, caller: Writer, request: PlanRequest) -> PlanStatus:
    """Post a plan for review and sign-off. The same plan, sent again, finds its first record."""
    return await magi.program_plans.submit(caller, request)


@router.get("/plan")
async def plan_status(magi: Service, caller: Reader, key: Key, wait: Wait = 0) -> PlanStatus:
    """A plan's status. With `wait`, it answers as soon as `waiting` is false."""
    return await magi.program_plans.status(caller, key, wait)


@router.get("/personas")
async def personas(magi: Service, caller: Reader) -> PersonaList:
    """The texts that are in force in the channel."""
    return await magi.program_council.personas(caller)


@router.post("/persona")
async def save_persona(magi: Service, caller: Writer, request: PersonaRequest) -> PersonaSaved:
    """Give a unit a new text in the channel. It takes an admin token."""
    return await magi.program_council.save_persona(caller, request)


@router.get("/config")
async def config(magi: Service, caller: Reader) -> ConfigAnswer:
    """The settings that concern a caller. It never shows a secret."""
    return ConfigAnswer(config=await magi.program_council.config(caller))


async def _cursor(
    magi: Service,
    caller: Reader,
    last: Annotated[str | None, Header(alias="Last-Event-ID", pattern=CURSOR_PATTERN)] = None,
) -> Cursor:
    """A dependency, so that a refusal comes before the stream begins."""
    start = await magi.program_votes.stream_start(caller)
    return Cursor.parse(last) if last else start


@router.get("/events", response_class=EventSourceResponse)
async def events(
    magi: Service,
    caller: Reader,
    cursor: Annotated[Cursor, Depends(_cursor)],
    partial: bool = False,
) -> AsyncIterable[ServerSentEvent]:
    """The channel's votes as they happen, after the latest few or after `Last-Event-ID`.

    With `partial`, also what the units are writing, where their provider can stream it.
    """
    votes = magi.program_votes
    stream = votes.stream_with_partials if partial else votes.stream
    with suppress(Unauthenticated):
        async for position, frame in stream(caller, cursor):
            yield ServerSentEvent(data=frame, id=str(position))
