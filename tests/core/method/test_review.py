import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.method.owners import owners_among
from core.method.plan import Plan, Status
from core.method.progress import Progress
from core.method.review import PostedPlan, Revision
from core.method.sign_off import Act, ApprovalRules, SignOff
from core.records import TERMINAL
from tests.scenarios.plans import JSON

PLAN = Plan.model_validate(JSON)
POSTED = PostedPlan(
    **TERMINAL.model_dump(), seq=1, author="alice", writers=("alice",), language="en", goal="g"
)


def said(person, approves, revision=1):
    return SignOff(revision=revision, person=person, approves=approves)


def revised(posted):
    revision = Revision(plan_key="k", number=posted.revision + 1, writer="alice", plan=PLAN)
    return posted.revised(PLAN, revision)


def test_an_objection_that_the_first_release_ended_stays_ended_and_a_standing_one_stays():
    old = POSTED.but(revision=2, sign_offs=(said("bob", False), said("cat", True, 2)))
    assert old.state == "approved" and revised(old).state == "awaiting"
    objected = old.but(sign_offs=(*old.sign_offs, said("dan", False, 2)))
    assert [each.person for each in revised(revised(objected)).objections] == ["dan"]


def test_finished_tasks_are_no_way_round_the_sign_off():
    posted = POSTED
    for task in PLAN.tasks:
        posted = posted.advanced(PLAN, task.id, Progress(status=Status.SKIPPED, by="alice"))
    assert posted.state == "awaiting" and posted.signed(said("bob", True)).state == "done"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.integers(1, 3),
    st.lists(st.tuples(st.sampled_from("bcd"), st.sampled_from(["yes", "no", "lift", "revise"]))),
)
def test_a_plan_is_signed_off_by_enough_current_approvals_and_no_objection(needed, moves):
    posted = POSTED.but(rules=ApprovalRules(approvals=needed, approvers=tuple("bcx")))
    approving, objecting = set(), set()
    for person, move in moves:
        if move == "revise":
            posted, approving = revised(posted), set()
        elif move != "lift":
            posted = posted.signed(said(person, move == "yes", posted.revision))
            (approving if move == "yes" else objecting).add(person)
            (objecting if move == "yes" else approving).discard(person)
        elif person in objecting:
            posted = posted.lifted(posted.last_words[person], Act(by=person))
            objecting.remove(person)
        assert {each.person for each in posted.objections} == objecting
        assert posted.signed_off == (len(approving - {"d"}) >= needed and not objecting)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("@Ana Lima", ["U1"]),
        ("<@U2|bo>", ["U2"]),
        ("ana lima and 小林", ["U1", "U4"]),
        ("Ana", []),
        ("Bo", []),
        ("<@U9>", []),
        ("@channel", []),
    ],
)
def test_a_typed_owner_is_never_guessed(typed, meant):
    assert owners_among(typed, {"U1": "Ana Lima", "U2": "Bo", "U3": "bo", "U4": "小林"}) == meant
