import pytest

from core.abilities.desire_map import DesireMap
from core.abilities.settings import AbilitySettings

GO, STAY = {"name": "Go", "pull": 8}, {"name": "Stay", "pull": 4}
DESIRE = {
    "options": [GO, STAY],
    "want": "the job abroad",
    "deeper_want": "to grow",
    "price": "distance from friends",
    "lines": ["no lying"],
    "ownership": "own",
    "wanted_unseen": True,
}


async def read(**changes):
    return await DesireMap(AbilitySettings(_env_file=None)).use(DESIRE | changes)


async def test_a_consistent_desire_names_the_leading_option():
    assert (await read()).output == (
        "- No inconsistency found.\n- Of the options that cross no line, “Go” leads."
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"ownership": "Borrowed"}, "A borrowed want"),
        ({"ownership": "reactive"}, "A reactive want"),
        ({"wanted_unseen": False}, "A status trap"),
        ({"deeper_want": "The job abroad"}, "behind the want"),
        ({"price": None}, "No price"),
        ({"options": [GO | {"crosses_line": True}, STAY]}, "“Go” crosses a line (no lying)"),
        ({"options": [GO | {"ten_years": "regret"}, STAY]}, "“Go” is wanted most now"),
        ({"options": [o | {"crosses_line": True} for o in (GO, STAY)]}, "Every option crosses"),
    ],
)
async def test_each_inconsistency_is_found(changes, words):
    output = (await read(**changes)).output
    assert words in output
    assert "No inconsistency" not in output


async def test_lots_between_two_level_options_are_a_mirror():
    options = [GO, STAY | {"pull": 8}, {"name": "Wait", "pull": 1}]
    outputs = {(await read(options=options)).output for _ in range(60)}
    assert {output.split("drawn: “")[1].split("”")[0] for output in outputs} == {"Go", "Stay"}
    assert all("a mirror and not an answer" in output for output in outputs)


@pytest.mark.parametrize(
    "options",
    [
        [GO, STAY | {"pull": 7.9}],
        [GO, STAY | {"pull": 8, "ten_years": "glad"}],
        [GO, STAY | {"pull": 8, "crosses_line": True}],
        [GO, GO | {"name": "Stay"}, GO | {"name": "Wait"}],
        [GO, GO],
        ["Go", "Stay"],
    ],
)
async def test_no_lots_are_drawn_unless_two_are_truly_level(options):
    call = await read(options=options)
    assert call.ok
    assert "lots" not in call.output


async def test_the_reading_is_in_the_language_of_the_want():
    call = await read(want="出国工作", deeper_want="成长", price="远离朋友", wanted_unseen=False)
    assert "面子陷阱" in call.output


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"options": [GO]}, "at least 2"),
        ({"options": [GO] * 5}, "at most 4"),
        ({"ownership": "mine"}, "'own', 'borrowed' or 'reactive'"),
        ({"options": [GO, STAY | {"pull": 11}]}, "options.1.pull"),
    ],
)
async def test_bad_arguments_come_back_as_something_to_mend(changes, words):
    call = await read(**changes)
    assert not call.ok
    assert words in call.output
