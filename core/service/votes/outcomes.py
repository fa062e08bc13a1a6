"""Looking back on a recorded decision: one private question, and its recorder's answer.

The answer comes from a direct message, which lies outside the decision's channel and may lie
outside its workspace. So these use cases name the workspace, and serve only the recorder.
"""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from core.council.decision import Decision
from core.council.durations import duration_in
from core.council.team_notes import TurnedOut
from core.ledger import decisions, history, preferences
from core.ledger.database import Transaction
from core.locales import Refusal, phrase
from core.method.dates import is_ambiguous, tidy_date
from core.records import Scope, now, number_of
from core.service.caller import Caller
from core.service.context import Context, UseCases
from core.service.errors import NotFound
from core.service.events import DecisionChanged

LOOK_BACK = "look-back"
"""The job that asks. Whoever can send a direct message runs it."""

_NOON = time(12, tzinfo=UTC)
"""When it is the same day in nearly every time zone."""
_LATER = timedelta(weeks=1)
_MOST_YEARS = 5


class Outcomes(UseCases):
    @property
    def offered(self) -> bool:
        return self.context.settings.look_back

    async def answer(
        self, caller: Caller, workspace: str, seq: int, turned_out: TurnedOut
    ) -> Decision:
        async with self.context.write_once(caller) as tx:
            decision = await self._recorded_by(tx, caller, workspace, seq)
            decision = await _amend(tx, decision, turned_out=turned_out, look_back=None)
            await self.events.emit(tx, DecisionChanged(decision))
        return decision

    async def ask_later(self, caller: Caller, workspace: str, seq: int) -> Decision:
        async with self.context.write_once(caller) as tx:
            decision = await self._recorded_by(tx, caller, workspace, seq)
            decision = await _amend(tx, decision, look_back=now().date() + _LATER)
            await schedule_look_back(self.context, tx, decision)
        return decision

    async def switch(self, caller: Caller, workspace: str, seq: int, *, on: bool) -> Decision:
        """Turn the caller's questions on or off, for all of this decision's workspace."""
        async with self.context.write_once(caller) as tx:
            decision = await self._recorded_by(tx, caller, workspace, seq)
            await preferences.choose(tx, _recorders_own(decision), "look_back", on)
        return decision

    async def will_ask(self, decision: Decision) -> bool:
        """Whether the decision's recorder has a question coming, and has not turned those off."""
        if not (self.offered and decision.look_back):
            return False
        async with self.ledger.read() as tx:
            return (await preferences.of(tx, _recorders_own(decision))).look_back

    async def mark_asked(self, asked: Decision) -> None:
        async def mark(tx: Transaction) -> None:
            decision = await decisions.locked(tx, asked.key)
            if decision.look_back == asked.look_back:  # else a new day was chosen meanwhile
                await _amend(tx, decision, look_back=None)

        with suppress(decisions.Missing):
            await self.ledger.insist(mark)

    async def _recorded_by(
        self, tx: Transaction, caller: Caller, workspace: str, seq: int
    ) -> Decision:
        anywhere = history.Selection(caller.scope.but(workspace=workspace, channel=""))
        found = await history.numbered(tx, anywhere, seq)
        decision = found and await decisions.locked(tx, found.key)
        if not (decision and decision.team_notes and decision.team_notes[-1].by == caller.person):
            raise NotFound(phrase("outcome.not_yours", number=number_of(seq)))
        self.access.require_served(replace(caller, scope=decision.scope))
        caller.language = decision.language
        return decision


def day_in(text: str) -> date | None:
    """The day to look back, as it was picked or typed, or None for none. Raises Refusal."""
    if not (text := text.strip()):
        return None
    today, furthest = now().date(), timedelta(days=366 * _MOST_YEARS)
    if length := duration_in(text):
        day = today + min(length, 2 * furthest)
    elif is_ambiguous(text):
        raise Refusal(phrase("outcome.day_ambiguous", text=text, example=str(today + _LATER)))
    else:
        try:
            day = date.fromisoformat(tidy_date(text))
        except ValueError:
            unread = phrase("outcome.day_unread", text=text, example=str(today + _LATER))
            raise Refusal(unread) from None
    if not (now() - timedelta(hours=12)).date() <= day <= today + furthest:
        raise Refusal(phrase("outcome.day_out_of_range", day=str(day), years=_MOST_YEARS))
    return day


async def schedule_look_back(context: Context, tx: Transaction, decision: Decision) -> None:
    if day := decision.look_back:
        at = datetime.combine(day, _NOON)
        await context.schedule(tx, LOOK_BACK, decision.key, decision.scope, at)


async def _amend(tx: Transaction, locked: Decision, **changes: object) -> Decision:
    """The note stays the one that was recorded, with its time."""
    *earlier, last = locked.team_notes
    amended = locked.but(team_notes=(*earlier, last.but(**changes)))
    await decisions.save(tx, amended)
    return amended


def _recorders_own(decision: Decision) -> Scope:
    """A person's preferences are kept like those of a channel that has their name."""
    return decision.scope.but(channel=f"@{decision.team_notes[-1].by}")
