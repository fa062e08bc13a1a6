import json

from core.council.personas import built_in
from tests.rig.terminal import run_magi


async def test_exported_files_are_what_the_council_then_reads(migrated_home, monkeypatch, tmp_path):
    result = await run_magi("persona", "export", "ours", "--set", "workplace")
    assert len(result.stdout.splitlines()) == 4 and "MAGI_PERSONAS_DIR=" in result.stderr
    monkeypatch.setenv("MAGI_PERSONAS_DIR", "ours")
    (tmp_path / "ours/melchior.md").unlink()
    shown = map(json.loads, (await run_magi("persona", "show", "--json")).stdout.splitlines())
    assert [(each["role"], each["source"]) for each in shown][:2] == [
        ("Scientist", "built-in"),
        ("Risk steward", "file"),
    ]
    assert "File · sha256 " in (await run_magi("persona", "show")).stdout


async def test_export_writes_nothing_over_a_file_unless_forced(monkeypatch, tmp_path):
    monkeypatch.setenv("MAGI_PERSONAS_DIR", str(tmp_path))
    (tmp_path / "casper.md").write_text("Mine")
    result = await run_magi("persona", "export")
    assert result.exit_code == 1 and "casper.md" in result.stderr and "--force" in result.stderr
    assert (tmp_path / "casper.md").read_text() == "Mine" and not (
        tmp_path / "melchior.md"
    ).exists()
    assert (await run_magi("persona", "export", "--force")).exit_code == 0
    assert (tmp_path / "casper.md").read_text("utf-8").strip() == built_in("casper").text
