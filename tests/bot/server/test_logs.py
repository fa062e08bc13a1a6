import logging
import sqlite3

import pytest
from pydantic import BaseModel

from bot.server import logs
from bot.slack.api import SlackError

PRIVATE = "Should we let Dana go?"


class Count(BaseModel):
    value: int


def written(message, *args, error=None, ours=True):
    source = logs.__file__ if ours else logging.__file__
    raised = error and (type(error), error, error.__traceback__)
    record = logging.LogRecord("some.logger", logging.ERROR, source, 7, message, args, raised, "f")
    return logs.DiscreetFormatter().format(record)


def test_a_traceback_has_the_stack_and_the_causes_but_not_their_words():
    with pytest.raises(KeyError) as caught:
        try:
            Count(value=PRIVATE)
        except ValueError as error:
            raise KeyError(PRIVATE) from error
    text = written("A flow failed", error=caught.value)
    assert "KeyError\n" in text and "Caused by ValidationError" in text and "test_logs.py" in text
    assert "Dana" not in text


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (SlackError("invalid_auth"), "SlackError: invalid_auth"),
        (sqlite3.OperationalError("database or disk is full"), "disk is full"),
        (OSError(28, "No space left on device", PRIVATE), "No space left on device"),
    ],
)
def test_causes_that_quote_nothing_are_given(error, shown):
    assert written("Failed", error=error).endswith(shown)


def test_a_library_is_heard_but_not_quoted():
    assert written(f"Unhandled: {PRIVATE}", ours=False).endswith("reported in f (__init__.py:7)")
    assert written("Rate limited on %s", PRIVATE, ours=False).endswith("Rate limited on %s")


def test_a_key_is_masked_even_in_our_own_message():
    assert written("Using %s", "xoxb-" + "1234567890-abcdef").endswith("Using [secret]")
