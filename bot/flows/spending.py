"""Limits on how much of the model people may use."""

from bot.flows.services import Services
from bot.flows.turn import Turn
from core.ledger import counters
from core.ledger.database import Transaction
from core.locales import Refusal, phrase
from core.records import now

_HOUR = 3600
_DAY = 24 * _HOUR
_TOKENS = "tokens"


async def charge_request(turn: Turn, tx: Transaction) -> None:
    """Count one request. A Refusal rolls the transaction back, so a refused one costs nothing."""
    settings = turn.app.settings
    workspace = f"requests/{turn.scope.platform}/{turn.scope.workspace}"
    hour, minutes_left = _period(_HOUR)
    for code, name, limit in (
        ("bot.person_limit", f"{workspace}/{turn.actor}", settings.person_hourly_limit),
        ("bot.workspace_limit", workspace, settings.workspace_hourly_limit),
    ):
        if limit and await counters.add(tx, name, 1, hour) > limit:
            raise Refusal(phrase(code, limit=limit, minutes=minutes_left))
    day, minutes_left = _period(_DAY)
    budget = settings.daily_token_budget
    if budget and await counters.add(tx, _TOKENS, 0, day) >= budget:
        hours, minutes = divmod(minutes_left, 60)
        raise Refusal(phrase("bot.token_budget", hours=hours, minutes=minutes))


async def charge_tokens(app: Services, tx: Transaction, tokens: int) -> None:
    if app.settings.daily_token_budget:
        await counters.add(tx, _TOKENS, tokens, _period(_DAY)[0])


def _period(seconds: int) -> tuple[int, int]:
    """When the current period began, and how many minutes of it are left."""
    moment = int(now().timestamp())
    return moment - moment % seconds, (seconds - moment % seconds + 59) // 60
