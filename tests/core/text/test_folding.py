import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.ledger.decision_columns import folded
from core.text.folding import normalized
from core.text.lexicon import tokenize


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text(max_size=31), st.sampled_from(["NFKC", "NFKD"]))
def test_ordinary_text_is_normalised_as_python_does_it(text, form):
    assert normalized(text, form) == unicodedata.normalize(form, text)


@pytest.mark.parametrize("fold", [normalized, folded, tokenize])
@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0301\uff9e", "\u0f73\u0f71"])
def test_a_long_run_of_marks_is_never_sorted_whole(fold, marks, monkeypatch):
    lengths, normalize = [0], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, text: lengths.append(len(text)) or normalize(form, text),
    )
    assert fold("a" + marks * 500)
    assert max(lengths) <= 33
