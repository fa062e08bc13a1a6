import asyncio
from dataclasses import replace

import pytest

from core.abilities.scripts.engines import BUILT_IN
from core.abilities.scripts.watchdog import Run
from core.abilities.settings import AbilitySettings
from core.abilities.toolbox import Toolbox
from core.council.units import Unit
from core.prompts.prompt import ModelKind
from tests.rig.model import strict_problems

PYTHON = BUILT_IN[0]


def toolbox(**settings):
    return Toolbox(AbilitySettings(_env_file=None, **settings))


def run_script(box):
    return box.for_unit(Unit.MELCHIOR, ModelKind.HOSTED)


def test_each_unit_has_its_own_ability():
    abilities = [toolbox(ability_calls=3).for_unit(unit, ModelKind.HOSTED) for unit in Unit]
    assert [ability.name for ability in abilities] == ["run_script", "compose_text", "desire_map"]
    assert {ability.max_calls for ability in abilities} == {3}


@pytest.mark.parametrize("unit", Unit)
def test_the_manual_the_schema_and_the_check_name_the_same_arguments(unit):
    ability = toolbox().for_unit(unit, ModelKind.HOSTED)
    assert list(strict_problems(ability.args_schema)) == []
    assert list(ability.args_schema["properties"]) == list(ability.arguments.model_fields)
    assert all(f'"{name}"' in ability.manual for name in ability.arguments.model_fields)


@pytest.mark.parametrize(
    ("abilities", "kinds"), [(None, [ModelKind.HOSTED]), (True, list(ModelKind)), (False, [])]
)
def test_unset_means_on_for_hosted_models_only(abilities, kinds):
    box = toolbox(abilities=abilities)
    assert [kind for kind in ModelKind if box.for_unit(Unit.CASPER, kind)] == kinds


@pytest.mark.parametrize("language", ["bash", "batch", "vbs"])
async def test_without_the_opt_in_no_shell_is_offered(language):
    async with toolbox() as box:
        call = await run_script(box).use({"language": language, "code": "echo hi"})
    assert not call.ok
    assert "Use one of: python, javascript." in call.output


async def test_only_engines_that_pass_their_probe_are_offered(monkeypatch):
    working = replace(PYTHON, language="working")
    missing = replace(PYTHON, language="missing", command=["./no-such-engine"])
    monkeypatch.setattr("core.abilities.toolbox.BUILT_IN", ())
    monkeypatch.setattr("core.abilities.toolbox.bubblewrapped", lambda: [working, missing])
    async with toolbox(bubblewrap=True) as box:
        assert run_script(box).args_schema["properties"]["language"]["enum"] == ["working"]
        assert "missing" not in run_script(box).manual
        assert [finding.ok for finding in await box.diagnose()] == [True, False]


async def test_long_output_keeps_its_start_and_its_end():
    code = "print('start', 'x' * 900, 'end')"
    call = await run_script(toolbox(ability_output=500)).use({"language": "PY", "code": code})
    assert (call.ok, len(call.output)) == (True, 500)
    assert (call.output[:5], call.output[-3:]) == ("start", "end")


async def test_a_unit_does_not_wait_for_ever_behind_other_scripts(monkeypatch):
    finish = asyncio.Event()

    async def slow(*arguments):
        await finish.wait()
        return Run("done")

    monkeypatch.setattr("core.abilities.run_script.run_watched", slow)
    ability = run_script(toolbox(script_slots=1, script_timeout=0.05))
    first, second = (asyncio.create_task(ability.use({"code": "1"})) for _ in range(2))
    assert "busy" in (await second).output
    finish.set()
    assert (await first).ok
    assert (await ability.use({"code": "1"})).ok
