"""Requests that are generated from `/openapi.json` get no 500, and no answer outside it."""

import asyncio
import sys

import pytest

from tests.bot.api.test_routes import PLAN

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)


@pytest.mark.slow
@pytest.mark.parametrize("env", [{"MAGI_TOKEN_HOURLY_LIMIT": "0"}])
async def test_schemathesis_finds_no_fault(api, tmp_path):
    admin = await api.program(admin=True)
    await admin.vote()
    key = (await admin.post("plan", json={"text": PLAN})).json()["key"]
    # A real key, so that a plan's status is checked too, and no wait, so that it is quick.
    (tmp_path / "schemathesis.toml").write_text(
        f'[[operations]]\ninclude-name = "GET /magi/api/plan"\n'
        f'parameters = {{ "query.id" = "{key}", "query.wait" = 0 }}\n'
    )
    run = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from schemathesis.cli import schemathesis as main; main()"),
        *("run", f"{api.url}/openapi.json", "--exclude-path", "/magi/api/events"),
        *("--header", f"Authorization: Bearer {admin.secret}", "--checks", ",".join(CHECKS)),
        *("--seed", "1", "--max-examples", "10", "--phases", "coverage,fuzzing"),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    report = (await run.communicate())[0].decode()
    assert run.returncode == 0 and "Tested: 11" in report, report
