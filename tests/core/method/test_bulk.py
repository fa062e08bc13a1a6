import pytest

from core.locales import Refusal
from core.method.checking import check_fields, check_text
from core.method.notation import outline
from tests.core.method.samples import MARKDOWN, PLAN


@pytest.mark.parametrize(
    "junk",
    ["a\n" * 100_000, MARKDOWN + "- a\n" * 50_000, "\n".join(map(str, range(30_000)))],
    ids=["tiny", "after a plan", "distinct"],
)
def test_junk_of_very_many_lines_is_refused(junk):
    with pytest.raises(Refusal, match="too_many_lines"):
        check_text(junk)
    with pytest.raises(Refusal, match="too_many_lines"):
        check_fields({"tasks": junk})


def test_thousands_of_tasks_are_refused_before_they_are_read(monkeypatch):
    monkeypatch.delattr(outline, "of_text")
    tasks = "".join(f"- t{n}: Go\nfails if: A{n}\ndone when: B\n" for n in range(6000))
    with pytest.raises(Refusal, match="too_many_tasks") as refused:
        check_text(MARKDOWN.replace("## Tasks\n", f"## Tasks\n{tasks}"))
    assert refused.value.reason.args["count"] == 6002


def test_very_many_blank_lines_change_no_reading_and_no_line_number():
    assert check_text("\n" * 100_000 + MARKDOWN).plan == PLAN
    vague = MARKDOWN.replace("Row counts match in both databases", "Works well")
    [near], [far] = (check_text("\n" * gap + vague).problems for gap in (0, 100_000))
    assert far.line == near.line + 100_000
