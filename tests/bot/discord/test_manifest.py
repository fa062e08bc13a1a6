from base64 import urlsafe_b64encode
from dataclasses import replace

import pytest

from bot.chat.commands import Command, Option
from bot.discord.manifest import application_id_of, command_list, invite_link
from core.locales import Language
from tests.bot.contract import CATALOGUE, NUMBER, WORDS


def test_subcommands_are_commands_of_their_own_under_the_operators_names():
    renamed = replace(CATALOGUE, root_names={"magi": "Council", "method": "plan"})
    assert [command["name"] for command in command_list(renamed, Language.EN)] == [
        *("council", "council-history", "council-show"),
        *("plan", "plan-list", "plan-mode"),
        "Save",
    ]


def test_descriptions_are_in_the_default_language_and_in_each_clients():
    magi = command_list(CATALOGUE, Language.ZH)[0]
    assert magi["description"] == "保存"
    assert magi["options"][0]["description_localizations"]["en-GB"] == "Save"


def test_options_keep_to_discords_rules():
    command = Command("magi", "", WORDS, (Option("context", WORDS, max_length=20_000), NUMBER))
    number, context = command_list(replace(CATALOGUE, commands=(command,)), Language.EN)[0][
        "options"
    ]
    assert (number["required"], context["max_length"]) == (True, 6000)


def test_the_invitation_asks_for_what_the_bot_needs():
    assert invite_link("42").endswith(
        "?client_id=42&scope=bot+applications.commands&permissions=309238811648"
    )


@pytest.mark.parametrize("id", ["1" * 17, "2" * 18, "3" * 19])
def test_a_token_names_its_application(id):
    assert application_id_of(urlsafe_b64encode(id.encode()).decode().rstrip("=") + ".a.b") == id


@pytest.mark.parametrize("token", ["", "x", "not a token", "トークン"])
def test_anything_else_names_none(token):
    assert application_id_of(token) is None
