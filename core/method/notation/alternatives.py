"""Reading the options, and the choice among them."""

import re
from collections.abc import Sequence
from typing import Any

from core.method.notation import heads, words
from core.method.notation.choice import choice_in
from core.method.notation.clauses import parted
from core.method.notation.entries import Entry, entries, tag_of, unwrap
from core.method.notation.lines import Kind, Line, labelled, unescape, without_struck
from core.method.notation.reading import Reading
from core.method.notation.references import OptionIndex
from core.method.notation.task_lists import entry_lines
from core.method.problems import Rule
from core.method.text import folded

_SIGNS = {
    "pros": re.compile(r"(?i)(?:good, because|👍|➕|:\+1:|:thumbsup:|\(\+\))\s*+"),
    "cons": re.compile(r"(?i)(?:bad, because|👎|➖|:-1:|:thumbsdown:|\(-\))\s*+"),
}
_BOTH_SIDES = re.compile(r"(?i)\**(?:pros ?(?:/|&|and) ?cons|优缺点)[:：*]*")
_MARKED_CHOSEN = re.compile(
    r"(?i)\s?[(（\[【](?:chosen|selected|recommended|preferred|推荐|选定|采用|採用|推奨)[)）\]】]|✅$"
)


def read(lines: Sequence[Line], choice: Sequence[Line], reading: Reading) -> dict[str, Any]:
    path = "alternatives.options"
    if not choice and _ends_with_choice(lines):
        lines, choice = lines[:-1], lines[-1:]
    found, strays = _options(lines)
    reading.notes += strays
    reading.placed(path, [entry.head for entry in found])
    options = []
    for index, entry in enumerate(found):
        reading.notes += [entry.head.line, *entry.rest] if entry.rest else []
        sides = {x: reading.joined(f"{path}[{index}].{x}", entry.values(x)) for x in _SIGNS}
        options.append({"name": heads.option_name(entry.head.text), **sides})
    chosen, reason = _choice(choice, _index(found), reading)
    marked = [each["name"] for each in options if _MARKED_CHOSEN.search(each["name"])]
    if not chosen and len(marked) == 1:
        chosen = marked[0]
    return {"options": options, "chosen": chosen, "reason": reason}


def _options(lines: Sequence[Line]) -> tuple[list[Entry], list[Line]]:
    """A decision record lists its options once by name, and again with their pros and cons."""
    labels = words.OPTION_LABELS
    if any(line.indent and line.bullet == "+" for line in lines):
        lines = _with_signs(lines)
    said = (line for line in lines if line.bullet or not _is_bare_label(line.text))
    listed = entry_lines([with_label(line) for line in said], labels)
    found, strays = entries(parted(listed, labels), labels)
    described = _index([entry for entry in found if _is_described(entry)])
    kept = []
    for entry in found:
        name = entry.head.text
        if not _is_described(entry) and (
            described.find(name) or described.find(name.partition(" (")[0])
        ):
            strays += entry.lines if entry.rest or not described.find(name) else []
        else:
            kept.append(entry)
    return kept, strays


def _is_bare_label(text: str) -> bool:
    return bool(_BOTH_SIDES.fullmatch(text) or words.OPTION_LABEL.fullmatch(text))


def _with_signs(lines: Sequence[Line]) -> Sequence[Line]:
    """With no labels at all, `+` and `-` beneath an option are its pros and cons."""
    if any(tag_of(line, words.OPTION_LABELS) for line in lines):
        return lines
    labels = ({"+": "pros", "-": "cons"}.get(x.bullet) if x.indent else None for x in lines)
    return [
        line._replace(text=f"{label}: {line.text}") if label else line
        for line, label in zip(lines, labels, strict=True)
    ]


def _is_described(option: Entry) -> bool:
    return bool(option.details or option.head.line.level)


def with_label(line: Line) -> Line:
    for label, sign in _SIGNS.items():
        if (found := sign.match(line.text)) and not labelled(line.text, words.OPTION_LABELS):
            return line._replace(text=f"{label}: {line.text[found.end() :]}")
    return line


def _choice(lines: Sequence[Line], options: OptionIndex, reading: Reading) -> tuple[str, str]:
    reading.notes += [line for line in lines if line.kind is not Kind.TEXT]
    said = [line for line in lines if line.kind is Kind.TEXT and line.text]
    tagged, untagged = reading.by_label("alternatives.", said, words.CHOICE_LABELS)
    if "chosen" in tagged:
        text = tagged["chosen"]
    elif untagged:
        reading.place("alternatives.chosen", untagged[0])
        # The name may have a line to itself, above the reason.
        count = (
            1
            if options.find(untagged[0].text) and not _names_another(untagged, options)
            else len(untagged)
        )
        text, untagged = _with_breaks(untagged[:count], options), untagged[count:]
    else:
        text = ""
    choice = choice_in(without_struck(text) if "~~" in text else text, options)
    if choice is None:
        reading.report("alternatives.chosen", said[0], "plan.unclear_choice", Rule.UNCLEAR_CHOICE)
    if choice is None or not choice.is_whole:
        reading.notes += said
    more = (tagged.get("reason", ""), unwrap([line.text for line in untagged]))
    name, reason, _ = choice or ("", "", True)
    return name, unwrap([reason, *map(unescape, more)])


def _names_another(lines: Sequence[Line], options: OptionIndex) -> bool:
    return any(options.leading(line.text) for line in lines[1:10])


def _with_breaks(lines: Sequence[Line], options: OptionIndex) -> str:
    """Unwrap the lines, except before one that starts with an option."""
    groups: list[list[str]] = []
    for line in lines:
        if not groups or (len(groups) < 10 and options.leading(line.text[:200])):
            groups.append([])
        groups[-1].append(line.text)
    return "\n".join(map(unwrap, groups))


def _index(options: Sequence[Entry]) -> OptionIndex:
    names = [heads.option_name(option.head.text) for option in options]
    ordinals = [option.head.line.ordinal for option in options]
    return OptionIndex(names, [None if each == "0" else each for each in ordinals])


def _ends_with_choice(lines: Sequence[Line]) -> bool:
    """With no heading for it, a last line that names an option again is the choice."""
    labels = words.OPTION_LABELS
    if not lines or any(labelled(x.text, labels) for x in parted(lines[-1:], labels)):
        return False
    options, _ = _options(lines[:-1])
    if not options:
        return False
    last, head = lines[-1], options[-1].head.line
    if last.indent > head.indent or last.bullet not in ("", head.bullet) or last.cells:
        return False
    index = _index(options)
    choice = choice_in(last.text, index)
    return bool(choice and folded(choice.reason) and index.find(choice.name))
