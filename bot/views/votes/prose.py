"""A model's free text as spans, and shortening text at the end of a sentence."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from bot.chat.text import Code, Line, Span, Strong, Text, line, plain
from bot.views.words import excerpt

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

_SENTENCE_END = re.compile(
    r"""
    (?<=[。！？\n]) (?![」』”）*])
    | (?: (?<=[^\d\s][.!?]) | (?<=\d\d\.) | (?<=[.!?]["”)]) | (?<=[.!?]\*\*) )
      (?<!\b[A-Za-z]\.) (?<!\b[A-Z][a-z]\.) (?<!\bvs\.) (?<!\bMrs\.)  # U.S., Dr., No. 12
      (?=\s+[^a-z\s])
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(r"((?:\b[a-z][a-z0-9+]{1,15}://|\bwww\.)[!-~]*[\w/])", re.I | re.A)
_BOLD_MARK = re.compile(r"\*{2,3}")
_ITALICS = re.compile(r"(?<![\w*])\*(?=[^\s*])([^*]+)(?<=\S)\*(?![\w*])")


def sentences(text: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(text.strip()) if each]


def shortened(text: str, limit: int) -> str:
    """As many whole sentences as fit. A lone sentence may run to twice the limit."""
    kept = ""
    for sentence in sentences(text):
        if kept and len(kept) + len(sentence) > limit:
            unclosed_bold = "**" * (kept.count("**") % 2)
            return f"{kept.rstrip()}{unclosed_bold} […]"
        if len(sentence) > 2 * limit:
            return excerpt(sentence, limit)
        kept += sentence
    return kept


def whole_sentences(text: str, limit: int) -> str:
    """The text on one line, shortened at the end of a sentence."""
    return shortened(" ".join(text.split()), limit)


def prose(markdown: str) -> Line:
    """Keep bold, code and lists. A link keeps only its words, and an address becomes code."""
    from markdown_it.tree import SyntaxTreeNode

    return _stacked(SyntaxTreeNode(_parser().parse(markdown)).children, "\n\n")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # CommonMark's emphasis leaves Chinese bold unclosed, and takes the stars out of 2*3*4.
    return MarkdownIt("commonmark", {"html": False}).disable(["emphasis", "reference"])


def _stacked(nodes: "list[SyntaxTreeNode]", gap: str, indent: str = "") -> Line:
    spans: list[Span] = []
    for node in nodes:
        if block := _block(node, indent):
            before = "\n" if node.type.endswith("_list") else gap
            spans += line(before if spans else "", block)
    return tuple(spans)


def _block(node: "SyntaxTreeNode", indent: str) -> Line:
    match node.type:
        case "bullet_list" | "ordered_list":
            items: list[str | Line] = []
            for item in node.children:
                marker = f"{item.info}. " if item.info else "• "
                items += [
                    "\n",
                    line(indent, marker, _stacked(item.children, "\n", indent + "    ")),
                ]
            return line(*items[1:])
        case "paragraph" | "heading":
            return tuple(_inline(node.children[0], strong=node.type == "heading"))
        case "blockquote":
            quoted = _stacked(node.children, "\n")
            has_marks = plain(quoted).startswith(('"', "“", "「", "『"))
            return quoted if has_marks else line("“", quoted, "”")
        case "fence" | "code_block":
            rows = (line("\n", Code(row)) for row in node.content.splitlines() if row.strip())
            return line(*rows)[1:]
    return ()


def _inline(node: "SyntaxTreeNode", *, strong: bool) -> Iterator[Span]:
    leaves = [each for each in node.walk() if not each.children]
    marks = sum(len(_BOLD_MARK.findall(each.content)) for each in leaves if each.type == "text")
    for leaf in leaves:
        if leaf.type == "code_inline":
            yield Code(leaf.content)
        elif leaf.type.endswith("break"):
            yield Text("\n")
        elif leaf.type == "text":
            runs = [leaf.content] if marks % 2 else _BOLD_MARK.split(leaf.content)
            for index, run in enumerate(runs):
                strong ^= index > 0
                yield from unlinked(_ITALICS.sub(r"\1", run), strong=strong)


def unlinked(text: str, *, strong: bool = False) -> Line:
    """Text in which no platform finds an address to link."""
    span = Strong if strong else Text
    pieces = enumerate(_ADDRESS.split(text))
    return tuple(Code(piece) if index % 2 else span(piece) for index, piece in pieces if piece)
