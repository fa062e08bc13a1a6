"""Typed commands with their flags, and the filters, durations and days that flags carry."""

import re
from datetime import timedelta

from bot.chat.flags import is_flag, split_flags
from bot.flows.catalogue import catalogue
from bot.flows.votes.asking import ASK_OPTIONS
from bot.settings import ChatSettings
from bot.slack.commands import parse
from core.council.history import Filters
from core.council.polls import PollTerms
from core.service.history.typed_filters import filters_in
from core.service.votes.outcomes import day_in
from tests.fuzz.promises import can_be_sent, can_be_stored, may_be_refused

CATALOGUE = catalogue(ChatSettings(_env_file=None))
OPTIONS = [option for command in CATALOGUE.commands for option in command.options]
NAMES = {x.name for x in (*CATALOGUE.commands, *OPTIONS)}.union(*(x.choices for x in OPTIONS))
TIMES = ["90m", "1h30m", "2 days", "3天后", "1.5 weeks", "2026", "2026年3月", "2026-03-10"]
TIMES += ["3/4/2026", "13.4.2026", "10 March 2027", "Mar 10, 2027 12 pm", "2027年1月5日"]

SEEDS = [
    "--critical Ship on Friday? --label = ops",
    "—context “it’s late” Should we pass --critical to the script? –terminal",
    "Ship? --option on Friday --option 'next week' --context 「金曜 夜」",
    '--context="two\nlines" 要上线吗？--normal',
    "poll The blue logo? --until 2h --anonymous",
    "history 上线 friday --verdict veto --since 2026-03 --until 3d --label ops",
    "ask --critical history",
    "show No.0007",
    *(command.name for command in CATALOGUE.commands),
    *TIMES,
]
WORDS = [*sorted(NAMES), *(f" --{name} " for name in sorted(NAMES)), *TIMES, *"\"“”'‘’「」=＝?？。"]


def check(text):
    for slash in ("/magi", "/method"):
        with may_be_refused():
            _check_command(text, parse(CATALOGUE, slash, text))
    with may_be_refused():
        _check_flags(*split_flags(text, ASK_OPTIONS))
    _check_values({"since": text, "until": text})


def _check_command(text, invoked):
    declared = {option.name: option for option in invoked.command.options}
    can_be_sent(invoked.options)
    assert all(value.strip() for value in invoked.options.values())
    if not any(declared[name].kind == "number" for name in invoked.options):
        held = " ".join((*NAMES, *invoked.options.values())).lower()
        lost = [word for word in set(re.findall("[a-z]+", text.lower())) if word not in held]
        assert not lost
    _check_values(invoked.options)


def _check_flags(question, options):
    """Typed again with every value in quotes, the flags read the same."""
    if re.search(r"[\"“”]|--|[—–－]", question + "".join(options.values())):
        return
    typed = []
    for option in (each for each in ASK_OPTIONS if is_flag(each) and each.name in options):
        value = options[option.name]
        if option.kind in ("switch", "choice"):
            typed.append(f"--{value if option.choices else option.name}")
        else:
            values = value.split("\n") if option.repeats else [value]
            typed += (f'--{option.name} "{each}"' for each in values)
    assert split_flags(" ".join((*typed, question)), ASK_OPTIONS) == (question, options)


def _check_values(options):
    for name in options.keys() & Filters.model_fields.keys():
        with may_be_refused():
            can_be_stored(filters_in({name: options[name]}))
    if until := options.get("until"):
        with may_be_refused():
            assert PollTerms.typed(until, anonymous=False).lasts > timedelta()
        with may_be_refused():
            day_in(until)
