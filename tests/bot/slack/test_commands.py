from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.flows.catalogue import catalogue
from bot.settings import ChatSettings
from bot.slack.commands import parse
from core.locales import Refusal
from tests.bot.contract import CATALOGUE


def read(typed, catalogue=CATALOGUE):
    slash, _, text = typed.partition(" ")
    invoked = parse(catalogue, slash, text)
    return invoked.command.name, invoked.options


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("--critical Ship?", {"tier": "critical"}),
        ("Ship? --NORMAL", {"tier": "normal"}),
        ("Ship?--critical", {"tier": "critical"}),
        ("—critical Ship? –terminal", {"tier": "critical", "terminal": "true"}),
        ("--critical Ship? --critical", {"tier": "critical"}),
        ("--label=ops Ship?", {"label": "ops"}),
        ("--label = ops\nShip?", {"label": "ops"}),
        ('--context="two\nlines" Ship?', {"context": "two\nlines"}),
        ("—context “it’s late” Ship?", {"context": "it’s late"}),
        ("--context \"it's late” Ship?", {"context": "it's late"}),
        ("--context 'it's late' Ship?", {"context": "it's late"}),
        ("Ship? --context 「金曜 夜」", {"context": "金曜 夜"}),
        ('Ship? --context "try --normal"', {"context": "try --normal"}),
        ('Ship? --context "why not?"', {"context": "why not?"}),
        ('--option A --option "B\nc" Ship?', {"option": "A\nB c"}),
        ("Ship? --option on Friday --option next week", {"option": "on Friday\nnext week"}),
        ("Ship? --context it is late --label ops", {"context": "it is late", "label": "ops"}),
    ],
)
def test_flags_stand_before_or_after_the_question(text, options):
    assert read(f"/magi {text}") == ("", {"question": "Ship?", **options})


@pytest.mark.parametrize(
    "question",
    [
        "Isn't Bob's \"plan B\"\n\n  good enough?",
        "--force push to main?",
        "Run it with --dry-run",
        "Should we pass --critical to the script?",
        "Should we drop --label?",
        "Should we use --label ops?",
        "Should we use --option a or --option b in the tool?",
        "Add a --label option to the tool",
        "Ship — normal people want it",
        "show the demo to Bob",
        "show 7?",
        "history repeats itself?",
        "history 重要吗？",
        "historyless",
    ],
)
def test_a_question_stays_as_it_was_typed(question):
    assert read(f"/magi {question}") == ("", {"question": question})


@pytest.mark.parametrize(
    ("typed", "name", "options"),
    [
        ("/magi", "", {}),
        ("/magi --critical", "", {"tier": "critical"}),
        ("/magi show MAGI-DECISION No.0007", "show", {"number": "7"}),
        ("/magi show 7", "show", {"number": "7"}),
        ("/magi Show No.0007", "show", {"number": "7"}),
        ("/magi show\u3000＃７", "show", {"number": "7"}),
        ("/magi history", "history", {}),
        ("/magi history 上线 friday", "history", {"words": "上线 friday"}),
        ("/magi history of it --normal", "", {"question": "history of it", "tier": "normal"}),
        ("/magi ask history", "ask", {"question": "history"}),
        ("/magi ask --critical Ship?", "ask", {"question": "Ship?", "tier": "critical"}),
        ("/method list", "list", {}),
        ("/method list the servers", "", {"task": "list the servers"}),
        ("/method ON", "mode", {"mode": "on"}),
        ("/method on call rota", "", {"task": "on call rota"}),
        ("/method --file x", "", {"task": "--file x"}),
        ("/method", "", {}),
    ],
)
def test_a_first_word_is_a_subcommand_only_when_the_rest_fits(typed, name, options):
    assert read(typed) == (name, options)


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("/magi --critical Ship? --normal", "command.flags_clash"),
        ("/magi --label a --label b Ship?", "command.flag_twice"),
        ("/magi Ship?" + " --option a" * 4, "command.flag_too_often"),
        ("/magi Ship? --critcal", "command.flag_stray"),
        ("/magi Ship? --critical please", "command.flag_stray"),
        ("/magi Ship? --label", "command.flag_needs_value"),
        ("/magi --label --critical Ship?", "command.flag_needs_value"),
        ('/magi --label "" Ship?', "command.flag_needs_value"),
        ('/magi --context "it is late Ship?', "command.flag_quotes"),
        ("/magi show", "slack.incomplete_command"),
        ("/other Ship?", "slack.unknown_command"),
    ],
)
def test_what_cannot_be_read_is_refused(typed, code):
    with pytest.raises(Refusal, match=code):
        read(typed)


def test_the_operator_may_rename_a_command():
    renamed = replace(CATALOGUE, root_names={"magi": "council", "method": "plan"})
    assert read("/council show 7", renamed) == ("show", {"number": "7"})


PIECES = ["--label", "—context", "--critical", "--x", "=", '"', "“", "”", "'", "?", " ", "\n", "好"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_every_value_is_a_piece_of_what_was_typed(text):
    try:
        _, options = read(f"/magi {text}")
    except Refusal as refusal:
        assert refusal.reason.args["flag"].lstrip("-") in text
    else:
        assert all(value and value in text for value in options.values())


async def test_a_mistyped_command_is_reported_with_its_text(bot, alice):
    await alice.type("/magi --critical --normal 要上线吗？")
    assert bot.event.text == "--critical --normal 要上线吗？"
    assert bot.event.reason.code == "command.flags_clash"


@pytest.mark.parametrize(
    ("text", "name", "question"),
    [
        ("poll Should we ship?", "poll", "Should we ship?"),
        ("poll ship on Friday?", "poll", "ship on Friday?"),
        ("poll The blue logo?", "poll", "The blue logo?"),
        ("poll the blue logo? --until 2h", "poll", "the blue logo?"),
        ("Poll Ship? --anonymous", "poll", "Ship?"),
        ("poll the customers about it?", "", "poll the customers about it?"),
        ("Poll customers first? --critical", "", "Poll customers first?"),
        ("ask poll customers first?", "ask", "poll customers first?"),
    ],
)
def test_poll_is_a_subcommand_unless_it_is_the_question_s_verb(text, name, question):
    command, options = read(f"/magi {text}", catalogue(ChatSettings.model_construct()))
    assert (command, options["question"]) == (name, question)
