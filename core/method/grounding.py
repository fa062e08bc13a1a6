"""Finding what a model wrote that its source plainly does not say."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from core.locales import Phrase, phrase
from core.method.plan import (
    RawAlternatives,
    RawGoal,
    RawOption,
    RawPlan,
    RawTask,
    RawVerification,
    Status,
)
from core.method.problems import quote
from core.method.text import folded, new_id
from core.text.folding import normalized

_SHARE = 0.6
"""How many of a text's words must be in the document. The rest allows for rewording."""

_MAPPED_SHARE = 0.5
_RANGES_NAMED = 12

_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_TERM = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W\d_{_UNSPACED}]{{3,}})|(\d+)")
_STEM = 5
_GLUE = {"the", "and", "for", "are", "was", "with", "that", "this", "from", "has", "have", "will"}

# These parts are a word or two, or could be any sentence, so the document must bring them up.
_SCOPE = re.compile(
    r"non-?goal|scope|exclud|\bnot\b|n't\b|\bwithout\b|非目标|范围|不做|不包|不涉及|不改|不考虑|暂不"
    r"|対象外|範囲|しない|やらない|含まない"
)
_UNDOING = re.compile(
    r"revers|roll(?:ed)?[ -]?back|revert|undo|回滚|回退|撤回|可逆|戻|ロールバック"
)
_CERTAINTY = re.compile(r"confiden(?!tial)|置信|信心|把握|確信|自信")
_PROGRESS = re.compile(
    r"\[[x~-]\]|[✅✓✔☑]|\bstatus\b|\bdone\b|progress|已完成|进行中|状态|済|進行中"
)


def invented_figures(raw: RawPlan, task: str) -> list[str]:
    """List the goal and constraints that hold a number which the task does not give."""
    given = _terms(task)
    texts = (raw.goal.statement, *(constraint.text for constraint in raw.constraints))
    return [text for text in texts if any(map(str.isdigit, _terms(text) - given))]


def grounded(raw: RawPlan, document: str) -> RawPlan:
    """Leave out of a mapped plan whatever is not in its document."""
    source = _Source(document)
    tasks = _tasks(raw.tasks, source)
    non_goals = raw.goal.non_goals if source.mentions(_SCOPE) else ()
    constraints = {folded(each.text): each for each in raw.constraints if source.kept(each.text)}
    lost = {task.id for task in raw.tasks} - {task.id for task in tasks}
    return RawPlan(
        goal=RawGoal(
            statement=source.kept(raw.goal.statement), non_goals=source.each_kept(non_goals)
        ),
        constraints=tuple(constraints.values()),
        alternatives=_alternatives(raw.alternatives, source),
        tasks=tuple(
            task.but(depends_on=tuple(other for other in task.depends_on if other not in lost))
            for task in tasks
        ),
        verification=_verification(raw.verification, lost, source),
        reversible=raw.reversible if source.mentions(_UNDOING) else None,
        confidence=raw.confidence if source.mentions(_CERTAINTY) else "",
    )


def unmapped(raw: RawPlan, document: str) -> Phrase | None:
    """Name the lines of a document whose words are mostly missing from the plan made of it."""
    held = _terms(raw.model_dump_json(exclude_defaults=True))
    lines = document.splitlines()
    said = [(n, terms) for n, line in enumerate(lines, 1) if (terms := _terms(line))]
    runs = groupby(said, lambda each: len(each[1] & held) < _MAPPED_SHARE * len(each[1]))
    missing = [[number for number, _ in run] for is_missing, run in runs if is_missing]
    if not missing:
        return None
    ranges = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in missing]
    return phrase(
        "suggest.not_mapped",
        count=sum(map(len, missing)),
        lines=", ".join(ranges[:_RANGES_NAMED] + ["…"] * (len(ranges) > _RANGES_NAMED)),
        text=quote(lines[max(missing, key=len)[0] - 1]),
    )


class _Source:
    def __init__(self, document: str) -> None:
        self._text = normalized(document).casefold()
        self._folded = folded(document)
        self._terms = _terms(document)

    def mentions(self, subject: re.Pattern[str]) -> bool:
        return subject.search(self._text) is not None

    def names(self, artifact: str) -> bool:
        """A file name made of the document's words is still invented, unless it is there whole."""
        return folded(artifact) in self._folded

    def kept(self, text: str) -> str:
        """Return the text if its numbers and most of its words are in the document, else ""."""
        terms = _terms(text)
        if not terms:
            return text if folded(text) and folded(text) in self._folded else ""
        unknown = terms - self._terms
        is_invented = any(map(str.isdigit, unknown)) or len(unknown) > (1 - _SHARE) * len(terms)
        return "" if is_invented else text

    def each_kept(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple({folded(text): text for text in texts if self.kept(text)}.values())


def _terms(text: str) -> set[str]:
    """Stems of words, numbers, and pairs of characters where there are no spaces."""
    found = _TERM.findall(normalized(text).casefold())
    return {
        pair or number or word.removesuffix("s")[:_STEM]
        for pair, word, number in found
        if word not in _GLUE
    }


def _alternatives(alternatives: RawAlternatives, source: _Source) -> RawAlternatives:
    options = tuple(
        RawOption(name=option.name, pros=source.kept(option.pros), cons=source.kept(option.cons))
        for option in alternatives.options
        if source.kept(option.name)
    )
    chosen = source.kept(alternatives.chosen)
    reason = source.kept(alternatives.reason) if chosen else ""
    return RawAlternatives(options=options, chosen=chosen, reason=reason)


def _tasks(tasks: Sequence[RawTask], source: _Source) -> list[RawTask]:
    taken = {task.id for task in tasks}
    tracks_progress = source.mentions(_PROGRESS)
    return [
        task.but(
            id=task.id or new_id(task.title, number, taken),
            status=(tracks_progress and task.status) or Status.PENDING.value,
            assume_reasons=source.each_kept(task.assume_reasons),
            done_when=source.kept(task.done_when),
            artifacts=tuple(filter(source.names, source.each_kept(task.artifacts))),
        )
        for number, task in enumerate(tasks, 1)
        if source.kept(task.title)
    ]


def _verification(
    entries: Sequence[RawVerification], lost: set[str], source: _Source
) -> tuple[RawVerification, ...]:
    return tuple(
        entry.but(expected=source.kept(entry.expected))
        for entry in entries
        if source.kept(entry.check) and entry.task not in lost
    )
