import pytest

from core.ledger import plans
from core.locales import Refusal
from core.method.plan_draft import Base
from core.method.sign_off import ApprovalRules
from core.service.errors import Conflict, Forbidden
from tests.core.service.conftest import by
from tests.core.service.test_plans import submit


async def test_the_writers_of_a_plan_from_the_first_release_are_known(magi):
    await submit(magi)
    base = Base(seq=1, revision=1)
    posted = (await submit(magi, "bob", base=base, constraints="hard: No downtime")).posted
    async with magi.ledger.write() as tx:
        await plans.save(tx, posted.but(writers=(), objections_from=None))
    with pytest.raises(Forbidden):
        await magi.sign_offs.approve(by("alice"), 1, 2)
    assert (await magi.sign_offs.object(by("alice"), 1, 2, "Not what I meant.")).objections


async def test_even_an_admins_token_decides_nothing(magi):
    await submit(magi)
    await magi.sign_offs.object(by("ada"), 1, 1, "Too slow.")
    token = by("ada", via="ci")
    for act in (
        magi.sign_offs.approve(token, 1, 1),
        magi.sign_offs.lift(token, 1, 1),
        magi.sign_offs.overrule(token, 1, 1, 0, "It is fine."),
        magi.rules.change(token, ApprovalRules()),
    ):
        with pytest.raises(Forbidden):
            await act


async def test_an_admin_never_overrules_an_objection_unseen(magi):
    await submit(magi)
    await magi.sign_offs.object(by("bob"), 1, 1, "A typo.")
    await magi.sign_offs.object(by("bob"), 1, 1, "It loses data.")
    with pytest.raises(Conflict):
        await magi.sign_offs.overrule(by("ada"), 1, 1, 0, "Only a typo.")


async def test_rules_that_nobody_could_meet_are_refused(magi):
    with pytest.raises(Refusal, match="name_more"):
        await magi.rules.change(by("ada"), ApprovalRules(approvals=2, approvers=("bob", "bob")))
