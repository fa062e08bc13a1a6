"""From a channel to its panel, and back."""

import pytest

from tests.rig.api import serving_api
from tests.rig.team import slack_only

ADDRESS = {"MAGI_PUBLIC_URL": "https://magi.example.com"}


@pytest.mark.parametrize("team", ["slack-socket", "discord"], indirect=True)
async def test_what_a_person_does_in_the_panel_appears_in_their_channel(team):
    await team.restart(**ADDRESS)
    await team.alice.command("magi web")
    (address,) = team.alice.told.links.values()
    link = address.removeprefix("https://magi.example.com/magi/#/sign-in/")
    assert team.messages() == []
    async with serving_api(team.bot.magi, team.bot.chats) as api:
        alice = api.browser()
        await alice.post("session", json={"link": link})
        await alice.post("panel/upload/question", json={"question": "Adopt a cat?"})
        await team.settle()

        (card,) = team.messages()
        assert "Asked by @alice" in card.text and len(card.thread) == 3
        assert (await alice.delete("history")).status_code == 403
        assert (
            "alice" in (await alice.read("panel/names", ids=team.alice.id))[team.alice.id].lower()
        )


@slack_only
async def test_no_link_without_a_public_address_or_for_a_guest(team):
    await team.alice.command("magi web")
    assert "MAGI_PUBLIC_URL" in team.alice.told.text
    await team.restart(**ADDRESS)
    await team.guest.command("magi web")
    assert "Guests" in team.guest.told.text
