"""Past decisions as a list, and the question before they are cleared."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.chat.cards import Action, Button, Card, Menu, Part, Small, Style
from bot.chat.text import Line, Link, Person, Strong, Time, line
from bot.views.plans.sign_off import STATE_WORDS
from bot.views.votes.council import verdict_with_tally
from bot.views.words import Words, dotted, excerpt
from core.council.decision import Decision, State
from core.council.history import NO_FILTERS, Clearing, Filters, Page
from core.council.units import Tier
from core.method.review import PostedPlan
from core.records import HIGHEST_NUMBER
from core.service.public.votes import PlanLine

_QUESTION_SHOWN = 80
_GOAL_SHOWN = 80


@dataclass(frozen=True)
class PlanPage:
    plans: Sequence[PostedPlan] = ()
    has_older: bool = False


def history_card(
    page: Page, plans: PlanPage, links: Mapping[str, str], filters: Filters, key: str, words: Words
) -> Card:
    """`key` names the stashed filters, which a button has no room for."""
    if not (page.decisions or plans.plans):
        return Card(_nothing(filters, words))
    body: list[Part] = [line("\n", entry(x, words, url=links.get(x.key))) for x in page.decisions]
    if plans.plans and page.decisions:
        body.append(line("\n", Strong(words("method.plans_here"))))
    body += (plan_row(each, words, links.get(each.key)) for each in plans.plans)
    title = words("history.title" if page.decisions else "method.plans_here")
    if filters.words and page.decisions:
        title, filters = words("history.found", words=filters.words), filters.but(words="")
    asked = ((each.number, each.question, each.seq) for each in page.decisions)
    planned = ((each.number, each.goal, each.seq) for each in plans.plans)
    menus = (
        _menu(words("history.open"), "history.show", asked),
        _menu(words("method.open_plan"), "plan.open", planned),
    )
    return Card(
        headline=dotted(Strong(title), _in_words(filters, words)),
        body=tuple(body),
        buttons=tuple(_turning(page, plans, [key] if key else [], words)),
        menus=tuple(menu for menu in menus if menu.items),
    )


def plan_row(plan: PostedPlan | PlanLine, words: Words, url: str | None) -> Line:
    return dotted(
        Link(plan.id, url) if url else Strong(plan.id),
        words(STATE_WORDS[plan.state]),
        excerpt(plan.goal, _GOAL_SHOWN),
    )


def entry(
    decision: Decision, words: Words, question_shown: int = _QUESTION_SHOWN, url: str | None = None
) -> Line:
    """The figures on one line, and the question below them."""
    stub = any(note.code == "note.stub" for note in decision.notes)
    critical = decision.criticality is Tier.CRITICAL
    number = Link(decision.number, url) if url else Strong(decision.number)
    figures = dotted(
        line(number, " ", Strong(verdict_with_tally(decision, words))),
        decision.choice,
        words("history.stub") if stub else None,
        _team_choice(decision, words),
        decision.turned_out and words(f"history.went_{decision.turned_out}"),
        words("history.critical" if critical else "history.normal"),
        Time(decision.created_at),
    )
    return line(figures, "\n", excerpt(decision.question, question_shown))


def background(decision: Decision) -> Card:
    """When it was asked, and the whole of the texts that a vote's card shortens or leaves out."""
    words = Words(decision.language)
    texts = {"form.question": decision.question, "vote.context": decision.context}
    body = (line(Strong(words(code)), "\n", text) for code, text in texts.items() if text)
    return Card(dotted(decision.id, Time(decision.created_at)), tuple(body))


def record_buttons(decision: Decision, words: Words) -> tuple[Button, ...]:
    """How it turned out is known only later, when the vote's card is far up the channel."""
    if decision.state is not State.DECIDED or decision.plan:
        return ()
    return (
        words.button("vote.record", "vote.record", decision.seq),
        words.button("records.download", "history.record", decision.seq),
    )


def clear_question(clearing: Clearing, key: str, words: Words) -> Card:
    staying = {"history.spared": clearing.spared, "history.reviews_kept": clearing.reviews}
    spared = (Small(line(words(code, count=len(each)))) for code, each in staying.items() if each)
    confirm = words("history.clear", count=clearing.count)
    return Card(
        headline=line(Strong(words("history.clear_question", count=clearing.count))),
        body=(line(words("history.clear_effect")), *spared),
        buttons=(
            Button(confirm, Action.of("history.clear", key), Style.DANGER),
            words.button("common.cancel", "history.keep", key),
        ),
    )


def _turning(page: Page, plans: PlanPage, key: list[str], words: Words) -> Iterator[Button]:
    if page.has_newer and page.decisions:
        yield words.button("common.previous", "history.newer", page.decisions[0].seq, *key)
    elif page.has_newer:
        yield words.button("history.first_page", "history.newer", HIGHEST_NUMBER, *key)
    if page.has_older:
        yield words.button("common.next", "history.older", page.decisions[-1].seq, *key)
    if plans.has_older:
        yield words.button("history.older_plans", "history.plans", plans.plans[-1].seq, *key)


def _menu(placeholder: str, action: str, rows: Iterable[tuple[str, str, int]]) -> Menu:
    items = (Button(excerpt(f"{no} {text}", 60), Action.of(action, seq)) for no, text, seq in rows)
    return Menu(placeholder, tuple(items))


def _nothing(filters: Filters, words: Words) -> Line:
    if filters == NO_FILTERS:
        return line(words("history.empty"))
    if filters == Filters(words=filters.words):
        return line(words("history.no_match", words=filters.words))
    return words.line("history.none_passes", filters=_in_words(filters, words))


def _in_words(filters: Filters, words: Words) -> Line:
    return dotted(
        filters.words and words("history.with_words", words=filters.words),
        filters.verdict,
        filters.label and words("history.with_label", label=filters.label),
        words.line("history.by_asker", person=Person(filters.asker)) if filters.asker else None,
        words("history.from_day", day=str(filters.since)) if filters.since else None,
        words("history.to_day", day=str(filters.until)) if filters.until else None,
        filters.outcome and words(f"history.went_{filters.outcome}"),
    )


def _team_choice(decision: Decision, words: Words) -> str:
    if not decision.team_notes:
        return ""
    return excerpt(words.of(decision.team_notes[-1].in_words), 60)
