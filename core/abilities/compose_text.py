"""BALTHASAR's ability: laying out a draft as Markdown. The words are the unit's own."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field

from core.abilities.tool import AnyCase, Arguments, Texts, Tool, ToolFailed, one_line
from core.locales import Language, language_of, say
from core.prompts.writing import TEXT, choice_schema, list_schema, object_schema

_BULLET = re.compile(r"^(?:[-*+•] +)?(?:\[[ xX]?\] +)?")
_TAG = re.compile(r"<(?=[A-Za-z/!?])")


class Kind(StrEnum):
    NOTICE = "notice"
    LETTER = "letter"
    STATEMENT = "statement"
    CHECKLIST = "checklist"
    MEMO = "memo"
    SUMMARY = "summary"


class Section(Arguments, extra="forbid"):
    """An unknown key is refused, since its text would be lost."""

    heading: str = Field("", validation_alias=AliasChoices("heading", "title"))
    body: Texts = Field([], validation_alias=AliasChoices("body", "text", "content"))
    items: Texts = Field([], validation_alias=AliasChoices("items", "bullets"))


def _texts_as_one_list(sections: object) -> object:
    match sections:
        case str() | [str(), *_]:
            return [{"items": sections}]
    return sections


class Composition(Arguments):
    kind: Annotated[Kind, AnyCase] = Kind.MEMO
    title: str = Field(min_length=1)
    audience: str = ""
    tone: str = ""
    body: Texts = []
    sections: Annotated[list[Section], BeforeValidator(_texts_as_one_list)] = []

    @property
    def words(self) -> str:
        """All that the draft says below its title."""
        below = (text for part in self.sections for text in (*part.body, *part.items))
        return " ".join((*self.body, *below)).strip()


class ComposeText(Tool[Composition]):
    name = "compose_text"
    arguments = Composition
    manual = (
        "compose_text lays out a draft that you write for the people affected, and the asker gets "
        f'it as a file. args: {{"kind": {" | ".join(Kind)}, "title": text, "audience": text, '
        '"tone": text, "body": text, "sections": '
        '[{"heading": text, "body": text, "items": [text]}]}'
    )
    args_schema = object_schema(
        kind=choice_schema(*Kind),
        title=TEXT,
        audience=TEXT,
        tone=TEXT,
        body=TEXT,
        sections=list_schema(
            object_schema(heading=TEXT, body=TEXT, items=list_schema(TEXT, most=10)), most=6
        ),
    )

    async def perform(self, arguments: Composition) -> str:
        if not arguments.words:
            raise ToolFailed("The draft is empty. Write its text in body or sections.")
        markdown = lay_out(arguments)
        if len(markdown) > self.max_output:
            raise ToolFailed(f"The draft is too long. Keep it under {self.max_output} characters.")
        return markdown


def lay_out(draft: Composition) -> str:
    language = language_of(f"{draft.title} {draft.words}")
    blocks = [f"# {one_line(draft.title)}", *_opening(draft, language)]
    if draft.kind is Kind.CHECKLIST and not any(section.items for section in draft.sections):
        sections = [Section(body=draft.body), *draft.sections]
        blocks += (block for section in sections for block in _as_steps(section))
    else:
        blocks += draft.body
        marker = "- [ ] " if draft.kind is Kind.CHECKLIST else "- "
        for section in draft.sections:
            blocks += (_heading(section), *section.body, _list(section.items, marker))
    return _inert("\n\n".join(filter(None, blocks))) + "\n"


def _opening(draft: Composition, language: Language) -> Iterator[str]:
    audience, tone = one_line(draft.audience), one_line(draft.tone)
    facts = (
        say(language, f"ability.{draft.kind}"),
        audience and say(language, "ability.audience", audience=audience),
        tone and say(language, "ability.tone", tone=tone),
    )
    yield f"> {' · '.join(filter(None, facts))}"
    first_line = draft.words.partition("\n")[0]
    greeted = first_line.endswith((",", "，", ":", "：")) or audience.lower() in first_line.lower()
    if draft.kind is Kind.LETTER and not greeted:
        yield say(language, "ability.salutation", audience=audience)


def _as_steps(section: Section) -> tuple[str, str]:
    """A checklist written as plain text gets a box for each line."""
    return _heading(section), _list("\n".join(section.body).splitlines(), "- [ ] ")


def _heading(section: Section) -> str:
    return section.heading and f"## {one_line(section.heading)}"


def _list(items: list[str], marker: str) -> str:
    return "\n".join(marker + _BULLET.sub("", item) for item in map(one_line, items) if item)


def _inert(markdown: str) -> str:
    """Opening the file must run no HTML and fetch no image."""
    return _TAG.sub("&lt;", markdown).replace("![", "!&#91;")
