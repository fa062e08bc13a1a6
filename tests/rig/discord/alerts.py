"""The shapes in which monitoring tools post. None has its words in the content."""

import discord
from simcord.enums import ComponentType


def alert(alerter, text):
    """The parts of a message that has this text in its body."""
    if alerter == "PagerDuty":
        words = {"type": ComponentType.TEXT_DISPLAY, "content": text}
        button = {"type": ComponentType.BUTTON, "style": 1, "label": "Ack", "custom_id": "0:ack"}
        section = {"type": ComponentType.SECTION, "components": [words], "accessory": button}
        return {
            "components": [{"type": ComponentType.CONTAINER, "components": [section]}],
            "flags": discord.MessageFlags.components_v2.flag,
        }
    body = (
        {"fields": [{"name": "Error", "value": text}]}
        if alerter == "Sentry"
        else {"description": text}
    )
    return {"embeds": [{"type": "rich", "title": "Triggered", **body}]}
