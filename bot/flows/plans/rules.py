"""`/method rules`: how many approvals a channel's plans need, and whose."""

from bot.chat.commands import Command
from bot.chat.events import Invoked, Submitted
from bot.chat.forms import ids_in
from bot.flows.forms import form_errors
from bot.flows.request import Request
from bot.flows.routes import Routes
from bot.views.plans.forms import rules_form
from bot.views.plans.sign_off import rules_card
from core.method.sign_off import ApprovalRules

routes = Routes()


@routes.command(Command("method", "rules", "command.method_rules"))
async def show_rules(request: Request, _: Invoked) -> None:
    rules = await request.magi.rules.of_channel(request.caller)
    if await request.magi.rules.may_change(request.caller):
        await request.interaction.open(rules_form(rules, request.words))
    else:
        await request.interaction.tell(rules_card(rules, request.words))


@routes.submit("plan.rules")
async def change_rules(request: Request, submitted: Submitted) -> None:
    values = submitted.values
    rules = ApprovalRules(
        approvals=int(values["approvals"]),
        critical_approvals=int(values["critical"]),
        approvers=ids_in(values["approvers"]),
    )
    async with form_errors(request, rules_form(rules, request.words), submitted, "approvers"):
        rules = await request.magi.rules.change(request.caller, rules)
        await request.interaction.tell(rules_card(rules, request.words))
