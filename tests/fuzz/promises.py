"""What must hold for whatever a parser returns."""

import json
from contextlib import contextmanager

from bot.slack.cards import message
from core.locales import Language, Refusal


@contextmanager
def may_be_refused():
    try:
        yield
    except Refusal as refusal:
        can_be_said(refusal.reason)


def can_be_said(*sentences):
    for sentence in filter(None, sentences):
        for language in Language:
            sentence.say(language).encode()


def can_be_stored(record):
    assert type(record).model_validate_json(record.model_dump_json()) == record


def can_be_sent(value):
    json.dumps(value, ensure_ascii=False, allow_nan=False).encode()


def can_be_drawn(*cards):
    for card in cards:
        can_be_sent(message(card, {}))
