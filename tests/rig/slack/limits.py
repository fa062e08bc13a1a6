"""What Slack refuses in a message or a view. Written apart from the renderer, to check it."""

import json
import re

from tests.rig.slack.reading import all_blocks, block_text, walk


class Invalid(Exception):
    """The bot sent something that Slack never takes."""


def length(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def need(condition, problem):
    if not condition:
        raise Invalid(problem)


def check_message(message):
    need(message.get("text") or message.get("blocks"), "no text")
    need(length(message.get("text", "")) <= 4000, "text over 4,000")
    attachments = message.get("attachments", [])
    need(len(attachments) <= 100, "over 100 attachments")
    for attachment in attachments:
        need(attachment.keys() <= {"color", "blocks", "fallback"}, "legacy attachment field")
        need(re.fullmatch("#[0-9A-Fa-f]{6}", attachment.get("color", "#000000")), "colour not hex")
    blocks = all_blocks(message)
    need(all(block["type"] != "input" for block in blocks), "input in a message")
    _check_blocks(blocks, most=50)
    need(sum(length(block_text(block)) for block in blocks) <= 8000, "blocks over 8,000 characters")


def check_view(view):
    need(len(json.dumps(view)) <= 250_000, "view over 250 kB")
    need(length(view.get("private_metadata", "")) <= 3000, "private_metadata over 3,000")
    need(length(view.get("callback_id", "")) <= 255, "callback_id over 255")
    _check_blocks(view["blocks"], most=100)
    if view["type"] == "modal":
        _text(view["title"], 24)
        need("submit" in view or all(b["type"] != "input" for b in view["blocks"]), "no submit")
        for button in view.keys() & {"submit", "close"}:
            _text(view[button], 24)


def _check_blocks(blocks, most):
    need(len(blocks) <= most, f"over {most} blocks")
    _unique([block["block_id"] for block in blocks if "block_id" in block], "block_id")
    for block in blocks:
        need(block["type"] in _BLOCKS, f"unknown block type {block['type']}")
        _BLOCKS[block["type"]](block)


def _unique(ids, name):
    need(len(ids) == len(set(ids)), f"duplicate {name}")
    need(all(0 < length(id) <= 255 for id in ids), f"{name} empty or over 255")


def _text(text, most, kinds=("plain_text",)):
    need(text["type"] in kinds, f"{text['type']} where only {kinds} may be")
    need(0 < length(text["text"]) <= most, f"text empty or over {most}")


def _section(block):
    need(len(block.get("fields", [])) <= 10, "over 10 fields")
    for field in block.get("fields", []):
        _text(field, 2000, ("plain_text", "mrkdwn"))
    if "fields" not in block or "text" in block:
        _text(block["text"], 3000, ("plain_text", "mrkdwn"))


def _context(block):
    need(0 < len(block["elements"]) <= 10, "context empty or over 10 elements")
    for element in block["elements"]:
        _text(element, 3000, ("plain_text", "mrkdwn"))


def _rich_text(block):
    for node in walk(block):
        need(node.get("elements") != [], "empty rich text")
        need(node.get("type") != "text" or node["text"], "empty rich text element")
        need(node.get("type") != "link" or node["url"], "a link without an address")


def _actions(block):
    need(0 < len(block["elements"]) <= 25, "actions empty or over 25 elements")
    _unique([element["action_id"] for element in block["elements"]], "action_id")
    for element in block["elements"]:
        _element(element)


def _input(block):
    _text(block["label"], 2000)
    if "hint" in block:
        _text(block["hint"], 2000)
    _element(block["element"])


def _element(element):
    if "placeholder" in element:
        _text(element["placeholder"], 150)
    match element["type"]:
        case "button":
            _text(element["text"], 75)
            need(0 < length(element["value"]) <= 2000, "button value empty or over 2,000")
            need(element.get("style") in (None, "primary", "danger"), "unknown button style")
        case "static_select" | "overflow" as kind:
            options = element["options"]
            need(0 < len(options) <= (5 if kind == "overflow" else 100), "too few or many options")
            need(element.get("initial_option", options[0]) in options, "unknown initial option")
            for option in options:
                _text(option["text"], 75)
                need(0 < length(option["value"]) <= 150, "option value empty or over 150")
        case "plain_text_input":
            most = element.get("max_length", 3000)
            need(length(element.get("initial_value", "")) <= most <= 3000, "input too long")
        case "multi_users_select":
            people = element.get("initial_users", ["U1"])
            need(people and all(re.fullmatch(r"[UW]\w+", id) for id in people), "not user ids")
        case "datepicker":
            day = element.get("initial_date", "2000-01-01")
            need(re.fullmatch(r"\d{4}-\d\d-\d\d", day), "initial_date is not YYYY-MM-DD")
        case "file_input":
            need(1 <= element.get("max_files", 10) <= 10, "max_files outside 1 to 10")
        case other:
            raise Invalid(f"unknown element type {other}")


_BLOCKS = {
    "actions": _actions,
    "context": _context,
    "divider": lambda block: None,
    "header": lambda block: _text(block["text"], 150),
    "input": _input,
    "rich_text": _rich_text,
    "section": _section,
}
