"""The steps of docs/getting-started.md, which promises that they work with the stub."""

from core.method.writing import template


async def test_from_a_first_vote_to_a_signed_off_plan(team):
    await team.restart(MAGI_MODEL="stub")
    context = "Two tests are flaky, and nobody is on call this weekend."
    vote = await team.alice.magi("Should we ship on Friday?", context=context)
    assert "Critical" in vote.text and "stub" in vote.text and len(vote.thread) == 3

    await team.alice.command("method", file=("plan.md", template().encode()))
    assert "passes every check" in team.alice.told.text
    plan = await team.alice.card_after(team.alice.click(team.alice.told, "Post"))
    await team.bob.click(plan, "Approve")
    assert "Signed off" in plan.headline

    task = "○ import: Import the pages"
    await team.alice.fill(plan, task, status="completed", evidence="412 pages in each")
    assert "Ready next  redirect" in plan.text
