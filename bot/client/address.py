"""MAGI_URL and MAGI_TOKEN, read without the settings library, which is too slow for a hook."""

import os
import re
from dataclasses import dataclass, field

from dotenv import dotenv_values

from core.findings import SetupError

_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?(/[^\s?#]*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    url: str
    token: str = field(repr=False)


def server_address() -> Address | None:
    """None where no server is named. Raises SetupError."""
    try:
        sources = (dotenv_values(".env", encoding="utf-8-sig"), os.environ)
    except UnicodeDecodeError:
        raise SetupError("The file .env is not UTF-8. Save it as UTF-8.") from None
    given = {name.upper(): text.strip() for each in sources for name, text in each.items() if text}
    url, token = given.get("MAGI_URL"), given.get("MAGI_TOKEN", "")
    if not url:
        return None
    if not _URL.fullmatch(url):
        raise SetupError("MAGI_URL must be an address such as https://magi.example.com.")
    if not re.fullmatch(r"[!-~]+", token):
        raise SetupError("MAGI_URL is set, so MAGI_TOKEN must hold a token of that server.")
    return Address(url.rstrip("/"), token)
