"""Payloads read back as a person would see them."""

import re

from bot.slack.markup import unescape

_DATE = re.compile(r"<!date\^[^|>]*\|([^>]*)>")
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
            return unescape(_DATE.sub(r"\1", _BOLD.sub(r"\1", node["text"])))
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


def pings_in(message):
    parsed = [message.get("text", "")]
    parsed += [attachment.get("fallback", "") for attachment in message.get("attachments", [])]
    found = ["link_names"] if message.get("link_names") else []
    for node in walk(all_blocks(message)):
        if node.get("type") in ("user", "usergroup", "broadcast"):
            found.append(str(node))
        if node.get("type") == "mrkdwn":
            parsed.append(_DATE.sub("", node["text"]))
            found += [] if node.get("verbatim") else _BARE_NAME.findall(node["text"])
    text = "\n".join(parsed)
    quiet = message.get("unfurl_links") is False and message.get("unfurl_media") is False
    return found + _REFERENCE.findall(text) + ([] if quiet else _ADDRESS.findall(text))
