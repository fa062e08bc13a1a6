"""Recording what the team did, and asking later how that turned out."""

from bot.chat.cards import Action, Button, Card, Part, Small
from bot.chat.forms import Choice, Field, Form
from bot.chat.text import Line, Link, Person, Strong, Time, line
from bot.views.votes.prose import whole_sentences
from bot.views.words import Words, dotted, excerpt
from core.council.decision import Decision
from core.council.team_notes import TeamNote, TurnedOut
from core.locales import phrase
from core.records import NOTE_LIMIT

NOTE_SHOWN = 300
WENT_AHEAD, HELD_BACK, NOT_YET = "yes", "no", "unknown"


def team_lines(decision: Decision, words: Words) -> tuple[Part, ...]:
    if not decision.team_notes:
        return ()
    note = decision.team_notes[-1]
    turned_out = note.turned_out and words.of(note.turned_out.in_words)
    outcome = dotted(turned_out, whole_sentences(note.outcome, NOTE_SHOWN))
    return (
        _what_was_done(note, words),
        *([dotted(Strong(words("vote.outcome")), outcome)] if outcome else []),
        Small(words.line("vote.recorded_by", person=Person(note.by), time=Time(note.at))),
    )


def record_form(decision: Decision, words: Words, *, look_back: bool) -> Form:
    outcomes = (
        Choice(NOT_YET, words("outcome.not_yet")),
        *(Choice(each, words.of(each.in_words)) for each in TurnedOut),
    )
    later, when = words("form.outcome_hint"), words("outcome.look_back_hint")
    day = Field("look_back", words("outcome.look_back"), "date", "", when, required=False)
    fields = (
        _taken(decision, words),
        Field("why", words("form.why"), "paragraph", max_length=NOTE_LIMIT),
        Field(
            "outcome",
            words("vote.outcome"),
            "paragraph",
            hint=later,
            required=False,
            max_length=NOTE_LIMIT,
        ),
        Field("turned_out", words("outcome.in_a_word"), "choice", NOT_YET, choices=outcomes),
        *([day] if look_back else []),
    )
    action = Action.of("vote.record", decision.seq)
    form = Form(action, words("vote.record"), words("common.save"), fields)
    if not decision.team_notes:
        return form
    note = decision.team_notes[-1]
    taken = WENT_AHEAD if note.went_ahead else HELD_BACK
    if note.option in decision.options:
        taken = str(decision.options.index(note.option))
    return form.filled(
        {
            "went_ahead": taken,
            "why": note.why,
            "outcome": note.outcome,
            "turned_out": note.turned_out or NOT_YET,
            "look_back": str(note.look_back or ""),
        }
    )


def recorded_notice(decision: Decision, words: Words, *, will_ask: bool) -> Card:
    recorded = line(words("vote.recorded", number=decision.number))
    if not decision.look_back:
        return Card(recorded)
    plan = phrase("outcome.will_ask", day=str(decision.look_back))
    sentence = words.of(plan if will_ask else phrase("outcome.turned_off"))
    return Card(recorded, (line(sentence),), buttons=(_switch(decision, words, on=not will_ask),))


def look_back_card(decision: Decision, url: str | None) -> Card:
    words, note = Words(decision.language), decision.team_notes[-1]
    where = (decision.workspace, decision.seq)
    answers = (
        Button(words.of(each.in_words), Action.of("outcome.answer", *where, each))
        for each in TurnedOut
    )
    return Card(
        headline=dotted(Strong(words("outcome.question")), excerpt(decision.question, 160)),
        body=(
            _what_was_done(note, words),
            Small(dotted(Link(decision.id, url) if url else decision.id, Time(note.at))),
            Small(line(words("outcome.shows_on_card"))),
        ),
        buttons=(
            *answers,
            words.button("outcome.ask_later", "outcome.later", *where),
            _switch(decision, words, on=False),
        ),
    )


def answered_card(decision: Decision, sentence: str) -> Card:
    return Card(line(sentence), (Small(dotted(decision.id, excerpt(decision.question, 160))),))


def switched_card(decision: Decision, words: Words, *, on: bool) -> Card:
    sentence = phrase("outcome.turned_on" if on else "outcome.turned_off")
    return words.notice(sentence, _switch(decision, words, on=not on))


def _switch(decision: Decision, words: Words, *, on: bool) -> Button:
    label = "outcome.turn_on" if on else "outcome.turn_off"
    return words.button(label, "outcome.switch", decision.workspace, decision.seq, int(on))


def _what_was_done(note: TeamNote, words: Words) -> Line:
    return dotted(Strong(words.of(note.in_words)), whole_sentences(note.why, NOTE_SHOWN))


def _taken(decision: Decision, words: Words) -> Field:
    """An option's value is its place in the list."""
    label, hint = words("form.went_ahead"), excerpt(decision.question, 100)
    choices = [
        Choice(WENT_AHEAD, words("form.went_ahead_yes")),
        Choice(HELD_BACK, words("form.went_ahead_no")),
    ]
    if decision.options:
        label = words("outcome.which_option")
        choices = [Choice(str(i), excerpt(text, 75)) for i, text in enumerate(decision.options)]
        choices.append(Choice(HELD_BACK, words("outcome.no_option")))
    return Field("went_ahead", label, "choice", hint=hint, choices=tuple(choices))
