"""Which people a task's typed owner stands for."""

import re
from collections.abc import Mapping

_BETWEEN_OWNERS = re.compile(r"[,，、/&]| and ")
_MENTION = re.compile(r"<@?!?(\w+)(?:\|[^<>]*)?>")


def owners_among(typed: str, names: Mapping[str, str]) -> list[str]:
    """The ids of those whose mention or whole name is typed, unless two of them share it."""
    found = []
    for part in dict.fromkeys((typed, *_BETWEEN_OWNERS.split(_MENTION.sub(r",\1,", typed)))):
        word = part.strip().removeprefix("@").casefold()
        meant = [id for id, name in names.items() if word in (id.casefold(), name.casefold())]
        if word and len(meant) == 1:
            found += meant
    return list(dict.fromkeys(found))
