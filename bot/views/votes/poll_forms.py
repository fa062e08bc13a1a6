"""The forms of a poll."""

from bot.chat.cards import Action
from bot.chat.forms import Choice, Field, Form
from bot.views.votes.polls import answer_word
from bot.views.words import Words, excerpt
from core.council.decision import Decision
from core.council.polls import REASON_LIMIT, TeamVote

NO_POLL, NAMED, ANONYMOUS = "none", "named", "anonymous"


def poll_fields(words: Words, *, optional: bool = False) -> tuple[Field, Field]:
    choices = (
        *([Choice(NO_POLL, words("poll.form_none"))] if optional else []),
        Choice(NAMED, words("poll.form_named")),
        Choice(ANONYMOUS, words("poll.form_anonymous")),
    )
    hint = words("poll.form_until_hint")
    return (
        Field("poll", words("poll.ask_team"), "choice", choices[0].value, choices=choices),
        Field("until", words("poll.form_until"), hint=hint, required=False, max_length=40),
    )


def poll_form(ask_form: Form, words: Words) -> Form:
    """The fields of a vote's form, with those that a poll needs most among the first five."""
    fields = {each.name: each for each in (*ask_form.fields, *poll_fields(words))}
    first = [fields.pop(name) for name in ("question", "context", "option", "poll", "until")]
    title, submit = words("poll.ask_team"), words("poll.form_submit")
    return Form(ask_form.action, title, submit, (*first, *fields.values()))


def ask_team_form(decision: Decision, words: Words) -> Form:
    action = Action.of("poll.open", decision.seq)
    return Form(action, words("poll.ask_team"), words("poll.form_submit"), poll_fields(words))


def reason_form(decision: Decision, vote: TeamVote, words: Words) -> Form:
    hint = excerpt(f"{answer_word(decision, vote.answer, words)} · {decision.question}", 100)
    reason = Field(
        "reason",
        words("form.why"),
        "paragraph",
        vote.reason,
        hint,
        required=False,
        max_length=REASON_LIMIT,
    )
    action = Action.of("poll.reason", decision.seq)
    return Form(action, words("poll.add_reason"), words("common.save"), (reason,))
