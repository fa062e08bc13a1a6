"""What an author sees of a plan that is not posted yet."""

from collections.abc import Sequence

from bot.chat.cards import Action, Button, Card, File, Part, Preformatted, Small, Style
from bot.chat.text import Person, Strong, line
from bot.views.plans.card import outline
from bot.views.plans.report import report_lines, set_aside_lines
from bot.views.plans.sign_off import names, reviewer_lines
from bot.views.plans.thread import change_lines
from bot.views.words import DOT, Words, dotted, excerpt, labelled
from core.method import suggestions
from core.method.changes import changes
from core.method.checking import Checked
from core.method.plan import Plan
from core.method.plan_draft import PlanDraft
from core.method.review import PostedPlan, Revision
from core.method.writing import to_markdown
from core.records import number_of

_LISTED = 12
_LISTED_BESIDE_PROBLEMS = 3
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
            (line(words.of(draft.error)), Small(line(excerpt(draft.source, 500)))),
            buttons=(retry, button("method.write_it", "plan.edit"), discard),
        )
    base = draft.base
    revises = words("method.revises", number=number_of(base.seq)) if base else ""
    download = words.button("method.download", "plan.draft-file", draft.key)
    suggested = suggestions.unchanged(draft.suggestions, checked.raw) if draft.suggestions else []
    if checked.plan:
        is_edited = bool(suggested or draft.changes)
        return Card(
            dotted(Strong(words("method.draft_ready")), revises),
            (
                *(outline if is_edited else _preview)(checked.plan, words),
                *set_aside_lines(draft, checked, words),
                *_by_the_model(draft, suggested, _LISTED, words),
                *_reviewers(draft, words),
            ),
            buttons=(
                button(
                    "suggest.accept" if suggested else "method.post", "plan.post", Style.PRIMARY
                ),
                button("method.edit", "plan.edit"),
                *([] if base else [button("review.pick_reviewers", "plan.draft-reviewers")]),
                download,
                discard,
            ),
        )
    suggest = words.button("suggest.button", "plan.suggest", draft.key, style=Style.PRIMARY)
    first = [] if suggestions.why_no_suggestions(checked) else [suggest]
    fix = button("common.fix", "plan.edit", Style.PLAIN if first else Style.PRIMARY)
    return Card(
        dotted(Strong(words("method.draft_has_problems", count=len(checked.problems))), revises),
        (
            *report_lines(draft, checked, words),
            *_by_the_model(draft, suggested, _LISTED_BESIDE_PROBLEMS, words),
        ),
        buttons=(*first, fix, download, discard),
    )


def posted_card(posted: PostedPlan, draft: PlanDraft, checked: Checked, words: Words) -> Card:
    pick = words.button("review.pick_reviewers", "plan.reviewers", posted.seq)
    is_new = posted.revision == 1
    return Card(
        line(words("method.posted", plan=posted.id, number=posted.revision)),
        (
            *([line(words.of(posted.unreviewed))] if posted.unreviewed else ()),
            *set_aside_lines(draft, checked, words),
            *(reviewer_lines(posted, words) if is_new else ()),
        ),
        buttons=(pick,) if is_new and not posted.reviewers else (),
    )


def draft_file(draft: PlanDraft) -> File:
    """Writing it reads the draft again, so call this in a thread."""
    return File("plan.md", draft.as_text().encode())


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
    if len(plan.model_dump_json()) > 3 * _PREVIEW_LENGTH:  # not worth the time to write it
        return outline(plan, words)
    text = to_markdown(plan, words.language)
    return (Preformatted(text),) if len(text) <= _PREVIEW_LENGTH else outline(plan, words)


def _by_the_model(
    draft: PlanDraft, suggested: Sequence[suggestions.Part], most: int, words: Words
) -> list[Part]:
    parts: list[Part] = []
    if draft.changes:
        parts += (line(Strong(words("suggest.changed"))), *change_lines(draft.changes, words, most))
    if suggested:
        parts.append(line(Strong(words("suggest.suggested", count=len(suggested)))))
        parts += (
            line(
                "• ", dotted(Strong(words.of(x.label)), excerpt(x.about, 40), excerpt(x.text, 130))
            )
            for x in suggested[:most]
        )
        if len(suggested) > most:
            parts.append(Small(line(words("suggest.more", count=len(suggested) - most))))
    if draft.guesses:
        guesses = [excerpt(guess, 100) for guess in draft.guesses]
        bullets = [*guesses[: most - 1], DOT.join(guesses[most - 1 :])]
        parts += (line(Strong(words("method.guesses"))), *(line("• ", x) for x in bullets if x))
    return parts


def _reviewers(draft: PlanDraft, words: Words) -> list[Part]:
    people = names(draft.reviewers, words)
    return [labelled(words("review.reviewers"), people)] if people else []
