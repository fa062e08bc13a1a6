"""Changes to a text that keep enough of its shape to get past a parser's first checks."""

import json
from contextlib import suppress
from random import Random

import atheris

ODD_TEXTS = [
    *" \t\n\r\0\x0b\x1b\x1c\x85\xa0\u2028\u200b\u202e\u3000\u0301\ufe0f\ufeff",
    *"İıſßǅﬁ²½①٣０🦉字{}[]()<>\"'`\\*_#|~:：,，.?？-—=@%&",
    *("0", "-1", "99999999999", "1e999", "9" * 5000, "{0}", "%s", "\\u0000", "\\ud800"),
]
ODD_VALUES = [
    *(None, True, False, "", " ", [], {}, [None], [[]], [{}], {"": None}),
    *(0, 1, 2, -1, 0.5, 999_999_999, 2**31, 2**63, -(2**63), 10**400, 1e308),
    *(float("inf"), float("nan"), "NaN", "\0", "\ud83d", "a\nb"),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "9999-12-31T23:59:59Z"),
    *("0001-01-01", "9999-12-31", "2026-03-01T09:30:00"),
]
STRETCH = 20_000


def mutated(parser, data, longest, seed):
    """libFuzzer's own changes to bytes take turns with ours to words, lines and JSON values."""
    random = Random(seed)
    change = random.choice([None, _in_words, _in_words, _in_lines, _in_values, _in_values])
    if change is None:
        return atheris.Mutate(data, min(len(data) + 20, longest))
    text = change(data.decode(errors="ignore"), parser, random)
    return text.encode(errors="backslashreplace")[:longest]


def stretched(text, random):
    """Repeat a few characters very often, to show up work that grows faster than the text."""
    start = random.randint(0, len(text))
    piece = text[start : start + random.choice([1, 1, 2, 3, 5, 9])].replace("\n", " ") or " "
    return text[:start] + piece * (STRETCH // len(piece)) + text[start:]


def _in_words(text, parser, random):
    edges = [0, len(text), *(i + 1 for i, each in enumerate(text) if each in ' \n"')]
    start = random.choice([random.choice(edges), random.randint(0, len(text))])
    word = random.choice(random.choice([parser.WORDS, parser.WORDS, ODD_TEXTS]))
    return text[:start] + word + text[start + random.choice([0, 0, 0, 1, 4, 12]) :]


def _in_lines(text, parser, random):
    lines = text.split("\n")
    others = random.choice([text, random.choice(parser.SEEDS)]).split("\n")
    here, there = random.randint(0, len(lines)), random.randrange(len(others))
    lines[here : here + random.randint(0, 2)] = others[there : there + random.randint(0, 3)]
    return "\n".join(lines)


def _in_values(text, parser, random):
    """The JSON may be the whole text, or one of its lines."""
    for part in (text, random.choice(text.split("\n"))):
        with suppress(ValueError, RecursionError):
            if places := list(_places(value := json.loads(part))):
                _change_one(places, parser, random)
                return text.replace(part, json.dumps(value, ensure_ascii=False), 1)
    return _in_words(text, parser, random)


def _change_one(places, parser, random):
    (holder, key), (other_holder, other_key) = random.choices(places, k=2)
    match random.randrange(6):
        case 0:
            del holder[key]
        case 1:
            holder[key] = json.loads(json.dumps(other_holder[other_key]))
        case 2:
            holder[key] = random.choice(parser.WORDS)
        case 3 | 4 if isinstance(holder[key], str):
            holder[key] = _in_words(holder[key], parser, random)
        case _:
            holder[key] = random.choice(ODD_VALUES)


def _places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
