"""What an author sees of a plan that is not posted yet."""

from collections import Counter
from collections.abc import Sequence

from bot.chat.cards import Action, Button, Card, File, Part, Preformatted, Small, Style
from bot.chat.text import Code, Line, Person, Strong, line
from bot.views.plans.card import outline
from bot.views.plans.lists import change_lines
from bot.views.plans.sign_off import names
from bot.views.words import DOT, Words, brief, dotted, labelled
from core.method.changes import changes
from core.method.checking import Checked
from core.method.plan import Plan
from core.method.plan_draft import PlanDraft
from core.method.problems import Problem
from core.method.review import Revision
from core.method.writing import to_markdown
from core.records import number_of

_PROBLEMS_SHOWN = 10
_PREVIEW_LENGTH = 3500


def draft_action(name: str, draft: PlanDraft) -> Action:
    """It carries the revision that the author knows to be the current one, if there is one."""
    base = (draft.base.seq, draft.base.revision) if draft.base else ()
    return Action.of(name, draft.key, *base)


def draft_card(draft: PlanDraft, checked: Checked, words: Words) -> Card:
    """A draft with problems has no Post button."""

    def button(code: str, name: str, style: Style = Style.PLAIN) -> Button:
        return Button(words(code), draft_action(name, draft), style)

    discard = words.button("method.discard", "plan.discard", draft.key)
    if draft.awaits_model:
        return Card(line(words("method.drafting")), buttons=(discard,))
    if draft.error:
        retry = words.button("vote.retry", "plan.redraft", draft.key, style=Style.PRIMARY)
        return Card(
            line(Strong(words("method.drafting_failed"))),
            (line(words.of(draft.error)), Small(line(brief(draft.source, 500)))),
            buttons=(retry, button("method.write_it", "plan.edit"), discard),
        )
    base = draft.base
    revises = words("method.revises", number=number_of(base.seq)) if base else ""
    if checked.plan:
        return Card(
            dotted(Strong(words("method.draft_ready")), revises),
            (*_preview(checked.plan, words), *_guesses(draft, words), *_reviewers(draft, words)),
            buttons=(
                button("method.post", "plan.post", Style.PRIMARY),
                button("method.edit", "plan.edit"),
                *([] if base else [button("review.pick_reviewers", "plan.draft-reviewers")]),
                words.button("method.download", "plan.draft-file", draft.key),
                discard,
            ),
        )
    goal = checked.raw.goal.statement
    return Card(
        dotted(Strong(words("method.draft_has_problems", count=len(checked.problems))), revises),
        (
            *([labelled(words("method.goal"), brief(goal, 200))] if goal else []),
            *_problem_lines(draft, checked.problems, words),
            *_guesses(draft, words),
        ),
        buttons=(
            button("common.fix", "plan.edit", Style.PRIMARY),
            words.button("method.download", "plan.draft-file", draft.key),
            discard,
        ),
    )


def conflict_card(
    draft: PlanDraft, checked: Checked, old: Revision, new: Revision, words: Words
) -> Card:
    """Say what another revision changed. The card's buttons now build on that revision."""
    rebased = draft.but(base=draft.base and draft.base.but(revision=new.number))
    return Card(
        words.line("method.overtaken", person=Person(new.writer), number=new.number),
        (
            line(Strong(words("method.their_changes"))),
            *change_lines(changes(old.plan, new.plan), words, most=15),
            line(words("method.overtaken_advice")),
        ),
        buttons=draft_card(rebased, checked, words).buttons,
    )


def inline_problems(problems: Sequence[Problem], words: Words) -> dict[str, str]:
    """Each field's problems as one text."""
    texts: dict[str, list[str]] = {}
    for each in problems[:_PROBLEMS_SHOWN]:
        text = f"{_where(each, words)}: {brief(words.of(each.message), 200)}"
        texts.setdefault(each.field, []).append(text)
    for name in {each.field for each in problems[:_PROBLEMS_SHOWN] if each.criterion is not None}:
        texts[name].append(words("method.may_keep"))
    for name, count in Counter(each.field for each in problems[_PROBLEMS_SHOWN:]).items():
        texts.setdefault(name, []).append(words("method.more_problems", count=count))
    return {name: "\n".join(lines) for name, lines in texts.items()}


def problem_report(problems: Sequence[Problem], words: Words) -> File | None:
    """All the problems as a file, if there are too many for a card."""
    if len(problems) <= _PROBLEMS_SHOWN:
        return None
    lines = (
        f"{words(f'method.field_{each.field}')}, {_where(each, words)}: {words.of(each.message)}\n"
        for each in problems
    )
    return File("problems.txt", "".join(lines).encode())


def thread_card(draft: PlanDraft, words: Words) -> Card:
    """The public sign of a draft, which only its author can open."""
    author = Person(draft.author)
    code = "method.drafting_for" if draft.awaits_model else "method.drafted_for"
    if draft.error:
        code = "method.not_drafted_for"
    button = words.button("method.open_draft", "plan.draft", draft.key, style=Style.PRIMARY)
    return Card(words.line(code, person=author), buttons=(button,))


def _preview(plan: Plan, words: Words) -> tuple[Part, ...]:
    """The whole text where it fits, since the author is about to put their name to it."""
    text = to_markdown(plan, words.language)
    return (Preformatted(text),) if len(text) <= _PREVIEW_LENGTH else outline(plan, words)


def _problem_lines(draft: PlanDraft, problems: Sequence[Problem], words: Words) -> list[Part]:
    parts: list[Part] = [_problem_line(each, words) for each in problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        parts.append(line(words("method.more_problems", count=len(problems) - _PROBLEMS_SHOWN)))
    if any(each.criterion in draft.refused for each in problems):
        parts.append(Small(line(words("method.may_keep"))))
    return parts


def _problem_line(problem: Problem, words: Words) -> Line:
    return dotted(
        Strong(words(f"method.field_{problem.field}")),
        words("method.line", number=problem.line) if problem.line else None,
        Code(brief(problem.path, 50)) if problem.path else None,
        brief(words.of(problem.message), 200),
    )


def _where(problem: Problem, words: Words) -> str:
    at_line = words("method.line", number=problem.line) if problem.line else ""
    return DOT.join(filter(None, (at_line, problem.path)))


def _guesses(draft: PlanDraft, words: Words) -> list[Part]:
    if not draft.guesses:
        return []
    bullets = (line("• ", brief(guess, 100)) for guess in draft.guesses)
    return [line(Strong(words("method.guesses"))), *bullets]


def _reviewers(draft: PlanDraft, words: Words) -> list[Part]:
    people = names(draft.reviewers, words)
    return [labelled(words("review.reviewers"), people)] if people else []
