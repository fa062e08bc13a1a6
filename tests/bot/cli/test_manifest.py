import json
from base64 import urlsafe_b64encode
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.generated import ROOT
from tests.rig.terminal import run_magi


@pytest.mark.parametrize(
    ("args", "file"),
    [
        (["slack"], "slack-socket"),
        (["slack", "--url", "https://magi.example.com/slack/events/"], "slack-http"),
        (["discord"], "discord-commands"),
    ],
)
async def test_stdout_is_the_file_that_is_checked_in(args, file):
    result = await run_magi("manifest", *args)
    checked_in = (ROOT / f"manifest/{file}.json").read_text("utf-8")
    assert (result.exit_code, result.stdout) == (0, checked_in)


async def test_the_link_creates_the_slack_app_under_its_own_command_name(monkeypatch):
    monkeypatch.setenv("MAGI_COMMAND", "council")
    result = await run_magi("manifest", "slack")
    linked = parse_qs(urlsplit(result.stderr.split()[-1]).query)["manifest_json"][0]
    assert json.loads(linked) == json.loads(result.stdout) and '"/council"' in linked


@pytest.mark.parametrize("url", ["magi.example.com", "http://magi.example.com", "https://", ""])
async def test_an_address_that_slack_would_refuse_is_refused(url):
    result = await run_magi("manifest", "slack", "--url", url)
    assert (result.exit_code, result.stdout) == (2, "")


async def test_the_invite_link_has_the_bots_id_and_not_its_token(monkeypatch):
    assert "client_id=APPLICATION_ID" in (await run_magi("manifest", "discord")).stderr
    head = urlsafe_b64encode(b"123456789012345678").decode()
    monkeypatch.setenv("DISCORD_TOKEN", f"{head}.made.up")
    result = await run_magi("manifest", "discord")
    assert "client_id=123456789012345678" in result.stderr and head not in result.output
