"""What a check found in a draft: what was understood, and the problems by kind."""

from collections import Counter
from collections.abc import Sequence

from bot.chat.cards import File, Part, Small
from bot.chat.text import Code, Strong, line
from bot.views.words import DOT, Words, dotted, excerpt
from core.method.checking import Checked
from core.method.plan_draft import PlanDraft
from core.method.problems import Problem
from core.method.report import Group, report_of
from core.method.suggestions import is_gap

_GROUPS_SHOWN = 14
_REMARKS_SHOWN = 7
_FEW_PROBLEMS = 10


def report_lines(draft: PlanDraft, checked: Checked, words: Words) -> list[Part]:
    """At most 28 lines."""
    report = report_of(checked)
    shown = report.groups[:_GROUPS_SHOWN]
    parts: list[Part] = [line(words.of(each)) for each in report.understood]
    parts += set_aside_lines(draft, checked, words)
    parts += (
        dotted(
            Strong(words(f"method.field_{each.field}")),
            _examples(each, words),
            Code(excerpt(each.path, 50)) if each.path and each.count == 1 else None,
            excerpt(words.of(each.message), 200),
        )
        for each in shown
    )
    if hidden := len(checked.problems) - sum(each.count for each in shown):
        parts.append(line(words("method.more_problems", count=hidden)))
    if any(each.criterion in draft.refused for each in checked.problems):
        parts.append(Small(line(words("method.may_keep"))))
    return parts


def set_aside_lines(draft: PlanDraft, checked: Checked, words: Words) -> list[Part]:
    remarks = dict.fromkeys(words.of(each) for each in (*draft.remarks, *checked.set_aside))
    return [line(excerpt(each, 450)) for each in list(remarks)[-_REMARKS_SHOWN:]]


def is_told_in_full(checked: Checked) -> bool:
    """Gaps are easy to find from a count. Many other problems need a list."""
    others = sum(not is_gap(each) for each in checked.problems)
    return others <= _FEW_PROBLEMS // 2 and len(report_of(checked).groups) <= _GROUPS_SHOWN


def inline_problems(checked: Checked, words: Words) -> dict[str, str]:
    """Each field's problems as one text."""
    texts: dict[str, list[str]] = {}
    unlisted = Counter(each.field for each in checked.problems)
    for each in report_of(checked).groups[:_GROUPS_SHOWN]:
        where = DOT.join(
            filter(None, (_examples(each, words), each.path if each.count == 1 else ""))
        )
        message = excerpt(words.of(each.message), 200)
        texts.setdefault(each.field, []).append(f"{where}: {message}" if where else message)
        unlisted[each.field] -= each.count
    for name, count in (+unlisted).items():
        texts.setdefault(name, []).append(words("method.more_problems", count=count))
    for name in {each.field for each in checked.problems if each.criterion is not None}:
        texts[name].append(words("method.may_keep"))
    return {name: "\n".join(lines) for name, lines in texts.items()}


def problem_report(problems: Sequence[Problem], words: Words) -> File | None:
    """All the problems as a file, if there are many."""
    if len(problems) <= _FEW_PROBLEMS:
        return None
    lines = (
        f"{words(f'method.field_{each.field}')}, {_where(each, words)}: {words.of(each.message)}\n"
        for each in problems
    )
    return File("problems.txt", "".join(lines).encode())


def _examples(group: Group, words: Words) -> str:
    lines = [words("method.line", number=number) for number in group.lines]
    if group.count == 1:
        return "".join(lines)
    named = [excerpt(each, 24) for each in group.task_ids] or lines
    return words.listed([*named, "…"] if 0 < len(named) < group.count else named)


def _where(problem: Problem, words: Words) -> str:
    at_line = words("method.line", number=problem.line) if problem.line else ""
    return DOT.join(filter(None, (at_line, problem.path)))
