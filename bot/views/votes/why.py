"""The units' answers to a question about their votes."""

from collections.abc import Sequence

from bot.chat.cards import Block, Card, Style
from bot.chat.text import Line, Strong, line
from bot.views.votes import council
from bot.views.votes.prose import prose, shortened, whole_sentences
from bot.views.words import Words, dotted
from core.council.decision import Decision
from core.council.opinion import Explanation

_QUESTION_SHOWN = 300
_ANSWER_SHOWN = 1200


def why_card(decision: Decision, question: str, explanations: Sequence[Explanation]) -> Card:
    """It offers an appeal if a unit found new facts in the question. A plan is revised instead."""
    words = Words(decision.language)
    title = Strong(words("advice.why_title", number=decision.number))
    appeal = words.button("vote.appeal", "vote.appeal", decision.seq, style=Style.PRIMARY)
    new_facts = decision.plan is None and any(each.new_facts for each in explanations)
    return Card(
        headline=dotted(title, whole_sentences(question, _QUESTION_SHOWN)),
        blocks=tuple(
            Block(
                council.colour_of(decision, each.unit),
                council.unit_title(decision, each.unit, words),
                (_answer(each, words),),
            )
            for each in explanations
        ),
        footer=line(words("advice.new_facts") if new_facts else ""),
        buttons=(appeal,) if new_facts else (),
    )


def _answer(explanation: Explanation, words: Words) -> Line:
    if explanation.error:
        return line(words.of(explanation.error))
    return prose(shortened(explanation.answer, _ANSWER_SHOWN))
