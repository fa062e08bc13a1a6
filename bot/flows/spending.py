"""Limits on how much of the model people may use."""

from dataclasses import dataclass
from functools import partial

from bot.flows.services import Services
from bot.flows.turn import Turn
from core.ledger import counters, decisions
from core.ledger.database import Duplicate, Transaction
from core.locales import Phrase, Refusal, phrase
from core.records import now

_HOUR = 3600
_DAY = 24 * _HOUR
_TOKENS = "tokens"


@dataclass(frozen=True)
class _Allowance:
    name: str
    counter: str
    period: int
    limit: int
    refusal: Phrase


async def check_allowance(turn: Turn) -> None:
    """Refuse a vote before anything of it shows in public. `charge_request` has the last word."""
    async with turn.app.ledger.read() as tx:
        for each in _allowances(turn):
            if await counters.value_of(tx, each.counter, each.period) >= each.limit:
                if await decisions.has_delivery(tx, turn.delivery):
                    raise Duplicate
                raise _refusal(turn, each)


async def charge_request(turn: Turn, tx: Transaction) -> None:
    """Count one request. A Refusal rolls the transaction back, so a refused one costs nothing."""
    for each in _allowances(turn):
        if each.counter == _TOKENS:  # they are known, and added, only when the request ends
            used = await counters.value_of(tx, each.counter, each.period)
        else:
            used = await counters.add(tx, each.counter, 1, each.period) - 1
        if used >= each.limit:
            raise _refusal(turn, each)


async def charge_tokens(app: Services, tx: Transaction, tokens: int) -> None:
    tx.after_commit.append(partial(app.metrics.tokens.inc, tokens))
    if app.settings.daily_token_budget:
        await counters.add(tx, _TOKENS, tokens, _period(_DAY)[0])


def _allowances(turn: Turn) -> list[_Allowance]:
    """Those in force. The day's comes first, so that a refusal names the longest wait."""
    settings = turn.app.settings
    (day, rest_of_day), (hour, minutes) = _period(_DAY), _period(_HOUR)
    workspace = f"requests/{turn.scope.platform}/{turn.scope.workspace}"

    def hourly(name: str, counter: str, limit: int, code: str) -> _Allowance:
        return _Allowance(name, counter, hour, limit, phrase(code, limit=limit, minutes=minutes))

    spent = phrase("bot.token_budget", hours=rest_of_day // 60, minutes=rest_of_day % 60)
    person = f"{workspace}/{turn.actor}"
    allowances = (
        _Allowance("tokens", _TOKENS, day, settings.daily_token_budget, spent),
        hourly("person", person, settings.person_hourly_limit, "bot.person_limit"),
        hourly("workspace", workspace, settings.workspace_hourly_limit, "bot.workspace_limit"),
    )
    return [each for each in allowances if each.limit]


def _refusal(turn: Turn, allowance: _Allowance) -> Refusal:
    turn.app.metrics.limit_refusals.labels(allowance.name).inc()
    return Refusal(allowance.refusal)


def _period(seconds: int) -> tuple[int, int]:
    """When the current period began, and how many minutes of it are left."""
    moment = int(now().timestamp())
    return moment - moment % seconds, (seconds - moment % seconds + 59) // 60
