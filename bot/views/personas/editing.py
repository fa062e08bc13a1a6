"""The persona editor, and what people are told about a change."""

from bot.chat.cards import Action, Card, Preformatted, Small, Style
from bot.chat.forms import Choice, Field, Form
from bot.chat.text import Line, Strong, line
from bot.views.personas.reading import REACHES, SETS, title_of, version_parts
from bot.views.words import Words
from core.council.active_personas import Change, PersonaVersion
from core.council.personas import BRIEF, CONTRACT, PersonaSet, Source


def edit_form(name: str, seen: int, words: Words) -> Form:
    hints = {CONTRACT: "persona.contract_hint", BRIEF: "brief.hint"}
    hint = words(hints.get(name, "persona.text_hint"))
    choices = (
        Choice(Source.CHANNEL, words("persona.of_channel")),
        Choice(Source.WORKSPACE, words("persona.of_workspace")),
    )
    others = words("persona.reach_hint")
    fields = (
        Field("text", words("persona.text"), "paragraph", hint=hint, required=name != BRIEF),
        Field("reach", words("persona.reach"), "choice", hint=others, choices=choices),
    )
    title = words("persona.edit_one", name=title_of(name, words))
    return Form(Action.of("persona.edit", name, seen), title, words("common.save"), fields)


def too_long(name: str, length: int, limit: int, words: Words) -> Card:
    why = words("persona.too_long", name=title_of(name, words), length=length, limit=limit)
    return Card(
        headline=line(why),
        buttons=(
            words.button("persona.download", "persona.file", name),
            words.button("persona.write_anew", "persona.edit", name, 1),
        ),
    )


def handed_back(text: str, words: Words) -> Card:
    return Card(line(Strong(words("persona.your_text"))), (Preformatted(text),))


def edit_conflict(theirs: PersonaVersion, form_key: str, words: Words) -> Card:
    return Card(
        headline=line(Strong(words("persona.overtaken", name=title_of(theirs.name, words)))),
        body=(line(words("persona.text_kept")), *version_parts(theirs, words)),
        buttons=(words.button("persona.reopen", "form.fix", form_key, style=Style.PRIMARY),),
    )


def change_card(change: Change, subject: str, reach: Source, by: Line, words: Words) -> Card:
    name = (
        words(SETS[PersonaSet(subject)]) if change is Change.CHOSE_SET else title_of(subject, words)
    )
    where = words(REACHES[reach])
    return Card(
        headline=words.line(change, person=by, name=Strong(name), reach=where),
        body=(Small(line(words("persona.next_vote"))),),
        buttons=(
            words.button("brief.title", "brief.show")
            if subject == BRIEF
            else words.button("vote.personas", "persona.show"),
        ),
    )
