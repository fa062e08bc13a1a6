import importlib
import os
import sqlite3
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest
import typer
from sqlalchemy.exc import OperationalError
from typer.testing import CliRunner

from bot.cli.errors import ExplainingGroup
from core.findings import SetupError
from core.locales import Refusal, phrase
from tests.rig.terminal import COMMAND, run_magi

HEAVY = {
    *("discord", "slack_bolt", "slack_sdk", "slackblocks", "aiohttp", "PIL"),
    *("sqlalchemy", "alembic", "asyncpg"),
    *("openai", "xllamacpp", "huggingface_hub", "gguf", "numpy", "mcp"),
}


def run_process(*args, stdout=subprocess.PIPE, **env):
    command = (*COMMAND, *args)
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | env)


@pytest.mark.parametrize("args", [("--help",), ("plan", "check", "plan.md")])
def test_quick_commands_load_no_heavy_library(args):
    Path("plan.md").write_text("# A plan\n")
    result = run_process(*args, PYTHONPROFILEIMPORTTIME="1")
    imported = {row.rpartition("|")[2].strip() for row in result.stderr.decode().splitlines()}
    assert result.stdout
    assert "typer" in imported
    assert not imported & HEAVY


async def test_the_version_is_the_package_s():
    assert (await run_magi("--version")).stdout == f"magi {version('magi-council')}\n"


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (SetupError("Set [MAGI_X]."), 2, "Set [MAGI_X].\n"),
        (Refusal(phrase("note.clerk_slow")), 1, "It did not answer in time.\n"),
        (OSError(28, "No space left"), 1, "[Errno 28] No space left\n"),
        (
            OperationalError("INSERT", {}, sqlite3.OperationalError("disk is full")),
            1,
            "The ledger failed: disk is full\n",
        ),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_an_expected_error_is_a_message_and_an_exit_code(error, code, message, migrated_home):
    importlib.import_module("core.service.errors")  # as every command that opens the ledger does
    failing = typer.Typer(cls=ExplainingGroup, callback=lambda: None)

    @failing.command()
    def work():
        raise error

    result = CliRunner().invoke(failing, ["work"])
    assert (result.exit_code, result.stdout, result.stderr) == (code, "", message)


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = run_process("tier", "Go?", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


def test_a_pipe_gets_utf8_whatever_the_locale():
    assert "删除" in run_process("tier", "要不要删除", PYTHONIOENCODING="cp1252").stdout.decode()
