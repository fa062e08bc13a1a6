"""Slack's escapes and angle-bracket references, in both directions."""

import html
import re
from collections.abc import Mapping

_REFERENCE = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<@(\w+)[|>]")


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def mentioned_in(text: str) -> set[str]:
    return set(_MENTION.findall(text))


def without_mention(text: str, person: str) -> str:
    """Drop the mention, and the comma or colon that follows a name in address."""
    return re.sub(rf"<@{person}(?:\|[^<>]*)?>[,:，：、]? ?", "", text).strip()


def as_read(text: str, names: Mapping[str, str]) -> str:
    """A message as a person reads it, with the address behind each link kept."""

    def spell(reference: re.Match[str]) -> str:
        target, label = reference.groups("")
        match target[0]:
            case "@":
                return "@" + escape(names.get(target[1:], target[1:]))
            case "#":
                return "#" + (label or target[1:])
            case "!":
                return label or "@" + target[1:]
        if not label:
            return target
        linked_by_slack = target in (label, f"http://{label}", f"mailto:{label}", f"tel:{label}")
        return label if linked_by_slack else f"{label} ({target})"

    return unescape(_REFERENCE.sub(spell, text))
