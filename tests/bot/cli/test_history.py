import json

import pytest

from core.council.links import Relation
from tests.rig.decided import decided
from tests.rig.terminal import run_magi


@pytest.fixture(autouse=True)
async def past_decisions(migrated_home, tmp_path):
    asked = [
        {"question": "要不要养猫？", "context": "家里很小", "terminal": True},
        {"question": "Give [red]50%\x1b[2J off?"},
        {"question": "Move the demo?"},
        {"question": "Only in chat?", "workspace": "T01", "channel": "C01"},
    ]
    opinions = [{"unit": "CASPER-3", "stance": "reject", "reason": "It would be lonely."}]
    lines = (json.dumps({"verdict": "REJECT", "opinions": opinions} | each) for each in asked)
    (tmp_path / "past.jsonl").write_text("\n".join(lines))
    assert (await run_magi("import", "past.jsonl")).exit_code == 0


async def numbers(*options):
    listed = await run_magi("history", "--json", *options)
    return [json.loads(line)["seq"] for line in listed.stdout.splitlines()]


async def test_history_lists_the_terminals_decisions_newest_first():
    assert await numbers() == [3, 2, 1]
    assert await numbers("--limit", "2") == [3, 2]
    assert await numbers("--search", "养猫") == [1]
    assert await numbers("--search", "%") == [2]
    assert await numbers("--search", "chat") == []
    text = (await run_magi("history")).stdout
    assert "No.0002 拒否 REJECT" in text and "[red]50%" in text and "\x1b" not in text


async def test_a_chat_workspace_is_named_by_its_id():
    assert await numbers("--workspace", "T01") == [1]
    assert "Only in chat?" in (await run_magi("show", "1", "--workspace", "T01")).stdout
    unknown = await run_magi("history", "--workspace", "T02")
    assert unknown.exit_code == 1 and "T01" in unknown.stderr


@pytest.mark.parametrize("number", ["1", "No.0001", "#1"])
async def test_show_gives_the_opinions_and_the_context(number):
    text = (await run_magi("show", number)).stdout
    assert "It would be lonely." in text and "家里很小" in text
    assert json.loads((await run_magi("show", number, "--json")).stdout)["seq"] == 1


async def test_show_tells_a_missing_number_from_wrong_usage():
    assert (await run_magi("show", "9")).exit_code == 1
    assert (await run_magi("show", "nine")).exit_code == 2


async def test_history_takes_filters():
    assert await numbers("--verdict", "reject", "--since", "2020-01") == [3, 2, 1]
    assert await numbers("--until", "2020") == []
    assert (await run_magi("history", "--outcome", "great")).exit_code == 2


async def test_stats_are_a_table_json_or_csv():
    assert "3 (0 approved, 3 rejected" in (await run_magi("stats")).stdout
    found = json.loads((await run_magi("stats", "--workspace", "T01", "--json")).stdout)
    assert (found["decisions"], found["tooEarly"]) == (1, True)
    assert len((await run_magi("stats", "--csv")).stdout.splitlines()) == 4


async def test_exporting_records_again_writes_only_what_is_new(tmp_path):
    export = ("export", "--format", "madr", "--to", "adr")
    assert "written: 2. Unchanged: 0" in (await run_magi(*export, "--number", "1")).stdout
    assert "written: 3. Unchanged: 1" in (await run_magi(*export)).stdout
    assert "It would be lonely." in (tmp_path / "adr" / "0001-要不要养猫.md").read_text("utf-8")
    assert (await run_magi(*export, "--workspace", "T01", "--channel", "C02")).exit_code == 1


async def test_an_imported_appeal_is_no_second_matter(tmp_path):
    first = decided("nnn").but(seq=7)
    appeal = decided("yyy").but(seq=8, origin=first.link(Relation.APPEAL))
    (tmp_path / "more.jsonl").write_text(f"{first.model_dump_json()}\n{appeal.model_dump_json()}")
    assert (await run_magi("import", "more.jsonl")).exit_code == 0
    found = json.loads((await run_magi("stats", "--json")).stdout)
    assert (found["votes"], found["decisions"], found["verdicts"]["approve"]) == (5, 4, 1)
