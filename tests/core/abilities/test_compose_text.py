import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.abilities.compose_text import ComposeText, Composition, Kind, lay_out
from core.abilities.settings import AbilitySettings

compose = ComposeText(AbilitySettings(_env_file=None)).use


async def test_a_notice_is_laid_out_as_markdown():
    call = await compose(
        {
            "kind": "Notice",
            "title": "Old tables\ngo on Friday",
            "audience": "the data team",
            "tone": "calm",
            "body": "A backup is kept for < 90 days.",
            "sections": [{"heading": "To do", "body": None, "items": ["- Check", "Reply"]}],
        }
    )
    assert call.output == (
        "# Old tables go on Friday\n\n"
        "> Notice · For: the data team · Tone: calm\n\n"
        "A backup is kept for < 90 days.\n\n"
        "## To do\n\n"
        "- Check\n- Reply\n"
    )


@pytest.mark.parametrize(
    "steps",
    [
        {"body": "- Back up\n\n- [ ] Drop"},
        {"sections": ["Back up", "Drop"]},
        {"sections": [{"bullets": ["Back up", "Drop"]}]},
    ],
)
async def test_a_checklist_gets_boxes_however_its_steps_are_given(steps):
    call = await compose({"kind": "checklist", "title": "Friday", **steps})
    assert call.output == "# Friday\n\n> Checklist\n\n- [ ] Back up\n- [ ] Drop\n"


async def test_a_letter_greets_once_in_its_own_language():
    letter = {"kind": "letter", "title": "道歉信", "audience": "各位客户"}
    assert "致各位客户：" in (await compose(letter | {"body": "我们很抱歉。"})).output
    assert "致" not in (await compose(letter | {"body": "亲爱的朋友：\n我们很抱歉。"})).output


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ({"body": "Text"}, "title: Field required"),
        ({"title": "T", "body": "Text", "kind": "poem"}, "'notice', 'letter'"),
        ({"title": "T", "sections": [{"prose": "Text"}]}, "sections.0.prose"),
        ({"title": "T", "body": " "}, "empty"),
        ({"title": "T", "body": "x" * 8000}, "under 8000 characters"),
    ],
)
async def test_bad_arguments_come_back_as_something_to_mend(args, words):
    call = await compose(args)
    assert (call.ok, call.args) == (False, args)
    assert words in call.output


_TEXT = st.lists(st.sampled_from(["<", "img", "!", "[", "](x)", "\\", "\n", "a"]), min_size=1).map(
    "".join
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from(Kind), _TEXT, _TEXT)
def test_no_draft_holds_html_or_an_image(kind, title, body):
    markdown = lay_out(
        Composition(kind=kind, title=f"a{title}", body=f"<img{body}![", sections=[body])
    )
    assert "<img" not in markdown
    assert "![" not in markdown
