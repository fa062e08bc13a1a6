"""Cards as Block Kit.

Words travel as rich text or plain text, which Slack never parses, so nothing in them can ping,
link or style. Only the notification text and the titles of bars are parsed. Bars hold sections,
which are known to work inside attachments, unless a link or a mention needs rich text.

The JSON is written out, because slackblocks' objects cost more than sending them does.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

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
_STYLES = {Style.PRIMARY: {"style": "primary"}, Style.DANGER: {"style": "danger"}}
_EMPHASIS: dict[type, Json] = {Strong: {"style": {"bold": True}}, Code: {"style": {"code": True}}}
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
        "blocks": blocks,
        "attachments": attachments,
    }


def home(card: Card, names: Mapping[str, str]) -> Json:
    card = _prepared(_without_bars(card), names)
    return {"type": "home", "blocks": _opening(card, "headline") + _closing(card)}


def _label(text: str, limit: int) -> Json:
    return {"type": "plain_text", "text": clip(text, limit) or " "}


def _mrkdwn(text: str) -> Json:
    return {"type": "mrkdwn", "text": text, "verbatim": True}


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


def _opening(card: Card, tag: str) -> list[Json]:
    """The headline and the body. Small print takes a block of its own while there is room."""
    parts = card.body
    room = _MOST_BLOCKS - 2 * len(card.blocks) - 4
    if 2 * sum(isinstance(part, Small) for part in parts) > room:
        parts = tuple(part.line if isinstance(part, Small) else part for part in parts)
    blocks = [_rich_text([card.headline], tag)]
    for is_small, run in groupby(parts, lambda part: isinstance(part, Small)):
        if not is_small:
            blocks.append(_rich_text(run, f"body-{len(blocks)}"))
            continue
        for part in run:
            if isinstance(part, Small) and plain(part.line):
                blocks.append(_small_print(part.line, f"body-{len(blocks)}"))
    return blocks


def _bar(block: Block, index: int) -> Json:
    body = "\n".join(map(plain, block.lines))
    texts = [_title(block.title), *([_label(body, 3000)] if body else [])]
    blocks = [
        {"type": "section", "block_id": f"bar-{index}-{place}", "text": text}
        for place, text in enumerate(texts)
    ]
    lines = (_bold(block.title), *block.lines)
    if any(isinstance(span, Link | Mention) for spans in lines for span in spans):
        blocks = [_rich_text(lines, f"bar-{index}")]
    return {
        "color": f"#{block.colour.value:06X}",
        "blocks": blocks,
        "fallback": _notification(block.title),
    }


def _title(spans: Line) -> Json:
    """Bold needs mrkdwn, which cannot be escaped, so a title with markup in it stays plain."""
    if _MRKDWN.search(plain(spans)) or not 0 < len(plain(spans)) <= 1000:
        return _label(plain(spans), 3000)
    parts = (
        f"*{span.text}*" if isinstance(span, Strong) else plain((span,)) for span in _bold(spans)
    )
    return _mrkdwn("".join(parts))


def _closing(card: Card) -> list[Json]:
    blocks = [_small_print(card.footer, "footer")] if plain(card.footer) else []
    controls = [_button(button, index) for index, button in enumerate(card.buttons)]
    controls += [_menu(menu, index) for index, menu in enumerate(card.menus) if menu.items]
    if controls:
        # A drop-down keeps its selection through an edit, unless its block gets a new id.
        has_drop_down = not all(menu.minor for menu in card.menus)
        version = zlib.crc32(repr(card).encode()) if has_drop_down else 0
        blocks.append({"type": "actions", "block_id": f"controls-{version}", "elements": controls})
    return blocks


def _button(button: Button, index: int) -> Json:
    style = _STYLES.get(button.style, {})
    return {"type": "button", "action_id": f"button-{index}", **_option(button), **style}


def _menu(menu: Menu, index: int) -> Json:
    options = {"action_id": f"menu-{index}", "options": [_option(item) for item in menu.items]}
    if menu.minor:
        return {"type": "overflow", **options}
    return {"type": "static_select", "placeholder": _label(menu.placeholder, 75), **options}


def _option(button: Button) -> Json:
    return {"text": _label(button.label, 75), "value": button.action.encode()}


def _bold(spans: Line) -> Line:
    """A title that brings no emphasis of its own is bold throughout."""
    if any(isinstance(span, Strong) for span in spans):
        return spans
    return tuple(Strong(span.text) if isinstance(span, Text) else span for span in spans)


def _rich_text(parts: Iterable[Part], block_id: str) -> Json:
    objects: list[Json] = []
    for is_line, run in groupby(parts, lambda part: isinstance(part, tuple)):
        if is_line:
            elements = list(_elements([part for part in run if isinstance(part, tuple)]))
            objects.append({"type": "rich_text_section", "elements": elements or [_text("")]})
        else:
            texts = [_text(part.text) for part in run if isinstance(part, Preformatted)]
            objects += [{"type": "rich_text_preformatted", "elements": [each]} for each in texts]
    return {"type": "rich_text", "block_id": block_id, "elements": objects}


def _elements(lines: Sequence[Line]) -> Iterator[Json]:
    spans = [span for spans in lines for span in (Text("\n"), *spans)][1:]
    for kind, run in groupby(spans, type):
        if kind in (Time, Link, Mention):
            yield from map(_live_element, run)
        elif text := plain(tuple(run)):
            yield _text(text) | _EMPHASIS.get(kind, {})


def _text(text: str) -> Json:
    return {"type": "text", "text": text or " "}


def _live_element(span: Span) -> Json:
    match span:
        case Time(moment):
            when = {"timestamp": int(moment.timestamp()), "format": _TIME_FORMAT}
            return {"type": "date", **when, "fallback": plain((span,))}
        case Mention(person):
            return {"type": "user", "user_id": person}
    assert isinstance(span, Link)
    return {"type": "link", "url": span.url, **({"text": span.text} if span.text else {})}


def _small_print(spans: Line, block_id: str) -> Json:
    """A context block cannot hold rich text, so only times and links keep their form."""
    grouped = groupby(spans, lambda span: span if isinstance(span, Time | Link) else None)
    runs = [run for run in (tuple(run) for _, run in grouped) if plain(run)]
    if len(runs) > 10 or any(isinstance(span, Mention) for span in spans):
        return _rich_text([spans], block_id)
    return {"type": "context", "block_id": block_id, "elements": [_small_text(run) for run in runs]}


def _small_text(run: Line) -> Json:
    if isinstance(time := run[0], Time):
        date = f"<!date^{int(time.moment.timestamp())}^{_TIME_FORMAT}|{plain((time,))}>"
        return _mrkdwn(date)
    if isinstance(link := run[0], Link):
        return _mrkdwn(f"<{escape(link.url)}|{escape(clip(link.text, 300))}>")
    return _label(plain(run), 3000)


def _notification(spans: Line) -> str:
    """An edit cannot turn unfurling off, so a word joiner keeps addresses from being links."""
    return escape(clip(plain(spans), 300)).replace("://", ":\u2060//") or "…"
