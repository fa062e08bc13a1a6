"""How every command ends when something goes wrong."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

from bot.cli.screen import warn
from bot.client.interface import Refused
from core.findings import SetupError
from core.locales import Language, Refusal

FAILED = 1
WRONG_USAGE = 2
NOT_APPROVED = 3
STILL_WAITING = 4


def fail(message: str, code: int = FAILED) -> NoReturn:
    warn(message)
    raise typer.Exit(code)


@contextmanager
def wrong_usage() -> Iterator[None]:
    """A refusal in here is about what was typed."""
    try:
        yield
    except Refusal as refusal:
        fail(refusal.reason.say(Language.EN), WRONG_USAGE)


def require_utf8(*texts: str) -> None:
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        fail("The text is not UTF-8. Convert it, or set your terminal to UTF-8.", WRONG_USAGE)


class ExplainingGroup(TyperGroup):
    """Gives a message in place of a traceback for whatever is not a bug."""

    def invoke(self, ctx: Any) -> None:
        try:
            try:
                super().invoke(ctx)
            finally:
                # Left to the end of the process, a closed pipe or a full disk would be a crash.
                sys.stdout.flush()
        except BrokenPipeError:
            raise  # typer ends quietly on this, as it does on Ctrl-C
        except SetupError as error:
            fail(str(error), WRONG_USAGE)
        except Refusal as refusal:
            fail(refusal.reason.say(Language.EN))
        except (Refused, OSError) as error:
            fail(str(error))
        except _database_errors() as error:
            fail(f"The ledger failed: {getattr(error, 'orig', error)}")


def _database_errors() -> tuple[type[Exception], ...]:
    """A command that has not loaded the ledger cannot have failed in it, and need not load it."""
    errors = sys.modules.get("core.service.errors")
    return errors.STORAGE_ERRORS if errors else ()
