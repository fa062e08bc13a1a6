"""Payloads read back as a person would see them."""

import re

from bot.slack.markup import unescape

_DATE = re.compile(r"<!date\^[^|>]*\|([^>]*)>")
_LINK = re.compile(r"<(https?://[^|>]*)\|([^>]*)>")
_BOLD = re.compile(r"\*([^*\n]+)\*")
_REFERENCE = re.compile(r"<[!@#][^>]*>")
_BARE_NAME = re.compile(r"(?<!\w)[@#]\w+")
_ADDRESS = re.compile(r"https?://\S+")


def walk(node):
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from walk(child)


def all_blocks(message):
    attached = (block for a in message.get("attachments", []) for block in a.get("blocks", []))
    return [*message.get("blocks", []), *attached]


def block_text(node):
    match node["type"]:
        case "text" | "plain_text":
            return node["text"]
        case "mrkdwn":
            text = _DATE.sub(r"\1", _BOLD.sub(r"\1", node["text"]))
            return unescape(_LINK.sub(r"\2", text))
        case "link":
            return node.get("text", node["url"])
        case "user":
            return f"@{node.get('shown_as', node['user_id'])}"
        case "date":
            return node["fallback"]
        case "rich_text":
            return "\n".join(map(block_text, node["elements"]))
        case "rich_text_section" | "rich_text_preformatted" | "context":
            return "".join(map(block_text, node["elements"]))
        case "section" | "header":
            texts = [node.get("text"), *node.get("fields", [])]
            return "\n".join(block_text(text) for text in texts if text)
    return ""


def controls_of(message):
    """Each button and menu item, as its label and the action that a click on it sends."""
    for block in all_blocks(message):
        for element in block["elements"] if block["type"] == "actions" else ():
            sent = {key: element[key] for key in ("type", "action_id")}
            if element["type"] == "button":
                yield element["text"]["text"], sent | {"value": element["value"]}
            for option in element.get("options", ()):
                yield option["text"]["text"], sent | {"selected_option": option}


def links_in(message):
    for node in walk(all_blocks(message)):
        if node.get("type") == "link":
            yield block_text(node), node["url"]
        if node.get("type") == "mrkdwn":
            yield from (
                (unescape(text), unescape(url)) for url, text in _LINK.findall(node["text"])
            )


def mentions_in(message):
    """Rich text's `user` elements, which no text can turn into by accident."""
    return [node for node in walk(all_blocks(message)) if node.get("type") == "user"]


def pings_in(message):
    parsed = [message.get("text", "")]
    parsed += [attachment.get("fallback", "") for attachment in message.get("attachments", [])]
    found = ["link_names"] if message.get("link_names") else []
    for node in walk(all_blocks(message)):
        if node.get("type") in ("usergroup", "broadcast"):
            found.append(str(node))
        if node.get("type") == "mrkdwn":
            ours = _LINK.sub(lambda link: "" if "/archives/" in link[1] else link[0], node["text"])
            parsed.append(_DATE.sub("", ours))
            found += [] if node.get("verbatim") else _BARE_NAME.findall(node["text"])
    text = "\n".join(parsed)
    quiet = message.get("unfurl_links") is False and message.get("unfurl_media") is False
    return found + _REFERENCE.findall(text) + ([] if quiet else _ADDRESS.findall(text))
