import pytest

from core.locales import Refusal
from core.method.checking import check_text
from tests.core.method.samples import MARKDOWN, PLAN


@pytest.mark.parametrize(
    "junk",
    ["a\n" * 100_000, MARKDOWN + "- a\n" * 50_000, "\n".join(map(str, range(30_000)))],
    ids=["tiny", "after a plan", "distinct"],
)
def test_junk_of_very_many_lines_is_refused(junk):
    with pytest.raises(Refusal, match="too_many_lines"):
        check_text(junk)


def test_very_many_blank_lines_change_no_reading_and_no_line_number():
    assert check_text("\n" * 100_000 + MARKDOWN).plan == PLAN
    vague = MARKDOWN.replace("Row counts match in both databases", "Works well")
    [near], [far] = (check_text("\n" * gap + vague).problems for gap in (0, 100_000))
    assert far.line == near.line + 100_000
