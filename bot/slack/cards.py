"""Cards as Block Kit.

Words travel as rich text or plain text, which Slack never parses, so nothing in them can ping,
link or style. Only the notification text and the titles of bars are parsed. Bars hold sections,
which are known to work inside attachments, unless a link or a mention needs rich text.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import slackblocks as kit
from slackblocks._core import resolve

from bot.chat.cards import Block, Button, Card, Colour, Menu, Part, Preformatted, Small, Style
from bot.chat.forms import clip, utf16_length
from bot.chat.text import Code, Line, Link, Mention, Person, Span, Strong, Text, Time, line, plain
from bot.slack.api import Json
from bot.slack.fitting import fitted, lines_of, map_spans
from bot.slack.markup import escape

_TEXT_BUDGET = 7800
"""Slack does not document its limit for a whole message. About 8,000 is known to be safe."""
_MOST_BLOCKS = 50
_MRKDWN = re.compile(r"[*_~`<>&:\n]")
_TIME_FORMAT = "{date_short} {time}"
_STYLES = {
    Style.PRIMARY: kit.elements.ButtonStyle.PRIMARY,
    Style.DANGER: kit.elements.ButtonStyle.DANGER,
}
_DOTS = {Colour.BLUE: "🔵", Colour.RED: "🔴", Colour.AMBER: "🟠", Colour.GREY: "⚪"}


def people_in(card: Card) -> set[str]:
    return {
        span.id for spans in lines_of(card) for span in spans if isinstance(span, Person | Mention)
    }


def message(card: Card, names: Mapping[str, str], tag: str = "headline") -> Json:
    """The whole of a message. `tag` becomes the id of its first block."""
    if 2 * len(card.blocks) > _MOST_BLOCKS - 10:
        card = _without_bars(card)
    card = _prepared(card, names)
    blocks, closing = _opening(card, tag), _closing(card)
    attachments = [_bar(block, index) for index, block in enumerate(card.blocks)]
    if attachments and closing:
        # Attachments are drawn below all blocks, so what follows the bars must be one too.
        attachments.append({"blocks": closing, "fallback": _notification(card.footer)})
    else:
        blocks += closing
    return {
        "text": _notification(tuple(_named(span, names) for span in card.headline)),
        "blocks": resolve(blocks),
        "attachments": resolve(attachments),
    }


def home(card: Card, names: Mapping[str, str]) -> Json:
    card = _prepared(_without_bars(card), names)
    return kit.HomeTabView(_opening(card, "headline") + _closing(card)).to_dict()


def label(text: str, limit: int) -> kit.Text:
    return kit.PlainText(clip(text, limit) or " ")


def _named(span: Span, names: Mapping[str, str]) -> Span:
    return Text(f"@{names.get(span.id, span.id)}") if isinstance(span, Person | Mention) else span


def _prepared(card: Card, names: Mapping[str, str]) -> Card:
    def named(span: Span) -> Span:
        return span if isinstance(span, Mention) else _named(span, names)

    buttons = (*card.buttons, *(item for menu in card.menus for item in menu.items))
    labels = [button.label for button in buttons] + [menu.placeholder for menu in card.menus]
    taken = sum(min(utf16_length(text), 75) for text in labels)
    return fitted(map_spans(card, named), _TEXT_BUDGET - taken)


def _without_bars(card: Card) -> Card:
    """Where there can be no attachments, a dot stands for each bar."""
    body = list(card.body)
    for block in card.blocks:
        body += (line(f"{_DOTS[block.colour]} ", _bold(block.title)), *block.lines)
    return replace(card, body=tuple(body), blocks=())


def _opening(card: Card, tag: str) -> list[kit.Block]:
    """The headline and the body. Small print takes a block of its own while there is room."""
    parts = card.body
    room = _MOST_BLOCKS - 2 * len(card.blocks) - 4
    if 2 * sum(isinstance(part, Small) for part in parts) > room:
        parts = tuple(part.line if isinstance(part, Small) else part for part in parts)
    blocks: list[kit.Block] = [_rich_text([card.headline], tag)]
    for is_small, run in groupby(parts, lambda part: isinstance(part, Small)):
        if not is_small:
            blocks.append(_rich_text(run, f"body-{len(blocks)}"))
            continue
        for part in run:
            if isinstance(part, Small) and plain(part.line):
                blocks.append(_small_print(part.line, f"body-{len(blocks)}"))
    return blocks


def _bar(block: Block, index: int) -> Json:
    """Written out, because slackblocks' Attachment serialises its blocks three times over."""
    body = "\n".join(map(plain, block.lines))
    texts = [_title(block.title), *([label(body, 3000)] if body else [])]
    blocks: list[kit.Block] = [
        kit.SectionBlock(text, block_id=f"bar-{index}-{place}") for place, text in enumerate(texts)
    ]
    lines = (_bold(block.title), *block.lines)
    if any(isinstance(span, Link | Mention) for spans in lines for span in spans):
        blocks = [_rich_text(lines, f"bar-{index}")]
    return {
        "color": f"#{block.colour.value:06X}",
        "blocks": blocks,
        "fallback": _notification(block.title),
    }


def _title(spans: Line) -> kit.Text:
    """Bold needs mrkdwn, which cannot be escaped, so a title with markup in it stays plain."""
    if _MRKDWN.search(plain(spans)) or not 0 < len(plain(spans)) <= 1000:
        return label(plain(spans), 3000)
    parts = (
        f"*{span.text}*" if isinstance(span, Strong) else plain((span,)) for span in _bold(spans)
    )
    return kit.Text("".join(parts), verbatim=True)


def _closing(card: Card) -> list[kit.Block]:
    blocks: list[kit.Block] = [_small_print(card.footer, "footer")] if plain(card.footer) else []
    controls = [_button(button, index) for index, button in enumerate(card.buttons)]
    controls += [_menu(menu, index) for index, menu in enumerate(card.menus) if menu.items]
    if controls:
        # A drop-down keeps its selection through an edit, unless its block gets a new id.
        version = zlib.crc32(repr(card).encode()) if card.menus else 0
        blocks.append(kit.ActionsBlock(controls, block_id=f"controls-{version}"))
    return blocks


def _button(button: Button, index: int) -> kit.Element:
    return kit.Button(
        label(button.label, 75),
        action_id=f"button-{index}",
        value=button.action.encode(),
        style=_STYLES.get(button.style),
    )


def _menu(menu: Menu, index: int) -> kit.Element:
    options = [kit.Option(label(item.label, 75), item.action.encode()) for item in menu.items]
    if menu.minor:
        return kit.OverflowMenu(f"menu-{index}", options)
    return kit.StaticSelectMenu(f"menu-{index}", options, placeholder=label(menu.placeholder, 75))


def _bold(spans: Line) -> Line:
    """A title that brings no emphasis of its own is bold throughout."""
    if any(isinstance(span, Strong) for span in spans):
        return spans
    return tuple(Strong(span.text) if isinstance(span, Text) else span for span in spans)


def _rich_text(parts: Iterable[Part], block_id: str) -> kit.Block:
    objects: list[kit.RichTextObject] = []
    for is_line, run in groupby(parts, lambda part: isinstance(part, tuple)):
        if is_line:
            lines = [part for part in run if isinstance(part, tuple)]
            objects.append(kit.RichTextSection(list(_elements(lines)) or [kit.RichText(" ")]))
        else:
            texts = [part.text for part in run if isinstance(part, Preformatted)]
            objects += [kit.RichTextCodeBlock(kit.RichText(text or " ")) for text in texts]
    return kit.RichTextBlock(objects, block_id=block_id)


def _elements(lines: Sequence[Line]) -> Iterator[kit.RichTextElement]:
    spans = [span for spans in lines for span in (Text("\n"), *spans)][1:]
    for kind, run in groupby(spans, type):
        if kind in (Time, Link, Mention):
            yield from map(_live_element, run)
        elif text := plain(tuple(run)):
            yield kit.RichText(text, bold=kind is Strong or None, code=kind is Code or None)


def _live_element(span: Span) -> kit.RichTextElement:
    match span:
        case Time():
            return _RichTime(span)
        case Mention(person):
            return kit.RichTextUser(person)
    assert isinstance(span, Link)
    return kit.RichTextLink(span.url, span.text or None)


class _RichTime(kit.RichText):
    """Rich text's `date` element, which slackblocks lacks."""

    def __init__(self, time: Time) -> None:
        super().__init__(plain((time,)))
        self._time = time

    def _resolve(self) -> Json:
        return {
            "type": "date",
            "timestamp": int(self._time.moment.timestamp()),
            "format": _TIME_FORMAT,
            "fallback": self.text,
        }


def _small_print(spans: Line, block_id: str) -> kit.Block:
    """A context block cannot hold rich text, so only times and links keep their form."""
    grouped = groupby(spans, lambda span: span if isinstance(span, Time | Link) else None)
    runs = [run for run in (tuple(run) for _, run in grouped) if plain(run)]
    if len(runs) > 10 or any(isinstance(span, Mention) for span in spans):
        return _rich_text([spans], block_id)
    return kit.ContextBlock([_small_text(run) for run in runs], block_id=block_id)


def _small_text(run: Line) -> kit.Text:
    if isinstance(time := run[0], Time):
        date = f"<!date^{int(time.moment.timestamp())}^{_TIME_FORMAT}|{plain((time,))}>"
        return kit.Text(date, verbatim=True)
    if isinstance(link := run[0], Link):
        return kit.Text(f"<{escape(link.url)}|{escape(clip(link.text, 300))}>", verbatim=True)
    return label(plain(run), 3000)


def _notification(spans: Line) -> str:
    """An edit cannot turn unfurling off, so a word joiner keeps addresses from being links."""
    return escape(clip(plain(spans), 300)).replace("://", ":\u2060//") or "…"
