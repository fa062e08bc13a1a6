"""All the words of a message, as mrkdwn. Alerts and forwards keep theirs outside `text`."""

from collections.abc import Iterable, Iterator
from textwrap import indent
from typing import Any

from bot.slack.api import Json
from bot.slack.markup import escape

_CONTROLS = {"actions", "button", "input", "overflow"}
_RUNS = {"rich_text_section", "rich_text_preformatted", "rich_text_quote"}
_CONTAINERS = ("title", "subtitle", "text", "body", "details", "fields", "elements", "child_blocks")


def words_of(message: Json) -> str:
    """The author's own words, then each attachment after an empty line."""
    return _joined([_own_words(message), *map(_attachment, attachments_of(message))], "\n\n")


def attachments_of(message: Json) -> Iterator[Json]:
    """Without Slack's previews of web pages, which nobody in the channel wrote."""
    return (a for a in message.get("attachments") or () if _is_forward(a) or "from_url" not in a)


def _is_forward(attachment: Json) -> bool:
    return bool(attachment.get("is_share") or attachment.get("is_msg_unfurl"))


def _own_words(message: Json) -> str:
    text, blocks = message.get("text") or "", message.get("blocks") or []
    if text and not message.get("bot_id"):
        # What a person types comes twice, and only `text` keeps its lists and emphasis.
        return _joined([text, _block([b for b in blocks if b.get("type") != "rich_text"])])
    return _block(blocks) or text  # beside blocks, `text` is only the notification


def _attachment(attachment: Json) -> str:
    shared = [
        each.get("message", {}).get("blocks") for each in attachment.get("message_blocks", ())
    ]
    fields = (
        _joined([f.get("title"), f.get("value")], ": ") for f in attachment.get("fields") or ()
    )
    body = _joined(
        [
            attachment.get("title"),
            attachment.get("text") or _block(shared),
            *fields,
            _block(attachment.get("blocks")),
        ]
    )
    if not (body or attachment.get("blocks")):
        body = attachment.get("fallback", "")
    if _is_forward(attachment):
        return indent(_joined([attachment.get("author_name"), body], ": "), "&gt; ")
    return _joined(
        [attachment.get("pretext"), attachment.get("author_name"), body, attachment.get("footer")]
    )


def _block(node: Any) -> str:
    """Any block, element or list of them. Kinds that Slack adds later are searched for text."""
    if isinstance(node, list):
        return _joined(map(_block, node))
    if isinstance(node, str):
        return escape(node)
    if not isinstance(node, dict) or node.get("type") in _CONTROLS:
        return ""
    match node:
        case {"type": "mrkdwn", "text": str(text)}:
            return text
        case {"type": kind, "elements": elements} if kind in _RUNS:
            return "".join(map(_inline, elements))
        case {"type": "rich_text_list", "elements": items}:
            return _joined(f"• {_block(item)}" for item in items)
        case {"rows": rows}:
            return _joined(" | ".join(map(_block, row)) for row in rows)
    return _block([node.get(key) for key in _CONTAINERS])


def _inline(element: Json) -> str:
    match element:
        case {"type": "user", "user_id": person}:
            return f"<@{person}>"
        case {"type": "channel", "channel_id": channel}:
            return f"<#{channel}>"
        case {"type": "broadcast", "range": everyone}:
            return f"<!{everyone}>"
        case {"type": "emoji", "name": name}:
            return f":{name}:"
        case {"type": "link", "url": url}:
            return f"<{escape(url).replace('|', '%7C')}|{escape(element.get('text') or '')}>"
    return escape(element.get("text") or element.get("fallback") or "")


def _joined(parts: Iterable[object], between: str = "\n") -> str:
    return between.join(str(part) for part in parts if part not in (None, ""))
