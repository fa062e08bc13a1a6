import asyncio

from core.jobs.fairness import FairSlots


async def queue_up(slots, groups, served):
    async def take(group):
        async with slots.slot(group):
            served.append(group)

    tasks = [asyncio.create_task(take(group)) for group in groups]
    await asyncio.sleep(0)
    return tasks


async def test_waiting_groups_take_turns():
    slots, served = FairSlots(1), []
    async with slots.slot("a"):
        tasks = await queue_up(slots, "aaaabbc", served)
    await asyncio.wait(tasks)
    assert "".join(served) == "abcabaa"


async def test_no_slot_is_lost_to_a_task_cancelled_before_or_at_its_turn():
    slots, served = FairSlots(1), []
    async with slots.slot("a"):
        tasks = await queue_up(slots, "abc", served)
        tasks[0].cancel()
    tasks[1].cancel()
    await asyncio.wait(tasks)
    assert served == ["c"]
