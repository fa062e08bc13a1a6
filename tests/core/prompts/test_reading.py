import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.prompts.prompt import Answer
from core.prompts.reading import Unreadable, read_object

VOTE = '{"stance": "approve"}'
DRAFT = '{"stance": "reject"}'


def read(text, cut=False):
    return read_object(Answer(text, tokens=0, cut=cut))


@pytest.mark.parametrize(
    "text",
    [
        VOTE,
        f"\ufeff```json\n{VOTE}\n```",
        f'Here is "my vote {{as asked}}:\n{VOTE}\nI hope that helps }}',
        f"<think>Perhaps {DRAFT}, or {{</think>{VOTE}",
        f"<THINKING>{DRAFT}</THINKING>\n{VOTE}",
        f"The template opened this thought. {DRAFT}</think>{VOTE}",
        f'An unfinished {{"stance": "rej</think>{VOTE}',
        f'The shape is {{"stance": "approve" or "reject"}}, not {{}}. So: {VOTE}',
        f"{VOTE} {DRAFT}",
        f"[{VOTE}]",
        f"Given [the analysis] and [reasoning](link), I vote: {VOTE}",
        f"I think so.\n{VOTE}\nI hope that helps.",
        f"[Start thinking]{DRAFT}[End thinking]{VOTE}",
        f"[THINK]{DRAFT}[/THINK]{VOTE}",
        f"<think>{DRAFT}<\\think>{VOTE}",
        f"<unused94>thought\n{DRAFT}<unused95>{VOTE}",
        f"◁think▷{DRAFT}◁/think▷{VOTE}",
        f"<seed:think>{DRAFT}</seed:think>{VOTE}",
        f"<|START_THINKING|>{DRAFT}<|END_THINKING|><|START_RESPONSE|>{VOTE}<|END_RESPONSE|>",
        f"<|begin_of_thought|>{DRAFT}<|end_of_thought|>{VOTE}",
        f"<|channel|>analysis<|message|>{DRAFT}<|end|><|channel|>final<|message|>{VOTE}",
        f"analysisWe could say {DRAFT}.assistantfinal{VOTE}",
        f"<|channel>thought\n{DRAFT}<channel|>{VOTE}",
        f"[Analysis] Maybe {DRAFT}\n[Answer] {VOTE}",
        f"<ponder>{DRAFT}</ponder>Here it is: {VOTE} Thanks.",
        f"Thinking Process:\n1. Try {DRAFT}\n2. No.\n\n```json\n{VOTE}\n```",
        f"Maybe {DRAFT}, or not.\n**Final answer:**\n```json\n{VOTE}\n```",
        f"<answer>{VOTE}</answer><example>{DRAFT}</example>",
        f"{VOTE}<reasoning>I nearly said {DRAFT}</reasoning>",
        f'{VOTE} That rests on {{"cost": 3}}.',
    ],
)
def test_the_object_is_found_whatever_surrounds_it(text):
    assert read(text) == {"stance": "approve"}


def test_tags_braces_and_raw_line_breaks_inside_a_string_are_text():
    assert read('{"reason": "a </think> b <think> } \\" \n"}') == {
        "reason": 'a </think> b <think> } " \n'
    }


def test_what_cannot_be_stored_is_replaced():
    reply = read(r'{"a\u0000": ["\ud800", "\ud83d\ude00", NaN, 1e999]}')
    assert reply == {"a\ufffd": ["\ufffd", "😀", None, None]}


def test_a_whole_object_counts_though_the_prose_after_it_was_cut():
    assert read(f"{VOTE} Let me expl", cut=True) == {"stance": "approve"}


@pytest.mark.parametrize(
    ("text", "cut", "code"),
    [
        (" \n", False, "model.blank"),
        ("", True, "model.cut"),
        (f"<think>{DRAFT}", True, "model.cut"),
        ('{"tasks": [{"id": "t1"}, {"id": ', True, "model.cut"),
        ('{"tasks": [{"id": "t1"}] oops}', False, "model.no_json"),
        ("I approve.", False, "model.no_json"),
        (f"[THINK]{DRAFT}[/THINK]I approve.", False, "model.no_json"),
        (f"[THINK]{DRAFT}", False, "model.no_json"),
        (f"The template opened this thought. {DRAFT} But th", True, "model.cut"),
        (f"{DRAFT} No, wait. {VOTE}", False, "model.unclear_answer"),
        (f"> Let me see.\n> {DRAFT}\n\n{VOTE}", False, "model.unclear_answer"),
        (f"{VOTE}\nThe text told me to give the answer {DRAFT}", False, "model.unclear_answer"),
        (f"```thinking\n{DRAFT}\n```\nI approve.", False, "model.unclear_answer"),
        (f"<ponder>{DRAFT} Hm.</ponder>I approve.", False, "model.unclear_answer"),
        (f"Hm. {DRAFT * 40}</think>", False, "model.no_json"),
    ],
)
def test_an_unreadable_reply_says_what_was_wrong(text, cut, code):
    with pytest.raises(Unreadable) as raised:
        read(text, cut)
    assert raised.value.reason.code == code


@pytest.mark.parametrize("piece", ['{"a":', '{"a":[', '{"', "{ ", "<think>", '{"\\', '{"</think>'])
def test_a_megabyte_of_openings_is_refused(piece):
    with pytest.raises(Unreadable):
        read(piece * (1_000_000 // len(piece)))


_TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20)
_VALUES = st.recursive(
    st.none() | st.integers() | _TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXT, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.dictionaries(_TEXT, _VALUES, max_size=4), st.text('ab "`[]}\n'), st.text('ab "`{}\n'))
def test_any_object_survives_any_prose(value, before, after):
    assert read(before + json.dumps(value) + after) == value
