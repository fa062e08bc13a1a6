"""A file as the form's five fields, and back, with every line as it was typed."""

from collections.abc import Iterator, Mapping, Sequence

from core.locales import Language, say
from core.method.notation.lines import Kind
from core.method.notation.outline import SECTIONS, Role, Row, of_fields, of_text
from core.method.notation.words import HEADINGS
from core.method.problems import FORM_FIELDS, FormField


def split(text: str) -> dict[FormField, str]:
    lines: dict[FormField, list[str]] = {field: [] for field in FORM_FIELDS}
    for role, _, line in of_text(text):
        needs_mark = role is Role.TITLE and not line.level
        if line.kind not in (Kind.TODO, Kind.OVERVIEW):
            lines[line.field].append(f"# {line.raw}" if needs_mark else line.raw)
    return {field: "\n".join(raw).strip("\n") for field, raw in lines.items()}


def join(texts: Mapping[FormField, str], language: Language) -> str:
    """Add the headings that the form makes needless."""
    blocks = (
        "\n".join(_lines(field, of_fields({field: text}), language)).strip("\n")
        for field, text in texts.items()
    )
    return "\n\n".join(blocks) + "\n"


def _lines(field: FormField, rows: Sequence[Row], language: Language) -> Iterator[str]:
    # A heading must outrank the subheadings that name its entries.
    has_subheadings = any(row.section in SECTIONS[field] and row.line.level == 2 for row in rows)
    headings = [
        f"{'#' if has_subheadings else '##'} {HEADINGS.spelling(name, language)}"
        for name in SECTIONS[field]
    ]
    said = (row for row in rows if not row.line.is_empty or row.role is Role.HEADING)
    first = next((row for row in said if row.role is not Role.TITLE), None)
    if field == "goal" and first and first.section == "aside" and first is rows[0]:
        yield f"# {say(language, 'plan.title')}"  # or the note would pass for the title
    for row in rows:
        if row is first and row.role is not Role.HEADING and row.section == SECTIONS[field][0]:
            yield headings[0]
        yield row.line.raw
    if first is None:
        yield from headings
