"""Writing a plan in Markdown. Whatever would be misread is escaped, so reading gives it back."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from core.locales import Language, say
from core.method.notation import heads, markup, prose, words
from core.method.notation.alternatives import with_label
from core.method.notation.choice import choice_in
from core.method.notation.clauses import BARE_LABEL, clauses
from core.method.notation.headings import heading_of
from core.method.notation.lines import (
    escape,
    is_json_member,
    labelled,
    parse_line,
    reference,
    struck_out,
    without_bold,
)
from core.method.notation.outline import SECTIONS
from core.method.notation.references import OptionIndex
from core.method.notation.verification import as_assessment
from core.method.plan import (
    WHOLE_PLAN,
    Plan,
    RawAlternatives,
    RawConstraint,
    RawOption,
    RawPlan,
    RawTask,
    RawVerification,
)
from core.method.shared_checks import merged

_Item = TypeVar("_Item")
_OPTIONAL = {
    "goal": ("background",),
    "verification": ("rollback", "risks", "open_questions", "notes"),
}


def to_markdown(plan: Plan | RawPlan, language: Language = Language.EN) -> str:
    return "\n\n".join(to_fields(plan, language).values()) + "\n"


def to_fields(plan: Plan | RawPlan, language: Language = Language.EN) -> dict[str, str]:
    """Write the five fields of the form. A gap leaves its label, ready to be filled in."""
    sections = _Writer(RawPlan.of(plan), language).sections()
    return {
        field: "\n\n".join(
            sections[x] for x in (*names, *_OPTIONAL.get(field, ())) if x in sections
        )
        for field, names in SECTIONS.items()
    }


def template(language: Language = Language.EN) -> str:
    """A small valid plan, to be written over."""
    return say(language, "plan.template")


class _Writer:
    def __init__(self, raw: RawPlan, language: Language) -> None:
        self._draft = raw
        self._language = language

    def sections(self) -> dict[str, str]:
        raw = self._draft
        bodies = {
            "goal": [_unlabelled(raw.goal.statement)],
            "non_goals": [f"- {_unlabelled(text)}" for text in _padded(raw.goal.non_goals, "")],
            "constraints": self._constraints(),
            "options": self._options(),
            "choice": self._choice(raw.alternatives),
            "tasks": [
                line for task in _padded(raw.tasks, RawTask(), 2) for line in self._task(task)
            ],
            "verification": self._verification(),
            "assessment": self._assessment(),
        }
        optional = {
            "background": _free_text(raw.background),
            "rollback": _free_text(raw.rollback),
            "risks": [f"- {_unlabelled(text)}" for text in raw.risks],
            "open_questions": [f"- {_unlabelled(text)}" for text in raw.open_questions],
            "notes": _free_text(raw.notes),
        }
        return {
            section: "\n".join([f"## {self._word(headings, section)}", *lines])
            for headings, sections in ((words.HEADINGS, bodies), (words.OTHER_HEADINGS, optional))
            for section, lines in sections.items()
            if lines
        }

    def _constraints(self) -> Iterator[str]:
        for constraint in _padded(self._draft.constraints, RawConstraint(kind="hard")):
            kind = words.KINDS.meaning(constraint.kind) or "undecided"
            yield self._labelled(words.KINDS, kind, escape(constraint.text), indent="")

    def _options(self) -> Iterator[str]:
        for option in _padded(self._draft.alternatives.options, RawOption(), 2):
            yield f"- {_name(option.name)}"
            yield self._labelled(words.OPTION_LABELS, "pros", escape(option.pros))
            yield self._labelled(words.OPTION_LABELS, "cons", escape(option.cons))

    def _choice(self, alternatives: RawAlternatives) -> Iterator[str]:
        chosen, reason = _name(alternatives.chosen), escape(alternatives.reason)
        line = f"{chosen}: {reason}"
        options = OptionIndex([option.name for option in alternatives.options])
        is_clear = choice_in(line, options) == (alternatives.chosen, alternatives.reason, True)
        is_clear = is_clear and "~~" not in line
        if chosen and reason and is_clear and _is_plain(line, words.CHOICE_LABELS):
            yield line
        else:
            yield self._labelled(words.CHOICE_LABELS, "chosen", chosen, indent="")
            yield self._labelled(words.CHOICE_LABELS, "reason", reason, indent="")

    def _task(self, task: RawTask) -> Iterator[str]:
        labels = words.TASK_LABELS
        name = f"{escape(task.id)}: " if task.id else ""
        box = words.BOXES.get(task.status, " ")
        yield f"- [{box}] {_clause(name, _unstruck(task.title), labels)}"
        for step in task.steps:
            title = escape(step.title or " ")
            title = _disarmed(title) if title[0] in "\ufe0f*\\" else title
            yield f"  - [{'x' if step.done else ' '}] {_clause('', title, labels)}"
        for label, text in (("owner", task.owner), ("due", task.due)):
            if text:
                written = re.sub(r"(?<![\w.])@|~", lambda found: reference(found[0]), escape(text))
                written = BARE_LABEL.sub(lambda x: x[0].replace(x[1], _disarmed(x[1])), written)
                yield self._labelled(labels, label, written)
        if task.status not in words.BOXES:
            yield self._labelled(labels, "status", escape(task.status))
        if task.depends_on:
            yield self._labelled(labels, "after", ", ".join(map(escape, task.depends_on)))
        for failure in _padded(task.assume_reasons, ""):
            yield self._labelled(labels, "fails_if", escape(failure))
        yield self._labelled(labels, "done_when", escape(task.done_when))
        if task.artifacts:
            listed = ", ".join(escape(name, also=heads.COMMAS) for name in task.artifacts)
            means_none = words.NOTHING.meaning(listed) == "none"
            yield self._labelled(labels, "artifacts", _disarmed(listed) if means_none else listed)
        if "\n" in task.details:
            yield self._labelled(labels, "details", "").rstrip()
            yield from (f"    {line}" for line in prose.quoted(task.details))
        elif task.details:
            yield self._labelled(labels, "details", escape(task.details))

    def _verification(self) -> Iterator[str]:
        for entry in _padded(merged(self._draft.verification), RawVerification()):
            labels = words.VERIFICATION_LABELS
            scope = ", ".join(map(self._scope, entry.tasks))
            yield "- " + _clause(f"{scope}: ", escape(entry.check), labels)
            yield self._labelled(labels, "expect", escape(entry.expected))

    def _scope(self, task: str) -> str:
        if task == WHOLE_PLAN:
            return self._word(words.SCOPES, "all")
        reserved = (words.SCOPES, words.VERIFICATION_LABELS, words.ASSESSMENT_LABELS)
        return f"`{task}`" if any(each.meaning(task) for each in reserved) else escape(task, ":：")

    def _assessment(self) -> Iterator[str]:
        answer = {True: "yes", False: "no", None: ""}[self._draft.reversible]
        confidence = self._word(words.CONFIDENCES, escape(self._draft.confidence))
        labels = words.ASSESSMENT_LABELS
        yield self._labelled(labels, "reversible", self._word(words.ANSWERS, answer), indent="")
        yield self._labelled(labels, "confidence", confidence, indent="")

    def _labelled(self, labels: words.Words, label: str, value: str, indent: str = "  ") -> str:
        colon = ": " if self._language is Language.EN else "："
        return f"{indent}- {_clause(self._word(labels, label) + colon, value, labels)}"

    def _word(self, vocabulary: words.Words, meaning: str) -> str:
        return vocabulary.spelling(meaning, self._language)


def _padded(items: Sequence[_Item], blank: _Item, least: int = 1) -> list[_Item]:
    return [*items, *[blank] * (least - len(items))]


def _clause(start: str, value: str, labels: words.Words) -> str:
    """Keep a label within the value from being read as one."""
    if clauses(start + value, labels)[1:]:
        value = value.replace(":", reference(":")).replace("：", reference("："))
    return start + value


def _name(name: str) -> str:
    """Write an option's name, from which a reader takes bold marks and a closing colon."""
    text = _clause("", escape(name).replace("~~", reference("~") * 2), words.OPTION_LABELS)
    if text.endswith((":", "：")):
        text = text[:-1] + reference(text[-1])
    is_safe = _is_plain(text, words.OPTION_LABELS) and without_bold(text) == text
    return text if is_safe else _clause("", _disarmed(text), words.OPTION_LABELS)


def _unlabelled(text: str) -> str:
    text = escape(text)
    return text if _is_plain(text) else _disarmed(text)


def _unstruck(text: str) -> str:
    text = escape(text)
    return _disarmed(text) if struck_out(text) else text


def _free_text(text: str) -> list[str]:
    if not text:
        return []
    is_plain = escape(text) == text and _is_plain(text) and not heading_of(parse_line(text))
    return [text] if is_plain and not text.startswith(">") else prose.quoted(text)


def _is_plain(text: str, *labels: words.Words) -> bool:
    """Whether the text, first on its line or after a dash, is read as text and nothing else."""
    is_whole = all(parse_line(line).text == text for line in (text, f"- {text}"))
    line = parse_line(text)
    heading = heading_of(line)
    return (
        is_whole
        and not (heading and heading.section == "scope")
        and not (struck_out(text) or as_assessment(line) or markup.is_markup(text))
        and with_label(line) is line
        and not is_json_member(text)
        and not any(labelled(text, each) or clauses(text, each)[1:] for each in labels)
    )


def _disarmed(text: str) -> str:
    return text if not text or text.startswith("&#") else reference(text[0]) + text[1:]
