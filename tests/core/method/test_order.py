from core.method.order import circles, in_dependency_order
from tests.core.method.samples import PLAN


def ordered(**dependencies):
    tasks = [PLAN.tasks[0].but(id=name, depends_on=after) for name, after in dependencies.items()]
    return [task.id for task in in_dependency_order(tasks)]


def test_a_task_follows_those_it_waits_for():
    assert ordered(a=["c"], b=[], c=["d"], d=[]) == ["d", "c", "a", "b"]


def test_an_order_that_works_is_left_alone():
    assert ordered(a=[], b=["a"], c=[], d=["c", "a"]) == ["a", "b", "c", "d"]


def test_a_chain_may_be_longer_than_the_stack():
    chain = {str(number): [str(number + 1)] for number in range(3000)}
    assert ordered(**chain) == list(reversed(chain))


def test_each_circle_is_found_without_the_tasks_that_lead_to_it():
    waits = {"lead": ["a"], "a": ["b"], "b": ["a"], "c": ["a", "d"], "d": ["e"], "e": ["c", "e"]}
    assert circles(waits) == [["a", "b"], ["c", "d", "e"]]
