"""Plans as they come from other editors and from coding tools."""

from pathlib import Path

import pytest

from core.method.checking import check_fields, check_text, is_our_notation, split_fields
from core.method.dates import is_ambiguous, tidy_date
from core.method.prompts import short_drafting_prompt
from core.method.text import folded
from core.method.writing import to_markdown
from tests.core.method.samples import MARKDOWN, PLAN, faults, markdown

CHOICE = "Dual write: It is the only option within the downtime limit"
FAILURE = "fails if: The export locks the invoices table"


def pasted(name):
    text = (Path(__file__).parent / "samples" / "pasted" / f"{name}.md").read_text("utf-8")
    checked = check_text(text)
    assert is_our_notation(text)
    assert check_fields(split_fields(text)).raw == checked.raw
    return checked


@pytest.mark.parametrize(
    ("name", "chosen", "last_task", "expected", "problems"),
    [
        ("confluence", "Cross-sign", ("Roll it out", "eli", "2026-04-20"), "0 old chains", []),
        ("notion", "Option 1: Lifecycle rule", ("Apply it", "", ""), "line counts match", []),
        (
            "google-docs",
            "Buy (recommended)",
            ("Hand them out", "Lee", ""),
            "should list 0 laptops",
            [],
        ),
        ("feishu.zh", "分批上线", ("推广到全部门店", "小赵", "4月25日"), "金额一致", []),
        ("plain.ja", "案A：段階移行", ("全社に切り替える", "鈴木", "2026-02-20"), "差分0件", []),
        (
            "slack",
            "proxy first",
            ("flip the proxy", "bo", "3/4"),
            "no 404",
            [("tasks[2].due", "unclear_date")],
        ),
    ],
)
def test_a_pasted_plan_is_read(name, chosen, last_task, expected, problems):
    checked = pasted(name)
    raw, task = checked.raw, checked.raw.tasks[-1]
    assert faults(checked) == problems
    assert (raw.alternatives.chosen, raw.verification[0].expected) == (chosen, expected)
    assert (task.title, task.owner, task.due) == last_task


def test_the_optional_parts_are_read():
    notion, confluence = pasted("notion").plan, pasted("confluence").plan
    assert notion.goal.statement.endswith("In scope: App logs")
    assert notion.goal.non_goals == ("Audit logs",)
    assert notion.risks == ("Restores take 12 hours\nMitigation: keep 30 days hot",)
    assert notion.open_questions == ("Who owns the bill?",)
    assert [(x.title, x.done) for x in notion.tasks[0].steps] == [
        ("draft", True),
        ("review", False),
    ]
    assert confluence.background == "The root expires in May."
    assert confluence.rollback == "Put the old bundle back."
    assert "# as root\nmake root" in confluence.tasks[0].details


@pytest.mark.parametrize(
    ("name", "ids", "completed", "steps", "last_waits_for"),
    [
        ("spec-kit", "t001 t002 t003 t004 t005", 1, 0, ("t004",)),
        ("kiro", "1 2 2-1 3 4", 2, 5, ("3",)),
        ("openspec", "1-1 1-2 2-1 2-2 3-1", 1, 0, ()),
        ("cursor", "theme-tokens toggle 3f2a", 1, 0, ()),
        ("claude-code", "step-1-add-the step-2-wire-it", 0, 2, ()),
    ],
)
def test_a_coding_tools_task_list_is_read(name, ids, completed, steps, last_waits_for):
    tasks = pasted(name).raw.tasks
    assert [task.id for task in tasks] == ids.split()
    assert sum(task.status == "completed" for task in tasks) == completed
    assert sum(len(task.steps) for task in tasks) == steps
    assert tasks[-1].depends_on == last_waits_for


@pytest.mark.parametrize(
    ("choice", "chosen"),
    [
        ("Dump and restore: rejected, too slow\nDual write: chosen, it is safe", "Dual write"),
        ("Dump and restore is too slow, so we go with Dual write", "Dual write"),
        ("~~Dump and restore~~ Dual write, because it is safe", "Dual write"),
        ("不选 Dump and restore，选 Dual write，因为安全", "Dual write"),
        ("Dual write: safe. If it drifts we go with Dump and restore", "Dual write"),
        ("Dual write: no downtime, unlike Dump and restore", "Dual write"),
        ("(x) Dump and restore - slow\n(/) Dual write - safe", "Dual write"),
        ("Dump and restoreではなく Dual write にする。安全だから。", "Dual write"),
        ("Dump and restore - won't work. We use Dual write, it is safe", "Dual write"),
        ("Dual write: safe. Use Dump and restore only as a fallback", "Dual write"),
        ("Dump and restore（不推荐），Dual write（推荐）：安全", "Dual write"),
        ("Dump and restore: slow. Dual write instead", None),
        ("Dump and restore: slow. That leaves Dual write", None),
        ("Dump and restore: we decided against this", None),
        ("Dump and restore：停止が長いため不採用", None),
        ("Dump and restore: three hours\nDual write: none", None),
        ("Dump and restore: quick. We chose Dual write", None),
        ("Dump and restore: rejected", None),
    ],
)
def test_an_option_is_not_chosen_for_being_named_first(choice, chosen):
    checked = check_text(markdown(CHOICE, choice))
    assert checked.raw.alternatives.chosen == (chosen or "")
    assert faults(checked) == ([] if chosen else [("alternatives.chosen", "unclear_choice")])


@pytest.mark.parametrize(
    "rating",
    [
        "Risk: Low",
        "**Risk:** 🟡 medium-high",
        "风险：较低",
        "リスク：中",
        "Risk: Low (it only reads)",
    ],
)
def test_a_rating_is_no_way_to_fail(rating):
    checked = check_text(markdown(FAILURE, rating))
    assert faults(checked) == [("tasks[0].assumeReasons", "too_few")]
    assert rating in checked.raw.tasks[0].details


@pytest.mark.parametrize(
    ("typed", "kept", "ambiguous"),
    [
        ("10 March 2026", "2026-03-10", False),
        ("25/12/2026", "2026-12-25", False),
        ("2026年3月4日", "2026-03-04", False),
        ("March 2026", "March 2026", False),
        ("3月4日", "3月4日", False),
        ("1-2 weeks", "1-2 weeks", False),
        ("03.04.2026", "03.04.2026", True),
        ("by 3/4", "by 3/4", True),
    ],
)
def test_a_date_is_never_guessed(typed, kept, ambiguous):
    assert (tidy_date(typed), is_ambiguous(typed)) == (kept, ambiguous)


def test_a_phase_is_no_task():
    text = markdown("## Tasks\n", "## Tasks\n### Phase 1\n").replace("[ ] ", "")
    assert check_text(text).plan == PLAN.but(notes="### Phase 1")


def test_closing_to_dos_are_the_tasks():
    text = "# Plan\n## Steps\n1. Think\n## Open questions\n- Why?\n### To-dos\n- [ ] A\n- [x] B"
    raw = check_text(text).raw
    assert ([task.title for task in raw.tasks], raw.open_questions) == (["A", "B"], ("Why?",))
    assert "1. Think" in raw.notes


def test_the_rest_of_a_long_item_goes_to_its_details():
    first, rest = "Copy every one of the existing rows to the new host.", "Then look. " * 50
    task = check_text(markdown("Copy the existing rows", f"{first} {rest}")).plan.tasks[0]
    assert (task.title, task.details) == (first, rest.strip())


def test_a_check_that_names_every_task_is_not_copied_for_each():
    ids = [f"t{number}" for number in range(100)]
    tasks = "".join(f"- {x}: Copy {x}\n  - {FAILURE}\n  - done when: 0 rows differ\n" for x in ids)
    check = f"- {', '.join(ids)}: {'Count the rows. ' * 200}\n  - expect: 0 rows differ\n"
    text = markdown("## Tasks\n", f"## Tasks\n{tasks}").replace("- all:", f"{check}- all:")
    plan = check_text(text).plan
    assert len(plan.model_dump_json()) < 3 * len(text)
    assert check_text(to_markdown(plan)).plan == plan


def test_combining_marks_are_sorted_only_among_their_neighbours():
    assert "\u0301\u0316" in folded("x" + "\u0301\u0316" * 1000)


def test_a_plan_without_optional_parts_does_not_mention_them():
    assert "notes" not in PLAN.model_dump_json() + to_markdown(check_text(MARKDOWN).plan).lower()
    assert "owner" not in str(short_drafting_prompt("Move billing", "en").schema)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("- **Copy** — @Jo Park — due @April 3, 2027", {"owner": "Jo Park", "due": "2027-04-03"}),
        ("- Copy rows @Mark 3/14", {"owner": "Mark", "due": "3/14"}),
        ("- Copy\n  owner: @dana, due Friday", {"owner": "dana", "due": "Friday"}),
        ("- 复制（负责人：李四，依赖①）", {"owner": "李四", "depends_on": ("export",)}),
        ("- 複製【担当：佐藤】【期限：3/10】", {"title": "複製", "owner": "佐藤", "due": "3/10"}),
        ("- 複製\n  先行：（1）", {"depends_on": ("export",)}),
        ("- Copy (depends on steps 1 and 2)", {"depends_on": ("export", "check")}),
        ("- Copy ✅", {"status": "completed"}),
        ("- Copy\n  Status: blocked", {"status": "pending", "details": "Status: blocked"}),
        ("- [-] 3. Copy\n  - _Requirements: 1.2_", {"status": "in_progress"}),
        ("- [-] 3. Copy", {"status": "skipped"}),
    ],
)
def test_what_is_said_beside_a_task_is_read(typed, read):
    task = check_text(f"## Tasks\n- Export\n- Check\n{typed}").raw.tasks[2]
    assert {name: getattr(task, name) for name in read} == read


@pytest.mark.parametrize(
    ("heading", "constraints"),
    [("Assumptions & Constraints", 1), ("前提・制約", 1), ("Who is affected", 0)],
)
def test_an_unmarked_heading_ends_the_list_above_it(heading, constraints):
    raw = check_text(f"Goal\nMove\nNon-goals\n● Phones\n{heading}\n● *Hard* - All staff").raw
    assert raw.goal.non_goals == ("Phones",)
    assert [(x.kind, x.text) for x in raw.constraints] == [("hard", "All staff")] * constraints
    assert constraints or "All staff" in raw.notes


def test_a_plan_that_is_reversible_only_in_part_is_asked_about():
    checked = check_text(markdown("reversible: yes", "reversible: yes, except for the drop"))
    assert faults(checked) == [("reversible", "missing")]


def test_a_label_within_an_owner_survives_writing():
    plan = PLAN.but(tasks=(PLAN.tasks[0].but(owner="Ana, due east"), PLAN.tasks[1]))
    assert check_text(to_markdown(plan)).plan == plan


def test_a_comment_within_a_line_is_named_or_kept():
    text = markdown("Copy the existing rows", "Copy the existing rows <!-- and drop them -->")
    assert [each.code for each in check_text(text).set_aside] == ["plan.comments_left_out"]
    assert "and drop them" in check_text(text, whole=True).plan.notes
