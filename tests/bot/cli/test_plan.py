import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.plan import DRAFT_FILE, app
from tests.core.method.samples import MARKDOWN, MARKDOWN_FILE, markdown, plan_json
from tests.core.test_documents import docx, paragraph, pdf
from tests.rig.model import LoopbackModel
from tests.rig.terminal import run_magi
from tests.scenarios.plans import suggester, task_list


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("good.md").write_text(MARKDOWN)
    Path("bad.md").write_text(markdown("after: copy", "after: [red]\x1b[2Jcpy"))


@pytest.fixture
async def model(monkeypatch):
    async with LoopbackModel() as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        yield model


def plan(*arguments, stdin=None):
    return CliRunner().invoke(app, arguments, input=stdin)


async def draft(*arguments):
    return await asyncio.to_thread(plan, "draft", *arguments)


def test_check_names_the_line_and_shows_text_as_text():
    result = plan("check", "good.md", "bad.md")
    good, understood, *_, bad = result.stdout.splitlines()
    assert (result.exit_code, good) == (1, "good.md: ok")
    assert understood == "Goal: Billing reads and writes only PostgreSQL."
    assert bad.startswith("bad.md:27: tasks[1].dependsOn[0]: There is no task “[red][2Jcpy”")


def test_check_goes_on_after_a_file_it_cannot_read():
    result = plan("check", "--json", "missing.md", "bad.md", "-", stdin=MARKDOWN)
    missing, bad, piped = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert (missing["ok"], missing["problems"][0]["rule"]) == (False, "unreadable")
    assert bad["problems"][0].keys() == {"path", "rule", "message", "line"}
    assert piped == {"file": "-", "ok": True, "problems": [], "plan": plan_json()}
    assert (missing["plan"], bad["plan"]["goal"]) == (None, plan_json()["goal"])


def test_check_groups_the_problems_of_a_long_task_list():
    text = "".join(f"- [ ] T{number:03} Move table {number}\n" for number in range(1, 151))
    lines = plan("check", "-", stdin=text).stdout.splitlines()
    [failures] = (line for line in lines if "150 tasks say nothing of how they could fail" in line)
    assert lines[0].startswith("Tasks: 150") and len(lines) <= 40
    assert failures.startswith("-:1: ") and "(t001, t002, t003, t004, t005, …)" in failures
    assert len(json.loads(plan("check", "--json", "-", stdin=text).stdout)["problems"]) > 300


def test_a_pdf_and_a_word_file_are_read():
    Path("plan.pdf").write_bytes(pdf(MARKDOWN))
    Path("plan.docx").write_bytes(docx("".join(map(paragraph, MARKDOWN.splitlines()))))
    assert plan("render", "plan.pdf").stdout == plan("render", "plan.docx").stdout == MARKDOWN


def test_render_converts_both_ways():
    as_json = plan("render", "good.md", "--json").stdout
    assert json.loads(as_json) == plan_json()
    assert plan("render", "-", stdin=as_json).stdout == MARKDOWN


def test_render_writes_no_faulty_plan():
    result = plan("render", "bad.md")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "unknown_task" in result.stderr


def test_the_template_passes_and_the_schema_is_json():
    assert plan("check", "-", stdin=plan("template", "--language", "ja").stdout).exit_code == 0
    assert json.loads(plan("schema").stdout)["required"] == list(plan_json())


async def test_draft_writes_a_file_that_git_ignores(model):
    model.answers(plan=plan_json(guesses=["It is MySQL"]))
    result = await draft("Move billing")
    assert result.exit_code == 0
    assert result.stdout == DRAFT_FILE.read_text() == MARKDOWN
    assert DRAFT_FILE.with_name(".gitignore").read_text() == "*\n"
    assert "Guessed: It is MySQL" in result.stderr


async def test_draft_replaces_a_plan_only_when_forced(model):
    model.answers(plan=plan_json())
    DRAFT_FILE.parent.mkdir()
    DRAFT_FILE.write_text("mine")
    result = await draft("Move billing")
    assert (result.exit_code, DRAFT_FILE.read_text(), model.requests("plan")) == (1, "mine", [])
    assert (await draft("Move billing", "--force")).exit_code == 0
    assert DRAFT_FILE.read_text() == MARKDOWN


async def test_a_document_is_masked_and_its_gaps_are_listed(model, tmp_path):
    token = "xoxb-" + "1234567890-" * 2 + "aBcDeFgHiJkLmNoPqRsTuVwX"
    notes = tmp_path / "notes.txt"
    notes.write_text(f"Copy the existing rows, using {token}")
    model.answers(plan=plan_json())
    result = await draft("--from", "notes.txt")
    assert result.exit_code == 1
    assert token not in json.dumps(model.requests("plan"))
    assert "rotate" in result.stderr
    assert ".method/plan.md:1: goal.statement" in result.stderr
    assert "copy: Copy the existing rows" in DRAFT_FILE.read_text()


async def test_our_own_notation_needs_no_model(model):
    assert (await draft("--from", "good.md")).exit_code == 0
    assert (DRAFT_FILE.read_text(), model.requests("plan")) == (MARKDOWN, [])


def test_a_mistyped_key_is_reported_and_saved():
    Path("typo.json").write_text(json.dumps(plan_json()).replace("dependsOn", "depends"))
    result = plan("draft", "--from", "typo.json")
    assert result.exit_code == 1
    assert plan("check", "typo.json").stdout in result.stderr
    assert '"tasks[1].depends": ["copy"]' in DRAFT_FILE.read_text()


def test_a_chinese_plan_keeps_chinese_headings():
    text = plan("template", "--language", "zh").stdout
    assert "## 目标" in plan("draft", "--from", "-", stdin=text).stdout


@pytest.mark.parametrize("arguments", [(), ("Move billing", "--from", "good.md")])
def test_draft_takes_a_task_or_a_file(arguments):
    assert plan("draft", *arguments).exit_code == 2


def test_check_loads_no_chat_database_or_model_library():
    script = (
        "import sys; from bot.cli.plan import app;"
        "app(['check', sys.argv[1]], standalone_mode=False); print(*sys.modules)"
    )
    root = Path(__file__).parents[3]
    loaded = subprocess.check_output([sys.executable, "-c", script, MARKDOWN_FILE], cwd=root)
    heavy = {"openai", "sqlalchemy", "discord", "slack_bolt", "slack_sdk", "numpy", "aiohttp"}
    assert b": ok" in loaded
    assert heavy.isdisjoint(loaded.decode().split())


def test_a_key_in_a_bad_line_is_not_printed():
    secret = "a1B2c3D4" * 5
    text = markdown("after: copy", f"after: ghp\\_{secret}")
    for options in ((), ("--json",)):
        result = plan("check", "-", *options, stdin=text)
        assert result.exit_code == 1 and "rotate" in result.stderr
        assert secret[:12].lower() not in result.stdout.lower()


async def test_a_piped_plan_is_read_by_code_and_a_piped_task_has_a_limit(model):
    result = await asyncio.to_thread(plan, "draft", "-", stdin=MARKDOWN)
    assert result.exit_code == 0 and DRAFT_FILE.read_text() == MARKDOWN
    long = await run_magi("plan", "draft", "-", "--force", input="Move billing. " * 2000)
    assert long.exit_code == 1 and "20000" in long.stderr and model.requests("plan") == []


async def test_suggest_saves_a_marked_plan_and_asks_nothing_for_a_whole_one(model):
    model.answers(suggestions=suggester)
    assert (await asyncio.to_thread(plan, "suggest", "good.md")).exit_code == 1
    assert model.requests("suggestions") == []
    result = await asyncio.to_thread(plan, "suggest", "-", stdin=task_list(2))
    assert result.exit_code == 0 and "suggested: 20" in result.stderr
    assert "<!-- suggested by the model -->" in DRAFT_FILE.read_text()
