"""What the tools return: the API's records, with what the agent should do next."""

from bot.client.interface import Json, Refused, is_finished, is_signed_off
from core.service.public.base import Answer
from core.service.public.council import PersonaList
from core.service.public.plans import PlanStatus
from core.service.public.votes import HistoryLine, PublicDecision


class VoteAnswer(PublicDecision):
    next: str
    warnings: tuple[str, ...] = ()


class PlanAnswer(PlanStatus):
    next: str


class HistoryAnswer(Answer):
    summary: tuple[HistoryLine, ...] = ()
    has_older: bool = False
    decision: PublicDecision | None = None
    """The one that `key` names."""


class PersonaAnswer(PersonaList):
    note: str = ""


def vote_answer(decision: Json, warnings: list[str]) -> VoteAnswer:
    if decision["state"] == "open" and (poll := decision["poll"]) and not poll["closedAt"]:
        step = f"The team is voting. The verdict is hidden until {poll['closesAt']}."
    elif not is_finished(decision):
        step = "The vote is still running. Call magi_wait with its key."
    elif decision["state"] == "unvotable":
        step = "The clerk stopped the vote: see `ruling`. Reword it, give options, or set force."
    elif decision["state"] == "failed":
        step = "All three units failed, so there is no verdict. Tell the user."
    else:
        step = "The vote has ended. Tell the user its verdict and reasons."
    return VoteAnswer.model_validate(decision | {"next": step, "warnings": warnings})


def plan_answer(status: Json, *, has_channel: bool) -> PlanAnswer:
    if is_signed_off(status):
        step = "The plan is signed off. Carry out its `text`, and heed the approvers' notes."
    elif status["state"] == "withdrawn":
        step = "The plan was withdrawn. Do not start the work. Ask the user how to go on."
    elif not status["waiting"]:
        step = "Do not start the work. Meet the objections, then call plan_submit with this key."
    elif has_channel:
        step = "People have yet to answer. Do not start the work. Call plan_wait with this key."
    else:
        step = "No channel can sign this off. Show the user the plan and the review, and ask them."
    council = status["council"] and status["council"] | {"context": ""}  # the plan once more
    return PlanAnswer.model_validate(status | {"next": step, "council": council})


def refusal_text(refused: Refused) -> str:
    lines = [str(refused)]
    for each in refused.answer.get("problems", ()):
        place = ", ".join(filter(None, [each["path"], each["line"] and f"line {each['line']}"]))
        lines.append(f"- {place or 'plan'}: {each['message']} [{each['rule']}]")
    if any(each["line"] or not each["path"] for each in refused.answer.get("problems", ())):
        lines.append(f"\nAs text, a plan has this form:\n\n{refused.answer['template']}")
    return "\n".join(lines)
