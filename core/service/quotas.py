"""Limits on how much of the model people may use."""

from dataclasses import dataclass
from functools import partial

from core.ledger import counters
from core.ledger.database import Transaction
from core.locales import phrase
from core.metrics import Metrics
from core.records import TERMINAL, Scope, now
from core.service.caller import Caller, Operator
from core.service.errors import OverLimit
from core.service.settings import SpendingSettings

_HOUR = 3600
_DAY = 24 * _HOUR


@dataclass(frozen=True)
class _Allowance:
    name: str
    counter: str
    period: int
    limit: int
    per_request: int
    """0 for tokens, which are known only when the request ends."""
    refusal: OverLimit


@dataclass(frozen=True)
class Quotas:
    settings: SpendingSettings
    metrics: Metrics

    async def check(self, tx: Transaction, caller: Caller) -> None:
        """Refuse a request before anything of it shows in public. `charge` has the last word."""
        for each in self._allowances(caller):
            if await counters.value_of(tx, each.counter, each.period) >= each.limit:
                raise self._refusal(each)

    async def charge(self, tx: Transaction, caller: Caller) -> None:
        """Count one request. A refused one costs nothing, even if the transaction goes on."""
        charged = []
        for each in self._allowances(caller):
            if each.per_request:
                used = await counters.add(tx, each.counter, 1, each.period) - 1
                charged.append(each)
            else:
                used = await counters.value_of(tx, each.counter, each.period)
            if used >= each.limit:
                for undone in charged:
                    await counters.add(tx, undone.counter, -1, undone.period)
                raise self._refusal(each)

    async def charge_tokens(
        self, tx: Transaction, scope: Scope, tokens: int, via: str = ""
    ) -> None:
        """The operator's own use is not counted, but that of a token in their scope is."""
        tx.after_commit.append(partial(self.metrics.tokens.inc, tokens))
        if via or scope != TERMINAL:
            for counter, _ in self._budgets(scope).values():
                await counters.add(tx, counter, tokens, _period(_DAY)[0])

    def hourly_limit(self, caller: Caller) -> int:
        own = self.settings.token_hourly_limit if caller.is_token else None
        return self.settings.person_hourly_limit if own is None else own

    def _allowances(self, caller: Caller) -> list[_Allowance]:
        """Those in force. The day's comes first, so that a refusal names the longest wait."""
        (day, rest), (hour, minutes), limits = _period(_DAY), _period(_HOUR), self.settings
        workspace = f"requests/{caller.scope.platform}/{caller.scope.workspace}"

        def hourly(name: str, counter: str, limit: int, code: str) -> _Allowance:
            refusal = OverLimit(phrase(code, limit=limit, minutes=minutes), minutes)
            return _Allowance(name, counter, hour, limit, 1, refusal)

        def daily(name: str, counter: str, limit: int) -> _Allowance:
            code = "bot.token_budget" if name == "tokens" else "bot.workspace_budget"
            refusal = OverLimit(phrase(code, hours=rest // 60, minutes=rest % 60), rest)
            return _Allowance(name, counter, day, limit, 0, refusal)

        person, code = f"{workspace}/{caller.person}", "bot.person_limit"
        if caller.is_token:
            person, code = f"{workspace}/{caller.scope.channel}/{caller.via}", "token.limit"
        allowances = (
            *(daily(name, *budget) for name, budget in self._budgets(caller.scope).items()),
            hourly("person", person, self.hourly_limit(caller), code),
            hourly("workspace", workspace, limits.workspace_hourly_limit, "bot.workspace_limit"),
        )
        return [] if isinstance(caller, Operator) else [each for each in allowances if each.limit]

    def _budgets(self, scope: Scope) -> dict[str, tuple[str, int]]:
        """The counter and the limit of each token budget that is in force."""
        own = f"tokens/{scope.platform}/{scope.workspace}"
        budgets = {
            "tokens": ("tokens", self.settings.daily_token_budget),
            "workspace_tokens": (own, self.settings.workspace_daily_token_budget),
        }
        return {name: budget for name, budget in budgets.items() if budget[1]}

    def _refusal(self, allowance: _Allowance) -> OverLimit:
        self.metrics.limit_refusals.labels(allowance.name).inc()
        return allowance.refusal


def _period(seconds: int) -> tuple[int, int]:
    """When the current period began, and how many minutes of it are left."""
    moment = int(now().timestamp())
    return moment - moment % seconds, (seconds - moment % seconds + 59) // 60
