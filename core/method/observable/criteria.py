"""Whether a done-criterion names something that a person could check.

Nobody can list every good criterion, but empty talk has a small vocabulary. So unlisted words count
as substance, and a criterion is refused when it has none, or when vague words outweigh it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from core.method.observable.vocabulary import Kind, Term, terms_of
from core.text.folding import normalized

_LINK = re.compile(r"(?:https?://|www\.)[!-;=?-~]+")
_BLANK_TO_FILL = re.compile(r"(?<!\w)<[^\W\d][^<>=\s]*(?: [^<>=\s]+)+>")  # "<a commit hash>"
_DECORATION = re.compile(r"(?<![a-z0-9]):[a-z0-9_+-]{2,40}:|^[ \t]*\d{1,2}[.)、](?!\d)", re.M)
_CODE = re.compile(
    r"(?<=\w) (?:--[a-z]|-[a-z]{1,3}\b)"  # a flag
    r"|[a-z0-9]_[a-z0-9]|\b[a-z]{2,20}[A-Z][a-z]{2}|\w\(\)"  # an identifier
    r"|[a-z]{2}[A-Z][a-z]+[A-Z]"  # a class name; one hump alone is often a brand
    r"|[a-z0-9]\.(?:md|txt|py|[jt]sx?|json|ya?ml|toml|csv|sql|sh|log|pdf|html|docx?|xlsx?|pptx?)\b"
    r"|(?<![\w/])/[a-z]{2}",  # a path
    re.ASCII,
)

_VAGUE = (Kind.PRAISE, Kind.DEGREE, Kind.EFFORT)
_STATING = (Kind.EVENT, Kind.FACT, Kind.DONE, Kind.NUMBER)
_OPENING = 150
_EVENT_WORTH = 2.0  # in words of subject
_FIRST_VAGUE_COST = 5.0
_NEXT_VAGUE_COST = 2.0
_LEAST_SUBJECT = 1.0  # when the text states a fact: "keys returned"
_LEAST_ASSURED = 2.0  # when it only says that something works
_LEAST_UNSTATED = 2.5  # when it does neither, and may be an unlisted idiom or adjective


def is_observable(text: str) -> bool:
    """Refuse empty talk in English, Chinese and Japanese, and accept everything else."""
    if len(text) > 2 * _OPENING and is_observable(text[:_OPENING]):
        return True  # the rest of a long text need not be read
    text = _DECORATION.sub(" ", _LINK.sub(" ", normalized(text)))
    text = _BLANK_TO_FILL.sub(" ", text)
    terms = terms_of(text)
    if _CODE.search(text) and _sizes(terms)[Kind.SUBJECT]:
        return True
    clauses = [list(clause) for _, clause in groupby(terms, lambda term: term.kind is Kind.BREAK)]
    return any(map(_is_evidence, clauses)) or _has_substance(terms)


def _is_evidence(clause: Sequence[Term]) -> bool:
    """One measurement or plain event is enough, whatever the other clauses say."""
    return _measures(clause) or _reports_event(clause)


def _reports_event(clause: Sequence[Term]) -> bool:
    """An event needs a subject before it: "the page opens" is a result, "open the page" is not."""
    kinds = [term.kind for term in clause]
    if Kind.EVENT not in kinds:
        return False
    event = max(index for index, kind in enumerate(kinds) if kind is Kind.EVENT)
    # In "the stable release is tagged" the vague word only helps to name the subject.
    judges = any(
        kind in _VAGUE and (index > event or kinds[index + 1] is not Kind.SUBJECT)
        for index, kind in enumerate(kinds)
    )
    return not judges and _sizes(clause[:event])[Kind.SUBJECT] >= 1


def _measures(clause: Sequence[Term]) -> bool:
    """Tell a figure that counts something from one that adorns: "110% effort", "90% done"."""
    sizes = _sizes(clause)
    if sizes[Kind.BOUND] and (sizes[Kind.NUMBER] or sizes[Kind.FLOURISH]):
        return bool(sizes[Kind.SUBJECT] or not sizes[Kind.PRAISE] + sizes[Kind.DONE])
    if not sizes[Kind.NUMBER]:
        return False
    if sizes[Kind.PRAISE] or sizes[Kind.EFFORT]:
        return sizes[Kind.SUBJECT] + _EVENT_WORTH * sizes[Kind.EVENT] >= 2
    return bool(sizes[Kind.SUBJECT] or sizes[Kind.DEGREE] or sizes[Kind.EVENT])


def _has_substance(terms: Sequence[Term]) -> bool:
    sizes = _sizes(terms)
    substance = sizes[Kind.SUBJECT] + _EVENT_WORTH * sizes[Kind.EVENT]
    if vague := sum(sizes[kind] for kind in _VAGUE):
        return substance >= _FIRST_VAGUE_COST + _NEXT_VAGUE_COST * (vague - 1)
    if sizes[Kind.ASSURANCE]:
        return sizes[Kind.SUBJECT] >= 1 and substance >= _LEAST_ASSURED
    if any(sizes[kind] for kind in _STATING) or _is_foreign(sizes):
        return substance >= _LEAST_SUBJECT
    return substance >= _LEAST_UNSTATED


def _is_foreign(sizes: dict[Kind, float]) -> bool:
    """Two words or more, none of them listed: probably another language."""
    return sizes[Kind.SUBJECT] >= 2 and not sizes[Kind.FILLER] + sizes[Kind.FLOURISH]


def _sizes(terms: Iterable[Term]) -> dict[Kind, float]:
    sizes: dict[Kind, float] = defaultdict(float)
    for term in terms:
        sizes[term.kind] += term.size
    return sizes
