from collections import Counter

import pytest

from core.council.units import Stance
from core.evaluation.cases import BadCases, PlainCase, TierCase, load_cases, sample

LINE = '{"question": "养猫吗？", "expected": "approve"}'


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "cases.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_cases([path])

    return read


def test_the_built_in_cases_cover_every_measure_of_the_model():
    kinds = Counter(type(case).__name__ for case in load_cases([]))
    assert kinds == {
        "PlainCase": 50,
        "DilemmaCase": 15,
        "TierCase": 120,
        "MessageCase": 80,
        "ChoiceCase": 12,
        "DocumentCase": 10,
    }


@pytest.mark.parametrize(
    "saved", [LINE, f"\ufeff{LINE}\r\n\r\n", f"\n  {LINE}\r", LINE.replace("approve", " Approve")]
)
def test_a_file_reads_the_same_however_it_was_saved(read, saved):
    assert read(saved) == [PlainCase(question="养猫吗？", expected=Stance.APPROVE)]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('{"question": "Go?"', "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "a case is an object"),
        ('{"question": "Go?"}', "expected: Field required"),
        ('{"question": " ", "expected": "approve"}', "question:"),
        ('{"text": "Go?", "kind": "odd"}', "either_or"),
        ('{"text": "Go?", "critcal": true}', '"critcal" is no label'),
        ('{"question": "Which?", "options": ["a", "b"], "best": 2}', "from 0 to 1"),
        ('{"question": "Go?", "for": "It is safe."}', "against:"),
    ],
    ids=range(9),
)
def test_a_bad_line_is_named(read, line, told):
    with pytest.raises(BadCases, match=f"cases.jsonl:2: .*{told}"):
        read(f"{LINE}\n{line}\n")


@pytest.mark.parametrize(("content", "told"), [("\n", "no cases"), (LINE.encode("gbk"), "UTF-8")])
def test_a_bad_file_is_named(read, content, told):
    with pytest.raises(BadCases, match=told):
        read(content)


def test_a_sample_has_every_label_and_grows_without_changing():
    cases = [TierCase(text=f"Question {n}?", critical=n < 5) for n in range(50)]
    assert [case.critical for case in sample(cases, 2)] == [True, True, False, False]
    assert set(sample(cases, 2)) < set(sample(cases, 3))
