"""What the panel's routes share."""

from typing import Annotated, Any, TypeVar

from fastapi import Depends, Path, Request
from fastapi.exceptions import RequestValidationError
from pydantic import Base64Bytes, Field, ValidationError

from bot.api.callers import page_language, signed_in
from bot.views.words import Words
from core.locales import Language
from core.service.caller import Caller
from core.service.public.base import Request as Body
from core.service.public.base import Text

B = TypeVar("B", bound=Body)
Json = dict[str, Any]
Number = Annotated[int, Path(ge=1, lt=2**31)]


class Written(Body):
    text: Text = ""


class Pick(Body):
    index: int = Field(ge=0)


class SentFile(Body):
    name: Text
    data: Base64Bytes


async def _words(request: Request) -> Words:
    """The reader's own language, which a use case does not turn into that of its record."""
    return Words(page_language(request) or Language.EN)


SignedIn = Annotated[Caller, Depends(signed_in)]
Wording = Annotated[Words, Depends(_words)]


async def large_body(request: Request, kind: type[B]) -> B:
    """FastAPI would read a declared body before it knows who sends it."""
    try:
        return kind.model_validate_json(await request.body())
    except ValidationError as error:
        raise RequestValidationError(error.errors(include_input=False)) from None


def done(caller: Caller, **fields: object) -> Json:
    """The answer to a write. The page tells its sender to rotate a secret that was masked."""
    return {"masked": bool(caller.leaked_by), **fields}
