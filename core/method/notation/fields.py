"""A file as the form's five fields, and back."""

from collections.abc import Iterator, Mapping, Sequence

from core.locales import Language, say
from core.method.notation.outline import SECTIONS, Role, Row, of_fields, of_text
from core.method.notation.words import HEADINGS
from core.method.problems import FORM_FIELDS, FormField


def split(text: str) -> dict[str, str]:
    lines: dict[str, list[str]] = {field: [] for field in FORM_FIELDS}
    for role, _, line in of_text(text):
        needs_mark = role is Role.TITLE and not line.level
        lines[line.field].append(f"# {line.raw}" if needs_mark else line.raw)
    return {field: "\n".join(raw).strip("\n") for field, raw in lines.items()}


def join(texts: Mapping[FormField, str], language: Language) -> str:
    """Keep every line as typed, unless a file would read one as a heading and the form does not.

    That takes a task called `decision`, say, and a `Choice:` that is no plainer a heading.
    """
    rows = {field: of_fields({field: text}) for field, text in texts.items()}
    as_typed = _file(rows, language, tidy_headings=False)
    if _content(of_text(as_typed)) == _content(of_fields(texts)):
        return as_typed
    return _file(rows, language, tidy_headings=True)


def _content(rows: Sequence[Row]) -> list[tuple[Role, str, str]]:
    return [
        (role, section, line.text)
        for role, section, line in rows
        if line.text and role is not Role.TITLE
    ]


def _file(
    fields: Mapping[FormField, Sequence[Row]], language: Language, *, tidy_headings: bool
) -> str:
    blocks = (
        "\n".join(_lines(field, rows, language, tidy_headings)).strip("\n")
        for field, rows in fields.items()
    )
    return "\n\n".join(blocks) + "\n"


def _lines(
    field: FormField, rows: Sequence[Row], language: Language, tidy_headings: bool
) -> Iterator[str]:
    # A heading must outrank the subheadings that name its entries.
    hashes = "#" if any(row.role is Role.BODY and row.line.level == 2 for row in rows) else "##"
    headings = {name: f"{hashes} {HEADINGS.spelling(name, language)}" for name in HEADINGS}
    said = [row for row in rows if not row.line.is_empty or row.role is Role.HEADING]
    first = next((row for row in said if row.role is not Role.TITLE), None)
    if field == "goal" and said and said[0].role is Role.STRAY:
        yield f"# {say(language, 'plan.title')}"  # or the stray line would pass for the title
    for row in rows:
        if row is first and (row.role is Role.BODY or (row.role is Role.STRAY and field != "goal")):
            yield headings[row.section]
        if tidy_headings and row.role is Role.HEADING:
            yield from filter(None, (headings[row.section], row.line.text))
        else:
            yield row.line.raw
    present = {row.section for row in said if row.role is not Role.TITLE}
    if tidy_headings or first is None:
        yield from (headings[name] for name in SECTIONS[field] if name not in present)
