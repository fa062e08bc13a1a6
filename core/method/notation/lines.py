"""One line of the notation: its bullet, its label and its escapes."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from core.method.notation.words import EMOJI_CODE, Words
from core.method.problems import FormField

_HAN_DIGITS = "一二三四五六七八九"
NUMERAL = rf"\d{{1,3}}|[{_HAN_DIGITS}]?十[{_HAN_DIGITS}]?|[{_HAN_DIGITS}]"

# Editors that export Markdown put a backslash before a bullet or a bracket.
_LINE = re.compile(
    r"""(?P<indent>[\s\u200b\ufeff]*+)
    (?P<hashes>\#++(?=\s|$)|\#{2,}+)?\s*+
    (?P<bullet>
        \\?[-*+–—](?=\s|$) | -(?=[^\W\d]|\[) | [•◦▪▫‣⁃·・●○■◆－＊①-⑳] | o(?=\t)
        | [(（]?(?P<ordinal>\d{1,3}(?:\.\d{1,3})*+)\\?(?:[)）、]|[.．](?!\d))
        | (?P<letter>[a-z](?=\.)|[a-zA-Z](?=\)))[.)](?=\s) | [一二三四五六七八九十]{1,3}、
    )?\s*+
    (?P<box>\\?[\[［]\s?[xX✓✔~/>-]?\s?\\?[\]］](?!\()|[☐☑✅])?\s*+
    (?P<text>.*)""",
    re.VERBOSE | re.DOTALL,
)
_COUNTED = re.compile(rf"\s*+({NUMERAL})、")
_ENUMERATION = re.compile(rf"\d++、\d|[{_HAN_DIGITS}十]++、[{_HAN_DIGITS}十两]")
_COUNTER = re.compile(r"\w++|[①-⑳]")
_DECORATION = re.compile(r"(?:[-=*_]\s*+){3,}+|(?:```|~~~)\w*+")
_LABELLED = re.compile(rf"(?:{EMOJI_CODE}\s*+)?([^:：]*+)[:：](.*)", re.DOTALL)
_LABEL_LIKE = re.compile(r"[*_]*+[\w-]{1,20}+(?: [\w-]{1,20}+)?[*_]*+(?::(?!\S)|：)")
_JSON_MEMBER = re.compile(r'"(?:[^"\\]|\\.)*+": (?:["\[{]|(?:true|false|null|-?\d\S*+)$)')
_BOLD_LABEL = re.compile(r"\*\*[^*:：]{1,40}(?:[:：]\*\*|\*\*[:：])")
_BOLD = re.compile(r"\*\*([^*]++)\*\*")
_EMPHASISED = re.compile(rf"(?:{EMOJI_CODE}\s?)?(?:(\*\*?|__)[^*]+\1|【[^】]++】)[:：]?")
_STRUCK = re.compile(r"(~~?)(?=[^\s~])([^~]++)(?<=\S)\1(?!\w)")

_ESCAPE = re.compile(r"<br>|&#(\d{1,6});")
_NEEDS_ESCAPE = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\xa0\u2028-\u202e\u2066-\u2069]|&(?=#)|<(?=br>|!--)"
    r"|\A\s|\s\Z"
)


class Kind(Enum):
    TEXT = auto()
    CODE = auto()
    """A line of a code block, or one of its fences."""
    TABLE = auto()
    TODO = auto()
    """Part of a task in the front matter."""
    OVERVIEW = auto()
    """The summary in the front matter."""
    ASIDE = auto()
    """A note, wherever it stands."""
    COMMENT = auto()
    GROUP = auto()
    """A subheading above several entries."""


class Line(NamedTuple):
    field: FormField
    number: int
    raw: str
    markdown: str
    """The raw line without comments, and in Markdown if it was in another markup."""
    indent: int
    level: int
    """The number of hashes that it starts with."""
    bullet: str
    """Its style: numbers and letters all read as 1."""
    ordinal: str | None
    box: str | None
    """What its checkbox holds, if it has one."""
    text: str
    kind: Kind = Kind.TEXT
    cells: tuple[tuple[str, str], ...] = ()
    """Of a table's row, each cell after its column's heading."""

    @property
    def is_task(self) -> bool:
        """A green tick may only be decoration."""
        return self.box not in (None, "✅")

    @property
    def is_listed(self) -> bool:
        return bool(self.bullet) or self.box is not None

    @property
    def is_bold(self) -> bool:
        """Bold from end to end, as a heading is where there are none."""
        is_item = self.box is not None or (self.bullet and self.ordinal is None)
        return not is_item and _EMPHASISED.fullmatch(self.text) is not None

    @property
    def is_quoted(self) -> bool:
        return self.kind is Kind.TEXT and self.markdown.lstrip().startswith(">")

    @property
    def is_empty(self) -> bool:
        """Blank lines, rules and comments say nothing."""
        return self.kind in (Kind.TEXT, Kind.COMMENT) and not (self.text or self.is_listed)


def parse_line(raw: str, number: int = 1, field: FormField = "goal") -> Line:
    """`3、4月` and `一、二线城市` are read as text; see `with_list_numbers`."""
    line = _parsed(raw, number, field)
    typed = raw.strip()
    return line._replace(bullet="", ordinal=None, text=typed) if _ENUMERATION.match(typed) else line


def with_list_numbers(lines: Sequence[Line]) -> list[Line]:
    """The 3 of `3、4月` is a list number after all if another line has the number 2 or 4."""
    numbers = [
        number_of(found[1]) if (found := _COUNTED.match(x.markdown)) else None for x in lines
    ]
    neighbours = {number + step for number in numbers if number for step in (-1, 1)}
    return [
        _parsed(line.markdown, line.number, line.field)
        if number in neighbours and line.kind is Kind.TEXT and line.text == line.markdown.strip()
        else line
        for line, number in zip(lines, numbers, strict=True)
    ]


def number_of(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    tens, ten, ones = numeral.rpartition("十")
    value = {digit: index for index, digit in enumerate(_HAN_DIGITS, 1)}
    return (10 * value.get(tens, 1) if ten else 0) + value.get(ones, 0)


def _parsed(raw: str, number: int, field: FormField) -> Line:
    typed = raw.rstrip().replace("\xa0", " ")  # no-break spaces come with text from a web page
    parts = _LINE.match("" if _DECORATION.fullmatch(typed.lstrip()) else typed)
    assert parts  # every part is optional
    return Line(
        field=field,
        number=number,
        raw=raw,
        markdown=raw,
        indent=len(parts["indent"].expandtabs(4)),
        level=len(parts["hashes"] or ""),
        bullet=_COUNTER.sub("1", parts["bullet"] or ""),
        ordinal=parts["ordinal"] or parts["letter"],
        box=parts["box"] and parts["box"].strip("[]［］\\").strip(),
        text=parts["text"],
    )


def split_at_colon(text: str) -> tuple[str, str] | None:
    """Split `name: value`, also where the name is in bold with its colon."""
    parts = _LABELLED.match(text)
    if parts is None:
        return None
    name, value = parts[1].strip(), parts[2]
    emphasis = name[: len(name) - len(name.lstrip("*_"))]
    if not name.endswith(emphasis):
        is_whole = emphasis not in value.rstrip().removesuffix(emphasis)  # _Owner: Ana_
        value = value.removesuffix(emphasis) if is_whole else value.removeprefix(emphasis)
    return name, value.strip()


def labelled(text: str, labels: Words) -> tuple[str, str] | None:
    """Return the meaning of the text's label and its value, if it has one of these labels."""
    parts = split_at_colon(text)
    meaning = labels.meaning(parts[0]) if parts else None
    return (meaning, parts[1]) if parts and meaning else None


def looks_labelled(text: str) -> bool:
    return _LABEL_LIKE.match(text) is not None


def has_bold_label(text: str) -> bool:
    return _BOLD_LABEL.match(text) is not None


def is_json_member(text: str) -> bool:
    """Such a line holds what a plan in JSON had no place for, until its author moves it."""
    return _JSON_MEMBER.match(text) is not None


def without_bold(text: str) -> str:
    bold = _BOLD.fullmatch(text)
    return bold[1].strip() if bold else text


def struck_out(text: str) -> str | None:
    """Return the words of an item that is struck out, with or without a remark after it."""
    struck = _STRUCK.match(text)
    if struck is None:
        return None
    remark = text[struck.end() :]
    return struck[2] + remark if not remark or remark.lstrip()[:1] in "(（-–—" else None


def without_struck(text: str) -> str:
    return _STRUCK.sub("", text).strip()


def escape(text: str, also: str = "") -> str:
    """Put a text on one line, by Markdown's own means: `<br>` and character references."""
    text = _NEEDS_ESCAPE.sub(lambda found: reference(found[0]), text).replace("\n", "<br>")
    return text.translate({ord(character): reference(character) for character in also})


def reference(character: str) -> str:
    return f"&#{ord(character)};"


def unescape(text: str) -> str:
    return _ESCAPE.sub(_unescaped, text)


def _unescaped(found: re.Match[str]) -> str:
    if found[1] is None:
        return "\n"
    code = int(found[1])
    return found[0] if 0xD800 <= code <= 0xDFFF else chr(code)
