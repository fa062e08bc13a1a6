"""What people are shown when a provider misbehaves."""

import json

from bot.chat.cards import Colour
from tests.rig.model import UNITS, Completion, text_of
from tests.rig.providers import CALLED_A_TOOL, VOTE, refusing
from tests.rig.team import discord_only
from tests.scenarios import plans

pytestmark = discord_only


def read_in_part(content):
    return Completion(content, usage={"prompt_tokens": 256, "completion_tokens": 50})


async def test_a_prompt_read_in_part_is_named_on_a_vote_a_review_and_a_draft(team):
    team.model.answers(plan=read_in_part(json.dumps(plans.JSON)), casper=read_in_part(VOTE))
    vote, review = await team.alice.magi("Adopt a cat?"), await plans.post_plan(team.alice)
    await team.bob.command("method", task="Move billing to PostgreSQL")
    for card in vote, review, team.bob.told:
        assert card.text.count("OLLAMA_CONTEXT_LENGTH") == 1


async def test_a_model_that_keeps_calling_a_function_votes_without_its_ability(team):
    def offers_ability(body):
        return '"action": "tool"' in text_of(body["messages"][0])

    team.model.answers(**dict.fromkeys(UNITS, refusing(offers_ability, CALLED_A_TOOL)))
    for question in "Adopt a cat?", "Adopt a dog?":
        team.model.forget_requests()
        card = await team.alice.magi(question)
        assert card.colours == [Colour.BLUE] * 3 and "without its ability" in card.text
    assert [len(team.model.requests(unit)) for unit in UNITS] == [1, 1, 1]
