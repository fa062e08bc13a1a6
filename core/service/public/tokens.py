"""What may be shown of a token."""

from pydantic import AwareDatetime

from core.records import Record, Scope

NAME_LIMIT = 40
MOST_TOKENS = 25
"""In one channel. That many fit in a menu."""


class ListedToken(Record):
    name: str
    scope: Scope
    owner: str
    admin: bool
    created_at: AwareDatetime
