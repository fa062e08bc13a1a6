import json

import pytest

from tests.rig.terminal import run_magi

pytestmark = pytest.mark.usefixtures("migrated_home")

IN_SLACK = ("--platform", "slack", "--workspace", "T1", "--channel", "C1", "--owner", "U1")


async def test_a_token_is_shown_once_and_is_neither_stored_nor_exported(migrated_home):
    (secret,) = (await run_magi("token", "create", "ci", *IN_SLACK)).stdout.splitlines()

    listed = json.loads((await run_magi("token", "list", "--json")).stdout)
    assert (listed["name"], listed["owner"], listed["scope"]["channel"]) == ("ci", "U1", "C1")
    assert "digest" not in listed and "U1" not in (await run_magi("export")).stdout
    assert not any(secret.encode() in file.read_bytes() for file in migrated_home.iterdir())


async def test_a_name_is_unique_in_its_channel_and_revoking_never_guesses():
    for args, code in (
        (("create", "ci"), 0),
        (("create", "ci"), 1),
        (("create", "two words"), 1),
        (("create", "ci", "--channel", "C1"), 2),
        (("create", "ci", *IN_SLACK), 0),
        (("revoke", "ci"), 2),
        (("revoke", "ci", "--channel", "C1"), 0),
        (("revoke", "ci"), 0),
        (("revoke", "ci"), 1),
    ):
        assert (await run_magi("token", *args)).exit_code == code, args


async def test_clearing_asks_first_and_numbering_continues(monkeypatch):
    monkeypatch.setenv("MAGI_MODEL", "stub")
    await run_magi("ask", "Adopt a cat?")
    assert (await run_magi("clear", input="n\n")).exit_code == 1
    assert "Adopt a cat?" in (await run_magi("history")).stdout

    assert (await run_magi("clear", "--yes")).exit_code == 0
    assert (await run_magi("history")).stdout == ""
    assert json.loads((await run_magi("ask", "Adopt a dog?", "--json")).stdout)["seq"] == 2
