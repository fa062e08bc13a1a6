import json

from tests.rig.model import opinion
from tests.rig.terminal import run_magi
from tests.scenarios.plans import MARKDOWN


async def review(model, text):
    return await run_magi("plan", "review", "-", "--json", input=text, env=model.env)


async def test_an_irreversible_plan_is_voted_on_as_critical(model, migrated_home):
    model.answers(balthasar=opinion("reject", worries=["switch"]))
    result = await review(model, MARKDOWN.replace("reversible: yes", "reversible: no"))
    decision = json.loads(result.stdout)
    assert result.exit_code == 0
    assert (decision["verdict"], decision["criticalitySource"]) == ("VETO", "plan")
    assert decision["opinions"][1]["worries"] == ["switch"]


async def test_a_plan_with_problems_never_reaches_the_council(model, migrated_home):
    result = await review(model, MARKDOWN.replace("after: copy", "after: backup"))
    assert result.exit_code == 1 and "backup" in result.stderr and model.requests("casper") == []
