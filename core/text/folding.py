"""Unicode normalisation in linear time."""

import re
import unicodedata
from itertools import pairwise
from typing import Literal

# Whatever is or becomes a combining mark, among other symbols. No language stacks this many.
_MANY_MARKS = re.compile(r"(?:[^\x00-\x7f\w]|[\uff9e\uff9f]){32}")


def normalized(text: str, form: Literal["NFKC", "NFKD"] = "NFKC") -> str:
    """Python sorts a run of combining marks in quadratic time, so a long run goes in pieces."""
    if text.isascii():
        return text
    cuts = [0, *(run.end() for run in _MANY_MARKS.finditer(text)), len(text)]
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pairwise(cuts))
