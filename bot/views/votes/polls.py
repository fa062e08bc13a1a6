"""The team's vote: its part of a decision's card, its reasons, and what a voter is told."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.chat.cards import Action, Block, Button, Card, Colour, Part, Small
from bot.chat.text import Line, Person, Strong, Time, line
from bot.views.words import Words, dotted, excerpt
from core.council.decision import Decision, State
from core.council.polls import NO, YES, Poll, TeamVote, answers_to
from core.council.report import tally_of
from core.council.units import Verdict

_BUTTON_LENGTH = 70
_OPTION_SHOWN = 60
_SIDES_LENGTH = 3000
"""For the reasons and names of all sides together."""
_NAME_LENGTH = 30
_MOST_REASONS = 12


def with_poll(card: Card, decision: Decision) -> Card:
    """The poll leads the card's body and, while it is open, its buttons."""
    if decision.poll is None:
        return card
    words = Words(decision.language)
    card = replace(card, body=(*poll_lines(decision, words), *card.body))
    if not decision.poll.is_open:
        return card
    answers = (
        Button(
            excerpt(answer_word(decision, answer, words), _BUTTON_LENGTH),
            Action.of("poll.vote", decision.seq, index),
        )
        for index, answer in enumerate(answers_to(decision.options))
    )
    close = words.button("poll.close", "poll.close", decision.seq)
    if not card.menus:
        return replace(card, buttons=(*answers, close, *card.buttons))
    more, *others = card.menus  # beside a verdict's buttons, six options leave no room
    menus = (replace(more, items=(close, *more.items)), *others)
    return replace(card, buttons=(*answers, *card.buttons), menus=menus)


def poll_lines(decision: Decision, words: Words) -> tuple[Part, ...]:
    if (poll := decision.poll) is None:
        return ()
    voters = words("poll.voters", count=poll.voters)
    naming = words("poll.anonymous" if poll.anonymous else "poll.named")
    if poll.closed_at:
        closed = words.line("poll.closed_at", time=Time(poll.closed_at))
        return (
            dotted(Strong(_team_count(decision, poll, words)), _council_count(decision, words)),
            *filter(None, [line(_comparison(decision, poll, words))]),
            Small(dotted(closed, voters, naming if poll.anonymous else None)),
        )
    return (
        dotted(
            Strong(words("poll.team_is_voting")),
            voters,
            words.line("poll.closes_at", time=Time(poll.closes_at)),
        ),
        Small(dotted(words("poll.council_hidden") if poll.blind else None, naming)),
    )


def _team_count(decision: Decision, poll: Poll, words: Words) -> str:
    counts = poll.counts(decision.options)
    if not decision.options:
        return words("poll.team_count", yes=counts[YES], no=counts[NO])
    each = (f"{excerpt(option, _OPTION_SHOWN)} ({count})" for option, count in counts.items())
    return words("poll.team_counts", counts=words.listed(each))


def answer_word(decision: Decision, answer: str, words: Words) -> str:
    return answer if decision.options else words("poll.yes" if answer == YES else "poll.no")


def opening_card(decision: Decision, poll: Poll) -> Card:
    """For the thread of a verdict, whose card may be far up the channel."""
    words, person = Words(decision.language), Person(poll.opened_by)
    return Card(words.line("poll.opened", person=person, time=Time(poll.closes_at)))


def vote_receipt(decision: Decision, vote: TeamVote) -> Card:
    words = Words(decision.language)
    answer = Strong(answer_word(decision, vote.answer, words))
    label = "poll.edit_reason" if vote.reason else "poll.add_reason"
    return Card(
        headline=words.line("poll.your_vote", number=decision.number, answer=answer),
        body=(*filter(None, [line(vote.reason)]), Small(line(words("poll.may_change")))),
        buttons=(words.button(label, "poll.reason", decision.seq),),
    )


def sides_card(decision: Decision, poll: Poll) -> tuple[Card, bool]:
    """Who voted for each answer and why, and whether the card has room for all of that."""
    words, sides = Words(decision.language), _sides(decision, poll)
    blocks, whole = [], True
    for answer, votes in sides.items():
        lines, left_out = _side(votes, _SIDES_LENGTH // len(sides))
        more = [line(words("poll.more", count=left_out))] if left_out else []
        title = dotted(Strong(answer_word(decision, answer, words)), str(len(votes)))
        blocks.append(Block(_colour(decision, poll, answer), title, (*lines, *more)))
        whole = whole and not left_out
    headline = dotted(
        Strong(_team_count(decision, poll, words)), _comparison(decision, poll, words)
    )
    return Card(headline, blocks=tuple(blocks)), whole


def all_votes(decision: Decision, poll: Poll, names: Mapping[str, str]) -> str:
    words = Words(decision.language)
    rows = (
        (answer_word(decision, vote.answer, words), names.get(vote.by, vote.by), vote.reason)
        for votes in _sides(decision, poll).values()
        for vote in votes
    )
    return "".join(" ".join(" · ".join(filter(None, row)).split()) + "\n" for row in rows)


def _sides(decision: Decision, poll: Poll) -> dict[str, list[TeamVote]]:
    sides = {
        answer: [vote for vote in poll.votes if vote.answer == answer]
        for answer in answers_to(decision.options)
    }
    return {answer: votes for answer, votes in sides.items() if votes}


def _side(votes: Sequence[TeamVote], room: int) -> tuple[list[Line], int]:
    """Reasons, then the names of those who gave none; and how many votes did not fit."""
    reasons: list[Line] = []
    names: list[Person] = []
    left_out = 0
    for vote in sorted(votes, key=lambda each: not each.reason):
        length = len(vote.reason) + _NAME_LENGTH * bool(vote.by)
        if length > room or (vote.reason and len(reasons) == _MOST_REASONS):
            left_out += 1
            continue
        room -= length
        if vote.reason:
            reason = " ".join(vote.reason.split())  # so that it cannot pass for several
            reasons.append(line("• ", dotted(vote.by and Person(vote.by), reason)))
        elif vote.by:
            names.append(Person(vote.by))
    return [*reasons, *filter(None, [dotted(*names)])], left_out


def _colour(decision: Decision, poll: Poll, answer: str) -> Colour:
    if decision.options:
        return Colour.BLUE if answer == poll.winner else Colour.GREY
    return Colour.BLUE if answer == YES else Colour.RED


def _council_count(decision: Decision, words: Words) -> str:
    if decision.options:
        chosen = _council_answer(decision)
        return words("poll.council_choice", option=excerpt(chosen, _OPTION_SHOWN)) if chosen else ""
    tally = tally_of(decision) if decision.state is State.DECIDED else None
    return words("poll.council_count", yes=tally.approve, no=tally.reject) if tally else ""


def _council_answer(decision: Decision) -> str | None:
    """A vetoed option is not what the council advises."""
    if decision.verdict is Verdict.APPROVE:
        return decision.choice if decision.options else YES
    return None if decision.options or decision.verdict is None else NO


def _comparison(decision: Decision, poll: Poll, words: Words) -> str:
    if not poll.votes:
        return words("poll.nobody_voted")
    if poll.winner is None:
        return words("poll.tie")
    if decision.verdict is None or decision.decided_by_failure:
        return ""
    team, council = poll.winner, _council_answer(decision)
    if team == council:
        return words("poll.agree")
    if not decision.options:
        return words("poll.team_says_yes" if team == YES else "poll.team_says_no")
    if council is None:
        return words("poll.council_chose_none", team=team)
    return words("poll.choices_differ", team=team, council=council)
