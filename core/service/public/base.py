"""What all requests and answers share."""

from typing import Annotated

from pydantic import AfterValidator, ConfigDict

from core.locales import Language, say
from core.records import Record
from core.service.caller import Caller

LONGEST_WAIT = 300
"""The seconds that one call waits at most. A longer wait is several calls."""


def storable(text: str) -> str:
    """JSON can spell characters that no database takes."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError("it holds half of a surrogate pair") from None
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    return text


Text = Annotated[str, AfterValidator(storable)]


class Request(Record):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Answer(Record):
    model_config = ConfigDict(
        use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )


class Failure(Answer):
    error: str


def warnings_for(caller: Caller) -> tuple[str, ...]:
    return (say(Language.EN, "api.rotate_key"),) if caller.leaked_by else ()
