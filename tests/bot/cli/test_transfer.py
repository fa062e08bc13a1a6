import json
import re
from pathlib import Path

import pytest

from bot.settings import load_settings
from core.council.active_personas import PersonaVersion
from core.council.decision import Decision, State
from core.council.links import Relation
from core.council.opinion import Opinion, ToolCall
from core.council.team_notes import TeamNote
from core.council.units import Stance, Unit, Verdict
from core.ledger import counters, decisions, drafts, persona_versions, plans, preferences
from core.ledger.opening import open_ledger
from core.locales import Language, phrase
from core.method.plan import Plan
from core.method.plan_draft import Base, PlanDraft, Stage
from core.method.review import PostedPlan, Revision
from core.method.sign_off import ApprovalRules
from core.records import Scope
from tests.rig.terminal import run_magi
from tests.scenarios.plans import JSON

PLUGIN_LEDGER = Path(__file__).parents[2] / "core" / "archive" / "plugin-ledger.jsonl"
HERE = Scope(platform="slack", workspace="T01", channel="C01")
PLACE = HERE.model_dump()

pytestmark = pytest.mark.usefixtures("migrated_home")


@pytest.fixture
def move_house(monkeypatch, tmp_path, empty_ledger_file):
    def move():
        (home := tmp_path / "new-home").mkdir()
        (home / empty_ledger_file.name).write_bytes(empty_ledger_file.read_bytes())
        monkeypatch.setenv("MAGI_HOME", str(home))

    return move


async def fill_ledger(tag):
    """Two linked decisions, a cleared number, and one of everything else."""
    call = ToolCall(tool="run_script", args={"code": "1+1", "seed": None}, output="2")
    opinions = (
        Opinion(unit=Unit.MELCHIOR, stance=Stance.APPROVE, confidence=0.9, tool_calls=(call,)),
        Opinion(unit=Unit.BALTHASAR, stance=Stance.APPROVE, caveats="行\u2028🦉"),
        Opinion(unit=Unit.CASPER, stance=Stance.REJECT, error=phrase("note.gave_up")),
    )
    first = Decision(**PLACE, seq=1, question=f"{tag}?", opinions=opinions, state=State.DECIDED)
    first = first.but(verdict=Verdict.APPROVE, notes=(phrase("note.stub"),))
    first = first.with_team_note(TeamNote(went_ahead=True, why="Cheap.", by="U1"))
    second = first.but(key=f"{tag}-2", seq=2, origin=first.link(Relation.APPEAL), change="News.")
    plan = PostedPlan(**PLACE, seq=1, author="U1", language=Language.EN, goal=tag, revision=2)
    draft = PlanDraft(**PLACE, key=f"{tag}-draft", author="U1", language=Language.JA)
    draft = draft.but(fields={"goal": "x"})
    async with open_ledger(load_settings()) as ledger, ledger.write() as tx:
        await counters.add(tx, counters.series_name("decision", HERE), 3)
        await decisions.add(tx, first.but(follow_ups=(second.link(Relation.APPEAL),)), f"{tag}/1")
        await decisions.add(tx, second, None)
        await counters.next_number(tx, "plan", HERE)
        await plans.add(tx, plan)
        for number in (1, 2):
            content = Plan.model_validate(JSON)
            revision = Revision(plan_key=plan.key, number=number, writer="U1", plan=content)
            await plans.add_revision(tx, revision)
        await drafts.add(tx, draft.but(base=Base(seq=1, revision=2), delivery="slack/T01/9.9"))
        for number, text in enumerate((f"# {tag}", ""), 1):
            version = PersonaVersion(**PLACE, name="casper", number=number, text=text, author="U1")
            await persona_versions.add(tx, version.but(channel=preferences.WHOLE_WORKSPACE))
        await preferences.choose(tx, HERE, "terminal", tag == "ours")


async def export(*options):
    return (await run_magi("export", *options)).stdout


async def records(kind=None):
    lines = map(json.loads, (await export()).splitlines())
    return [line for line in lines if line.get("record") == kind]


async def load(content, *options):
    return await run_magi("import", "-", *options, input=content)


async def test_the_whole_ledger_moves_without_loss_and_only_once(move_house):
    await fill_ledger("ours")
    before = await export()
    assert "ours/1" not in before and '"change": "News."' in before
    move_house()
    assert (await load(before)).stdout == (
        "Imported 2 decisions, 1 plan, 1 draft, 2 persona versions, 1 preference.\n"
    )
    assert await export() == before
    assert (await load(before * 2)).stdout.startswith("Imported nothing.")
    assert await export() == before
    async with open_ledger(load_settings()) as ledger, ledger.write() as tx:
        assert await counters.next_number(tx, "decision", HERE) == 4
        assert await counters.next_number(tx, "plan", HERE) == 2


async def test_a_channels_approval_rules_move_too(move_house):
    rules = ApprovalRules(approvals=2, critical_approvals=2, approvers=("U1", "U2"))
    async with open_ledger(load_settings()) as ledger, ledger.write() as tx:
        await preferences.choose(tx, HERE, "approval_rules", rules.model_dump_json())
    exported = await export()
    move_house()
    await load(exported)
    async with open_ledger(load_settings()) as ledger, ledger.read() as tx:
        assert (await preferences.of(tx, HERE)).approval_rules == rules


async def test_an_export_that_lost_lines_or_opinions_is_refused(move_house):
    await fill_ledger("ours")
    lines = (await export()).splitlines(keepends=True)
    move_house()
    vote = json.loads(lines[0])
    damaged = [
        (lines[:1], "line 1: the export is cut short"),
        (lines[:-1], "line 8: the export is cut short"),
        (lines[1:], "had 8 lines before this one, not 7"),
        (lines[:2] + lines, "had 8 lines before this one, not 10"),
        ([json.dumps(vote | {"opinions": vote["opinions"][:2]})], "lost those of CASPER-3"),
        ([json.dumps(vote | {"opinions": None, "tally": None, "ruling": {}})], "lost those of"),
    ]
    for kept, cause in damaged:
        result = await load("".join(kept))
        assert result.exit_code == 1 and cause in result.stderr
    assert await export() == ""
    assert (await load(lines[0] + '{"record": "end"}')).stdout == "Imported 1 decision.\n"


async def test_an_export_of_the_first_release_needs_no_closing_line(move_house):
    await fill_ledger("ours")
    whole = await export()
    move_house()
    await load("".join(whole.replace(', "exportFormat": 2', "").splitlines(keepends=True)[:-1]))
    assert await export() == whole


async def test_taken_numbers_are_reassigned_and_links_follow(move_house):
    await fill_ledger("theirs")
    theirs = await export()
    move_house()
    await fill_ledger("ours")
    result = await load(theirs)
    assert "Decision No.0001 of T01 is now No.0004" in result.stderr
    assert "Plan No.0001 of T01 is now No.0002" in result.stderr
    ours, _, first, second = await records()
    assert (first["seq"], first["sequels"][0]["seq"], second["origin"]["seq"]) == (4, 5, 4)
    assert "No.0001" in first["notes"][-1] and ours["sequels"][0]["seq"] == 2
    assert [each["base"]["seq"] for each in await records("manuscript")] == [1, 2]
    assert [each["text"] for each in await records("persona")] == ["# ours", "", "# theirs", ""]
    assert [each["value"] for each in await records("preference")] == ["True"]
    merged = await export()
    await load(theirs)
    assert await export() == merged


async def test_work_that_was_still_running_does_not_wait_for_ever(move_house):
    draft = PlanDraft(**PLACE, key="d", author="U1", language=Language.EN, stage=Stage.DRAFTING)
    async with open_ledger(load_settings()) as ledger, ledger.write() as tx:
        seq = await counters.next_number(tx, "decision", HERE)
        await decisions.add(tx, Decision(**PLACE, seq=seq, question="Go?"), None)
        await drafts.add(tx, draft)
    running = await export()
    move_house()
    await load(running)
    [decision], [draft] = await records(), await records("manuscript")
    assert decision["state"] == "failed" and "interrupted" in decision["opinions"][0]["error"]
    assert draft["error"]["code"] == "transfer.draft_interrupted"


async def test_the_plugins_ledger_imports_as_windows_saves_it():
    clean = PLUGIN_LEDGER.read_bytes()
    await load(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n\r\n"))
    assert (await load(clean)).stdout == "Imported nothing. Already in the ledger: 3.\n"
    veto, demo, cat = await records()
    assert (veto["verdict"], veto["language"], veto["workspace"]) == ("VETO", "zh", "terminal")
    assert veto["notes"] == ["BALTHASAR-2 调用失败，按拒否计"]
    assert veto["opinions"][0]["caveats"] == "有备份; 有演练"
    assert veto["opinions"][1]["error"] == "调用超时 {90s}"
    assert (demo["seq"], demo["verdict"], demo["createdAt"]) == (
        2,
        "APPROVE",
        "2026-03-02T09:30:00Z",
    )
    assert (cat["createdAt"], cat["notes"][0]) == ("2026-03-03T09:30:00Z", "From the index")
    assert "3:0" in cat["notes"][1]
    assert "我想要它" in (await run_magi("show", "1")).stdout


@pytest.mark.parametrize("opinions", [[], [{"unit": "CASPER-3", "stance": "approve"}]])
@pytest.mark.parametrize(
    ("tally", "unanimity", "shown"),
    [
        ({"approve": 3, "reject": 0}, True, {"3:0"}),
        ({"approve": 2, "reject": 1}, False, {"2:1"}),
        (None, None, set()),
    ],
)
async def test_missing_opinions_never_give_a_false_tally(
    opinions, tally, unanimity, shown, move_house
):
    line = {"question": "Go?", "verdict": "APPROVE", "opinions": opinions, "tally": tally}
    await load(json.dumps(line))
    before = await export()
    move_house()
    await load(before)
    [decision] = await records()
    assert (decision["tally"], decision["unanimity"]) == (tally, unanimity)
    for command in (["show", "1"], ["history"], ["export", "--format", "md"]):
        assert set(re.findall(r"\b\d:\d\b", (await run_magi(*command)).stdout)) == shown


async def test_records_without_a_place_go_where_they_are_told():
    await load(PLUGIN_LEDGER.read_bytes(), "--workspace", "T01", "--channel", "C01")
    assert all(PLACE.items() <= each.items() for each in await records())
    again = await load(PLUGIN_LEDGER.read_bytes())
    assert "Decision a1 was left out" in again.stderr


async def test_imported_text_is_masked():
    key = "sk-" + "a1B2c3D4" * 4
    opinion = {"unit": "CASPER-3", "stance": "approve", "risks": [f"{key} leaks \ud83d"]}
    await load(json.dumps({"question": f"Use {key}?", "verdict": "REJECT", "opinions": [opinion]}))
    assert key not in await export() and (await export()).count("[secret]") == 2


def draft_line(**fields):
    draft = {"record": "manuscript", "key": "d", "author": "U1", "language": "en"}
    return json.dumps(draft | fields).encode()


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"question": "Cut off', "not one whole JSON object"),
        (b"[1]", "not a JSON object"),
        ('{"question": "要不要养猫"}'.encode("gbk"), "not UTF-8"),
        (b'{"verdict": "VETO"}', "question: Field required"),
        (b'{"question": "Go?"}', "neither a verdict nor opinions"),
        (b'{"question": "Go?", "verdict": "MAYBE"}', "verdict:"),
        (b'{"question": "Go?", "opinions": [{"unit": "CASPER-3"}]}', "opinions[0].stance"),
        (b'{"question": "Go?", "verdict": "VETO", "seq": 99999999999}', "seq:"),
        (b'{"question": "Go?", "verdict": "VETO", "createdAt": "1/2/26"}', "createdAt:"),
        (b'{"question": "Go?", "verdict": "VETO", "key": "a1"}', "another decision"),
        (b'{"record": "preference", "name": "terminal", "value": "x"}', "valid boolean"),
        (b'{"question": "Go?", "verdict": "VETO", "tally": {"approve": 1}}', "tally.reject"),
        (b'{"question": "Go?", "state": "decided"}', "a decided vote needs one"),
        (b'{"record": "job"}', "record: must be one of"),
        (b"[" * 100_000, "nested too deeply"),
        (rb'{"record": "preference", "name": "a\u0000", "value": "x"}', "name: it holds a NUL"),
        (rb'{"record": "preference", "name": "a", "value": "\u0000"}', "value: it holds a NUL"),
        (rb'{"record": "poll", "key": "c", "voters": ["\u0000"]}', "voters[0]: it holds a NUL"),
        (draft_line(key="a:b"), "key: must have at most 40 characters, and no colon"),
        (draft_line(key="a" * 41), "key: must have at most 40 characters, and no colon"),
        (draft_line(base={"seq": 10**80, "revision": 1}), "base: its numbers must be between"),
        (draft_line(updatedAt="9999-12-31T23:59:59-23:00"), "outside the years 1 to 9999"),
        (draft_line(changes=[{"code": "plan.no_such"}]), "has no message 'plan.no_such'"),
        (draft_line(remarks=[{"code": "no.such"}]), "has no message 'no.such'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_line_is_named_and_nothing_is_imported(bad, cause):
    result = await load(PLUGIN_LEDGER.read_bytes() + bad)
    assert result.exit_code == 1 and "line 4: " in result.stderr and cause in result.stderr
    assert await export() == ""


async def test_markdown_has_decisions_plans_and_personas():
    await fill_ledger("ours")
    text = await export("--format", "md")
    for shown in ("No.0002 · 承認 APPROVE", "no judgement", "Cheap.", "Dual write", "# ours"):
        assert shown in text
