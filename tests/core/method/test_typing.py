"""Plans as people type them into the form, each also read as a file."""

import pytest

from core.locales import Language, say
from core.method.checking import check_fields, check_text, join_fields
from core.method.problems import FORM_FIELDS
from tests.core.method.samples import MARKDOWN, PLAN, faults, markdown
from tests.core.method.test_fields import FORM

DONE = "\nfails if: A lock\ndone when: Row counts match\n"
ASSESSED = "\nreversible: yes\nconfidence: low"


def check(**typed):
    checked = check_fields(FORM | typed)
    assert check_text(join_fields(FORM | typed, Language.EN)).raw == checked.raw
    return checked


def plan(**typed):
    checked = check(**typed)
    assert faults(checked) == []
    return checked.plan


@pytest.mark.parametrize("text", ["一、二线城市门店全部上线", "3、4月完成迁移"])
def test_an_enumeration_is_no_list_number(text):
    assert plan(goal=f"{text}\n非目标：\n三、四线城市").goal.statement == text


def test_a_number_among_its_neighbours_is_a_list_number():
    assert plan(goal="迁移\n非目标：\n1、发票\n2、3月报表").goal.non_goals == ("发票", "3月报表")


@pytest.mark.parametrize(
    "typed",
    ["硬性：a；软性：b", "hard: a soft: b", "Hard:\n- a\nSoft:\n- b", "### 必須\n・a\n希望\n・b"],
)
def test_constraints_share_a_line_or_a_kind(typed):
    found = [(each.kind, each.text) for each in plan(constraints=typed).constraints]
    assert found == [("hard", "a"), ("soft", "b")]


@pytest.mark.parametrize(
    "typed",
    [
        "Sync\nPros:\n- a\n- b\nCons:\n- c\nDump\nPros:\n- d\nCons:\n- e",
        "- Sync\n- Pros:\n- a\n- b\n- Cons:\n- c\n- Dump\n- Pros: d\n- Cons: e",
        "1. Sync\n**Pros**\n* a\n* b\n❌ Cons: c\n2. Dump\n✅ Pros: d\n❌ Cons: e",
        "Sync\nメリット：\n・a\n・b\nデメリット：c\nDump，优点：d；缺点：e",
    ],
)
def test_a_list_needs_no_indentation_under_its_label(typed):
    options = plan(options=f"{typed}\nChoice: Sync: Safe").alternatives.options
    assert [(o.name, o.pros, o.cons) for o in options] == [
        ("Sync", "a\nb", "c"),
        ("Dump", "d", "e"),
    ]


@pytest.mark.parametrize(
    ("name", "choice"),
    [
        *(("Option A: Sync", each) for each in ("Option A: x", "A, because x", "Sync. x")),
        *(("方案一：双写", each) for each in ("方案一，理由：x", "双写。x", "方案一（双写）：x")),
        *(("双写", each) for each in ("双写（x）", "双写，x", "1: x")),
    ],
)
def test_the_choice_may_name_its_option_in_short(name, choice):
    found = plan(options=f"{name}\npros: a\ncons: b\nDump\npros: c\ncons: d\nChoice: {choice}")
    assert (found.alternatives.chosen, found.alternatives.reason) == (name, "x")


@pytest.mark.parametrize(
    ("head", "name"),
    [("copy - Copy rows", "copy"), ("备份：导出全部数据", "备份"), ("Step 1: Copy", "step 1")],
)
def test_a_task_is_found_by_its_label(head, name):
    typed = f"{head}\nfails if:\n- lock\n- disk\ndone when:\n0 rows differ\nGo\nafter: {name}{DONE}"
    first, second = plan(tasks=typed).tasks
    assert (first.assume_reasons, first.done_when) == (("lock", "disk"), "0 rows differ")
    assert second.depends_on == (first.id,)


@pytest.mark.parametrize(
    ("head", "tasks"),
    [
        ("copy - Count", ["copy"]),
        ("[switch] Count", ["switch"]),
        ("copy, switch: Count", ["copy", "switch"]),
        ("cpy - Count", ["cpy"]),
    ],
)
def test_a_check_covers_only_the_tasks_it_names(head, tasks):
    found = check(verification=f"{head}; expect: 0 rows{ASSESSED}").raw.verification
    assert [(v.task, v.check, v.expected) for v in found] == [(t, "Count", "0 rows") for t in tasks]


@pytest.mark.parametrize("word", ["None", "n/a", "なし", "无", "TBD"])
def test_none_is_not_at_least_one(word):
    checked = check(goal=f"Move\nNon-goals: {word}", tasks=FORM["tasks"].replace("A lock", word))
    assert faults(checked) == [("goal.nonGoals", "too_few"), ("tasks[0].assumeReasons", "too_few")]
    assert all(f"“{word}” does not count" in x.message.say(Language.EN) for x in checked.problems)


@pytest.mark.parametrize("word", ["unknown", "low", "very low risk", "P1", "较低"])
def test_a_rating_after_our_own_label_is_no_way_to_fail(word):
    [problem] = check(tasks=FORM["tasks"].replace("A lock", word)).problems
    assert problem.message.say(Language.EN).startswith(f"“{word}” does not count. Name at least")


@pytest.mark.parametrize("marks", ["## ", ""])
@pytest.mark.parametrize(
    "changes",
    [
        {"- Dual write": "- Option: Dual write", "- Dump and": "- Option: Dump and"},
        {"- Dual write": "Option:\nDual write", "- Dump and": "Option:\nDump and"},
        {"Dual write: It": "Option:\nDual write\nReason: It"},
        {"## Tasks": "## Open questions\n- Which host?\nOption:\n- The old one\n## Tasks"},
    ],
)
def test_the_label_option_is_neither_an_option_nor_their_heading(changes, marks):
    text = MARKDOWN
    for old, new in changes.items():
        text = text.replace(old, new)
    checked = check_text(text.replace("## ", marks))
    assert faults(checked) == []
    names = [option.name.removeprefix("Option: ") for option in checked.plan.alternatives.options]
    assert names == ["Dual write", "Dump and restore"]
    assert checked.plan.alternatives.chosen.endswith("Dual write")


@pytest.mark.parametrize("typed", ["可逆：是的\n置信度：较高", "可逆性：あり、確信度：高め"])
def test_everyday_answers_are_understood(typed):
    found = plan(verification=f"all: Count\nexpect: 0 rows\n{typed}")
    assert (found.reversible, found.confidence) == (True, "high")


def test_a_remark_on_an_answer_is_kept_as_a_note():
    found = check_text(markdown("medium", "medium (untested)")).plan
    assert found == PLAN.but(notes="- confidence: medium (untested)")


@pytest.mark.parametrize(
    "text",
    [
        markdown("[ ]", r"\[ \]"),
        markdown("## Tasks", "## ✅ Tasks").replace("## Goal", "## 🎯 Goal"),
        "".join(f"> {line}" for line in MARKDOWN.splitlines(keepends=True)),
    ],
    ids=["escaped", "emoji", "quoted"],
)
def test_what_editors_add_is_ignored(text):
    assert check_text(text).plan == PLAN


@pytest.mark.parametrize("language", Language)
def test_the_labels_of_the_form_are_headings(language):
    parts = (f"## {say(language, f'method.field_{name}')}\n{FORM[name]}" for name in FORM_FIELDS)
    assert check_text("\n".join(parts)).plan == plan()


@pytest.mark.parametrize(
    "text", ["Risk: of other teams", "Rollback: of old data", "风险：别的团队"]
)
def test_a_non_goal_may_start_like_an_optional_section(text):
    from_list = MARKDOWN.replace("## Non-goals\n", f"Non-goals:\nReports\n{text}\n")
    assert check_text(from_list).plan.goal.non_goals == ("Reports", text, *PLAN.goal.non_goals)
