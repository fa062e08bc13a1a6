"""The personas that are in force, and their versions."""

from collections.abc import Sequence

from bot.chat.cards import Action, Button, Card, Menu, Part, Preformatted, Small, Style
from bot.chat.text import Code, Line, Strong, Time, line
from bot.views.paging import page_buttons
from bot.views.senders import writer_named
from bot.views.votes.council import role_word
from bot.views.words import Words, dotted, excerpt
from core.council.active_personas import ActivePersonas, Edits, PersonaVersion
from core.council.personas import BRIEF, CONTRACT, EDITABLE, NAMES, Persona, PersonaSet, Source
from core.council.units import Unit

REACHES = {Source.CHANNEL: "persona.this_channel", Source.WORKSPACE: "persona.whole_workspace"}
SETS = {PersonaSet.CLASSIC: "persona.classic", PersonaSet.WORKPLACE: "persona.workplace"}

_SOURCES = {
    Source.BUILT_IN: "persona.built_in",
    Source.FILE: "persona.from_file",
    Source.WORKSPACE: "persona.of_workspace",
    Source.CHANNEL: "persona.of_channel",
}
_RESETS = {Source.CHANNEL: "persona.reset_channel", Source.WORKSPACE: "persona.reset_workspace"}
_AMONG_OTHERS = 800
_ALONE = 3500


def overview(active: ActivePersonas, words: Words, *, admin: bool, outcome: str = "") -> Card:
    body: list[Part] = [line(outcome)] if outcome else []
    for name, persona in active.personas.items():
        body += (heading(persona, words), *facts(active, name, words))
        body += _text_parts(persona.text, _AMONG_OTHERS, words("persona.open_for_more"))
    chosen = words("persona.set_in_force", name=words(SETS[active.persona_set]))
    return Card(
        headline=line(Strong(words("persona.title"))),
        body=tuple(body),
        footer=dotted(chosen, None if admin else words("persona.admins_edit")),
        buttons=tuple(Button(title_of(n, words), Action.of("persona.open", n)) for n in EDITABLE),
        menus=(_edit_menu(words), _set_menu(words)) if admin else (),
    )


def persona_card(
    active: ActivePersonas, name: str, edits: Edits, words: Words, *, admin: bool
) -> Card:
    persona = active.personas[name]
    edit = words.button("persona.edit", "persona.edit", name, style=Style.PRIMARY)
    resets = (
        words.button(code, "persona.reset", name, source, edits.count)
        for source, code in _RESETS.items()
        if edits.text_of(source)
    )
    return Card(
        headline=heading(persona, words),
        body=(
            *facts(active, name, words),
            *_text_parts(persona.text, _ALONE, words("persona.download_for_more")),
        ),
        buttons=(
            *([edit, *resets] if admin else []),
            *([words.button("persona.versions", "persona.versions", name)] if edits.count else []),
            words.button("persona.download", "persona.file", name),
            words.button("persona.back", "persona.back"),
        ),
    )


def brief_card(version: PersonaVersion | None, edits: Edits, words: Words, *, admin: bool) -> Card:
    edit = words.button("persona.edit", "persona.edit", BRIEF, style=Style.PRIMARY)
    versions = words.button("persona.versions", "persona.versions", BRIEF)
    return Card(
        headline=dotted(
            Strong(words("brief.title")), _version_name(version, words) if version else ""
        ),
        body=version_parts(version, words) if version else (line(words("brief.none")),),
        footer=line("" if admin else words("persona.admins_edit")),
        buttons=(edit,) * admin + (versions,) * bool(edits.count),
    )


def offer_card(command: str, words: Words) -> Card:
    action = Action.of("persona.set", PersonaSet.WORKPLACE, Source.WORKSPACE)
    return Card(
        headline=line(words("brief.offer")),
        body=(Small(line(words("brief.offer_more", command=command))),),
        buttons=(Button(words("brief.take_offer"), action, Style.PRIMARY),),
    )


def version_list(
    name: str, versions: Sequence[PersonaVersion], page: int, more: bool, words: Words
) -> Card:
    rows = (
        line(
            dotted(
                Strong(_version_name(each, words)),
                writer_named(each.author, each.via, words),
                Time(each.created_at),
            ),
            "\n",
            excerpt(each.text, 70) or words("persona.was_reset"),
        )
        for each in versions
    )
    items = tuple(
        Button(_version_name(each, words), _version_action("persona.version", each))
        for each in versions
    )
    title = Strong(words("persona.versions_of", name=title_of(name, words)))
    return Card(
        headline=dotted(title, words("common.page", page=page)),
        body=tuple(rows),
        buttons=(
            *page_buttons(words, "persona.versions", name, page=page, more=more),
            words.button("persona.back", "persona.open", name),
        ),
        menus=(Menu(words("persona.open_version"), items),) if items else (),
    )


def version_card(version: PersonaVersion, seen: int, words: Words, *, admin: bool) -> Card:
    action = _version_action("persona.restore", version, seen)
    restore = [Button(words("persona.restore"), action, Style.PRIMARY)] if admin else []
    return Card(
        headline=dotted(Strong(title_of(version.name, words)), _version_name(version, words)),
        body=version_parts(version, words),
        buttons=(*restore, words.button("persona.back", "persona.versions", version.name)),
    )


def version_parts(version: PersonaVersion, words: Words) -> tuple[Part, ...]:
    if not version.text:
        return (_edited_by(version, words), line(words("persona.was_reset")))
    return (_edited_by(version, words), *_text_parts(version.text, _ALONE, words("persona.more")))


def title_of(name: str, words: Words) -> str:
    codes = {CONTRACT: "persona.contract", BRIEF: "brief.title"}
    return words(codes[name]) if name in codes else Unit[name.upper()].value


def heading(persona: Persona, words: Words) -> Line:
    shared = persona.name == CONTRACT
    role = words("persona.shared") if shared else role_word(persona.role, words)
    return dotted(Strong(title_of(persona.name, words)), role)


def facts(active: ActivePersonas, name: str, words: Words) -> list[Part]:
    persona, version = active.personas[name], active.versions.get(name)
    figures = dotted(
        words(_SOURCES[persona.source]),
        Code(f"sha256 {persona.fingerprint.sha256[:12]}"),
        words("persona.length", count=len(persona.text)),
    )
    return [
        Small(figures),
        *([_edited_by(version, words)] if version else []),
        *([line(words.of(persona.warning))] if persona.warning else []),
    ]


def _text_parts(text: str, limit: int, where_the_rest_is: str) -> list[Part]:
    if len(text) <= limit:
        return [Preformatted(text)]
    return [Preformatted(f"{text[:limit]}…"), Small(line(where_the_rest_is))]


def _edited_by(version: PersonaVersion, words: Words) -> Small:
    person, time = writer_named(version.author, version.via, words), Time(version.created_at)
    return Small(words.line("persona.edited_by", person=person, time=time))


def _version_name(version: PersonaVersion, words: Words) -> str:
    number = words("persona.version", number=version.number)
    return f"{number} · {words(_SOURCES[version.source])}"


def _version_action(name: str, version: PersonaVersion, *more: int) -> Action:
    return Action.of(name, version.name, version.source, version.number, *more)


def _edit_menu(words: Words) -> Menu:
    items = (
        Button(words("persona.edit_one", name=title_of(n, words)), Action.of("persona.edit", n))
        for n in NAMES
    )
    return Menu(words("persona.edit_menu"), tuple(items))


def _set_menu(words: Words) -> Menu:
    items = (
        Button(
            words("persona.set_for", name=words(set_code), reach=words(reach_code)),
            Action.of("persona.set", chosen, reach),
        )
        for chosen, set_code in SETS.items()
        for reach, reach_code in REACHES.items()
    )
    return Menu(words("persona.set_menu"), tuple(items))
