"""How many approvals a channel's plans need, and whose."""

from core.council.units import Tier
from core.ledger import plans, preferences
from core.locales import Refusal, phrase
from core.method.sign_off import ApprovalRules
from core.service.caller import Caller, Role
from core.service.context import UseCases
from core.service.errors import Forbidden
from core.service.plans.posted import locked_plan, picked, save_plan


class Rules(UseCases):
    async def of_channel(self, caller: Caller) -> ApprovalRules:
        await self.access.require_member(caller)
        async with self.ledger.read() as tx:
            return (await preferences.of(tx, caller.scope)).approval_rules

    async def may_change(self, caller: Caller) -> bool:
        return not caller.is_token and await self.access.role(caller) is Role.ADMIN

    async def change(self, caller: Caller, rules: ApprovalRules) -> ApprovalRules:
        """Plans under review follow at once. A sign-off stays, as it may have been acted on."""
        if not await self.may_change(caller):
            raise Forbidden(phrase("bot.admins_only"))
        most = max(rules.approvals, rules.critical_approvals)
        rules = rules.but(approvers=picked(rules.approvers), critical_approvals=most)
        if 0 < len(rules.approvers) < most:
            raise Refusal(phrase("review.name_more", needed=most))
        language = caller.language
        async with self.context.write_once(caller) as tx:
            await preferences.choose(tx, caller.scope, "approval_rules", rules.model_dump_json())
            for each in await plans.under_review(tx, caller.scope):
                posted, revision, review = await locked_plan(tx, caller, each.seq)
                if posted.under_review and posted.rules != rules:
                    # The first release did not note the tier on the plan itself.
                    critical = posted.critical or not revision.plan.reversible
                    critical |= review is not None and review.criticality is Tier.CRITICAL
                    ruled = posted.but(rules=rules, critical=critical)
                    await save_plan(self.context, tx, caller, posted, ruled)
        caller.language = language
        return rules
