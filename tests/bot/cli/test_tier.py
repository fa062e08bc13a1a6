import json

from tests.rig.terminal import run_magi


async def test_the_words_are_named_and_no_ledger_is_made(tmp_path):
    result = await run_magi("tier", "Deploy to production?")
    assert result.stdout.startswith("critical: ")
    assert "production" in result.stdout
    assert not (tmp_path / "home").exists()


async def test_each_line_of_a_windows_file_gets_one_result():
    saved = "\ufeffAdopt a cat?\r\n\r\n要不要删除旧表\r\nLunch\u2028now?".encode()
    result = await run_magi("tier", "--json", input=saved)
    tiers = [json.loads(row)["criticality"] for row in result.stdout.splitlines()]
    assert tiers == ["normal", "normal", "critical", "normal"]


async def test_a_pasted_key_counts_whatever_the_word_list(monkeypatch):
    monkeypatch.setenv("MAGI_CRITICAL_KEYWORDS", "cat")
    result = await run_magi("tier", input=f"A cat?\nDelete it?\nUse sk-{'a1B2c3D4' * 4}?\n")
    assert result.stdout.splitlines() == ["critical: cat", "normal", "critical: a pasted key"]


async def test_a_line_in_another_encoding_is_named():
    result = await run_magi("tier", input="Go?\n要不要删除\n".encode("gbk"))
    assert result.exit_code == 2
    assert "Line 2 of the input is not UTF-8" in result.stderr
