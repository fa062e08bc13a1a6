import pytest

from tests.bot.contract import ScriptedBot
from tests.rig.discord.stage import DiscordStage


@pytest.fixture
async def stage():
    async with DiscordStage() as stage:
        yield stage


@pytest.fixture
async def bot(stage):
    return await ScriptedBot(stage).start()


@pytest.fixture
def alice(stage, bot):
    return stage.seat("alice")


@pytest.fixture
def announce(bot):
    """Run a command whose flow only announces, and return the reply that its job would store."""

    async def announced(seat):
        bot.then(lambda interaction: interaction.announce())
        await seat.command("magi", question="Ship?")
        return bot.interaction.reply

    return announced
