"""Discord's size limits, counted in UTF-16 units."""

from bot.chat.forms import clip

CONTENT = 2000
EMBEDS = 10
EMBED_TITLE = 256
EMBED_DESCRIPTION = 4096
EMBED_FOOTER = 2048
ALL_EMBEDS = 6000
MENTIONS = 100
BUTTON_LABEL = 80
OPTION_LABEL = 100
PLACEHOLDER = 100
MODAL_TITLE = 45
FIELD_LABEL = 45
FIELD_TEXT = 4000
FIELDS = 5
PEOPLE = 25
DESCRIPTION = 100
COMMAND_NAME = 32
COMMAND_TEXT = 6000
THREAD_NAME = 100
NONCE = 25

ELLIPSIS = "…"


def label(text: str, limit: int) -> str:
    """One line that is never blank, for a place where Discord reads no markup."""
    return clip(" ".join(text.split()), limit) or ELLIPSIS
