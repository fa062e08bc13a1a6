import re

import pytest

from core.method.checking import check_fields, check_text, is_our_notation, split_fields
from tests.core.method.samples import JSON, MARKDOWN, PLAN, faults, markdown


def translated(words):
    text = MARKDOWN
    for english, other in zip(ENGLISH.split("|"), words.split("|"), strict=True):
        text = re.sub(rf"(?m)(?:(?<=## )|(?<=- )|(?<=: )){english}(?=:|$)", other, text)
    return text.replace(": ", "：")


ENGLISH = (
    "Goal|Non-goals|Constraints|Options|Choice|Tasks|Verification|Assessment|hard|soft|pros|cons"
    "|after|fails if|done when|artifacts|all|expect|reversible|confidence|yes|medium"
)
FLAT = re.sub(r"(?m)^ +", "", MARKDOWN)
BARE = re.sub(r"(?m)^(## |- (\[ \] )?)", "", FLAT)
TYPINGS = {
    "as given": MARKDOWN,
    "stars": MARKDOWN.replace("- ", "* "),
    "dots": MARKDOWN.replace("- ", "•"),
    "numbers": re.sub(r"(?m)^- ", "1. ", MARKDOWN),
    "Chinese numbers": re.sub(r"(?m)^- ", "（1）", MARKDOWN).replace("## ", "一、"),
    "no bullets": MARKDOWN.replace("- [ ] ", "").replace("- ", ""),
    "no indentation": FLAT,
    "nothing but words": BARE,
    "tabs": MARKDOWN.replace("  ", "\t"),
    "no-break spaces": MARKDOWN.replace(" ", "\xa0"),
    "all indented": re.sub(r"(?m)^", "    ", MARKDOWN),
    "capitals": re.sub(r"(?m)^## .*|(?<=- )[a-z ]+:|yes|medium", lambda m: m[0].upper(), MARKDOWN),
    "capital ids": MARKDOWN.replace("copy", "Copy"),
    "blank lines": MARKDOWN.replace("\n", "\n\n"),
    "no blank lines": MARKDOWN.replace("\n\n", "\n"),
    "a title": "# Move billing\n\n" + MARKDOWN,
    "a title like a heading": "# Goal: a new database\n" + MARKDOWN,
    "an underlined title": "Move billing\n============\n" + BARE,
    "Windows": "\ufeff" + MARKDOWN.replace("\n", "  \r\n"),
    "old Mac": MARKDOWN.replace("\n", "\r"),
    "full-width colons": MARKDOWN.replace(": ", "："),
    "bold": re.sub(r"(?<=- )([a-z ]+:)", r"**\1**", re.sub(r"## (.*)", r"**\1**", MARKDOWN)),
    "bold names": MARKDOWN.replace("Dual write", "**Dual write**"),
    "headings with colons": re.sub(r"## (.*)", r"\1:", MARKDOWN),
    "inline headings": re.sub(r"## (Goal|Non-goals|Choice)\n(- )?", r"\1: ", MARKDOWN),
    "tasks as subheadings": MARKDOWN.replace("- [ ] ", "### "),
    "wrapped": markdown("locks the", "locks\n    the").replace("only P", "only\nP"),
    "a list under a label": markdown("fails if: The", "fails if:\n    - The"),
    "kinds in brackets": re.sub("soft: (.*)", r"\1 (soft)", markdown("hard:", "[hard]")),
    "because": markdown("write: It", "write, because It"),
    "the reason below": markdown("write: It", "write\nIt"),
    "after a title": markdown("after: copy", "after: copy the existing rows"),
    "after a number": markdown("after: copy", "after: #1"),
    "after nothing": markdown("existing rows\n", "existing rows\n  - after: none\n"),
    "a star for all": markdown("- all:", "- *:"),
    "a check of no task": markdown("- all:", "-"),
    "fenced": f"```markdown\n{MARKDOWN}```\n",
    "fenced JSON": f"```json\n{JSON}```",
    "JSON from Windows": "\ufeff" + JSON.replace("\n", "\r\n"),
    "Chinese": translated(
        "目标|非目标|约束|方案比较|选择|任务|验证|评估|硬|软|优点|代价"
        "|依赖|失败原因|完成判定|产物|整体|预期|可逆性|置信度|是|中"
    ),
    "Japanese": translated(
        "ゴール|やらないこと|制約|選択肢|決定|タスク|検証|評価|必須|希望|メリット|デメリット"
        "|依存|リスク|完了条件|成果物|全体|期待結果|可逆|確信度|はい|中"
    ),
}


@pytest.mark.parametrize("typing", TYPINGS)
def test_peoples_typing_gives_the_same_plan(typing):
    text = TYPINGS[typing]
    assert is_our_notation(text)
    for checked in (check_text(text), check_fields(split_fields(text))):
        assert faults(checked) == []
        assert checked.plan == PLAN


def test_tasks_with_no_id_get_one():
    text = markdown("copy: ", "").replace("switch: Point the service at PostgreSQL", "切换：服务")
    first, second = check_text(text.replace("after: copy", "after: 1")).plan.tasks
    assert (first.id, second.id) == ("copy-the-existing-rows", "task-2")
    assert (second.title, second.depends_on) == ("切换：服务", (first.id,))


@pytest.mark.parametrize("title", ["Meet at 10:30", "Step 2: go live", "https://example.com is up"])
def test_a_colon_in_a_title_makes_no_id(title):
    text = markdown("switch: Point the service at PostgreSQL", title)
    assert check_text(text).plan.tasks[1].title == title


def test_lists_take_any_comma():
    text = markdown("docs/cutover.md", "a.md，b.md、c d.md, e.md")
    assert check_text(text).plan.tasks[1].artifacts == ("a.md", "b.md", "c d.md", "e.md")


def test_a_task_may_be_called_like_a_heading():
    plan = check_text(BARE.replace("switch:", "verification:")).plan
    assert [task.id for task in plan.tasks] == ["copy", "verification"]


@pytest.mark.parametrize(
    ("below", "extra"),
    [
        ("One evening of work", "  - cost: 3 days"),
        ("## Tasks", "- fails if: Nothing"),
        ("in both databases", "Ask Bob about this"),
        ("in both databases", "### Second phase"),
        ("the invoice format", "- ~~Reports~~"),
        ("in both databases", "- [ ] ~~Ask legal~~"),
        ("the invoice format", "**Suppliers**\n- Acme"),
        ("confidence: medium", "- budget: small"),
        ("confidence: medium", "## Who pays\nFinance"),
    ],
)
def test_a_line_with_no_place_is_kept_as_a_note_and_named(below, extra):
    text = markdown(f"{below}\n", f"{below}\n{extra}\n")
    for checked in (check_text(text), check_fields(split_fields(text))):
        assert checked.plan.but(notes="") == PLAN
        assert extra.strip() in checked.plan.notes
        assert [each.code for each in checked.set_aside] == ["plan.kept_as_notes"]


@pytest.mark.parametrize(
    ("below", "extra", "field"),
    [
        ("in both databases", "  - done when: 3 rows exist", "tasks"),
        ("confidence: medium", "- confidence: low", "verification"),
    ],
)
def test_a_repeated_label_is_reported_and_survives_into_the_form(below, extra, field):
    text = markdown(f"{below}\n", f"{below}\n{extra}\n")
    fields = split_fields(text)
    for checked, source in ((check_text(text), text), (check_fields(fields), fields[field])):
        [problem] = checked.problems
        assert problem.field == field
        assert source.splitlines()[problem.line - 1] == extra


def test_a_title_and_comments_are_named_as_left_out():
    checked = check_text("# Billing\n<!-- Say what\n## Tasks\nfollow -->\n" + MARKDOWN)
    assert checked.plan == PLAN
    assert {each.code for each in checked.set_aside} == {
        "plan.title_left_out",
        "plan.comments_left_out",
    }


@pytest.mark.parametrize("name", ["rollback", "test", "notes", "owner", "steps", "background"])
@pytest.mark.parametrize("typing", ["as given", "nothing but words", "tasks as subheadings"])
def test_a_task_may_be_called_like_an_optional_part(name, typing):
    first, second = PLAN.tasks
    found = check_text(TYPINGS[typing].replace("switch:", f"{name}:")).plan
    assert found == PLAN.but(tasks=(first, second.but(id=name)))


def test_every_problem_has_its_line():
    text = markdown("hard: ", "").replace("after: copy", "after: cpy").replace("yes", "maybe")
    text = text.replace("  - done when: Row counts match in both databases\n", "")
    assert [(p.path, p.line) for p in check_text(text).problems] == [
        ("constraints[0].kind", 8),
        ("tasks[0].doneWhen", 23),
        ("tasks[1].dependsOn[0]", 26),
        ("reversible", 36),
    ]


def test_the_form_needs_no_heading_that_its_field_makes_clear():
    fields = split_fields(re.sub("## (?!Non).*\n", lambda heading: heading[0] + "@", MARKDOWN))
    fields = {name: re.sub("## .*\n@", "", text) for name, text in fields.items()}
    assert "".join(fields.values()).count("##") == 1
    assert check_fields(fields).plan == PLAN


def test_an_empty_form_asks_for_something_in_each_field():
    assert len({problem.field for problem in check_fields({}).problems}) == 5


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        (MARKDOWN.split("## Options")[0], True),
        (markdown("## Constraints", "## Constrains") + "## Notes\nAsk Bob", True),
        ("## Tasks\n- Copy\n  - after: x\n  - fails if: y\n  - done when: z", True),
        (JSON.replace("true,", "true,,"), True),
        ("We should move billing to PostgreSQL next week.", False),
        ("# Queue\n## Context\nSlow.\n## Options\n- A\n- B\n## Decision\nA", False),
        ("## Goal\nShip it.\n## Steps\n1. Build\n2. Deploy", True),
        ("## 任务\n### 一\n依赖：无\n状态：完成\n验收标准：通过\n### 二\n### 三", True),
        ('{"name": "billing", "tasks": []}', False),
        ("", False),
    ],
    ids=range(10),
)
def test_our_notation_is_told_from_other_documents(text, ours):
    assert is_our_notation(text) is ours
