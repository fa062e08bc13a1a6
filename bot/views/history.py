"""Past decisions as a list, and the question before they are cleared."""

from bot.chat.cards import Action, Button, Card, Menu, Small, Style
from bot.chat.text import Line, Strong, Time, line
from bot.views.votes.council import verdict_with_tally
from bot.views.words import Words, brief, dotted
from core.council.decision import Decision, State
from core.council.history import Clearing, Page
from core.council.units import Tier

_QUESTION_SHOWN = 80


def history_card(page: Page, search: str, search_key: str, words: Words) -> Card:
    """`search_key` names the stashed words, which a button has no room for."""
    if not page.decisions:
        return Card(
            line(words("history.no_match", words=search) if search else words("history.empty"))
        )
    title = words("history.found", words=search) if search else words("history.title")
    items = (
        Button(brief(f"{each.number} {each.question}", 60), Action.of("history.show", each.seq))
        for each in page.decisions
    )
    key = [search_key] if search_key else []
    newer = words.button("common.previous", "history.newer", page.decisions[0].seq, *key)
    older = words.button("common.next", "history.older", page.decisions[-1].seq, *key)
    return Card(
        headline=line(Strong(title)),
        body=tuple(line("\n", entry(each, words)) for each in page.decisions),
        buttons=(newer,) * page.has_newer + (older,) * page.has_older,
        menus=(Menu(words("history.open"), tuple(items)),),
    )


def entry(decision: Decision, words: Words, question_shown: int = _QUESTION_SHOWN) -> Line:
    """The figures on one line, and the question below them."""
    stub = any(note.code == "note.stub" for note in decision.notes)
    critical = decision.criticality is Tier.CRITICAL
    figures = dotted(
        Strong(f"{decision.number} {verdict_with_tally(decision, words)}"),
        decision.choice,
        words("history.stub") if stub else None,
        _team_choice(decision, words),
        words("history.critical" if critical else "history.normal"),
        Time(decision.created_at),
    )
    return line(figures, "\n", brief(decision.question, question_shown))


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
    return (words.button("vote.record", "vote.record", decision.seq),)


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


def _team_choice(decision: Decision, words: Words) -> str:
    if not decision.team_notes:
        return ""
    went_ahead = decision.team_notes[-1].went_ahead
    return words("vote.team_went_ahead" if went_ahead else "vote.team_held_back")
