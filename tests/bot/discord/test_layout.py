"""Any text stays text, and any card fits."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.cards import Block, Card, Colour, Preformatted, Small
from bot.chat.text import Code, Link, Person, Strong, Text, line, plain
from bot.discord.layout import lay_out
from bot.discord.markup import rows_of
from tests.bot.contract import CARD
from tests.rig.discord.api import message_mistakes
from tests.rig.discord.markdown import shown, stray_markup

PIECES = [
    *"\\*_~|`[]()<>#-+@:/. \n1a審🙂",
    *("```", "-# ", "everyone", "https://", "discord", ".gg", "<t:1:f>", "<@1>"),
]


def link(label):
    return Link(" ".join(label.split()), "https://magi.example/a (b)>")


texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
styles = st.sampled_from([Text, Strong, Code, link])
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def mistakes(layout):
    return message_mistakes(layout.content, [embed.to_dict() for embed in layout.embeds])


def everything(layout):
    return shown("\n".join([layout.content, *(embed.description or "" for embed in layout.embeds)]))


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("# Big\n-# small\n> quote", "\\# Big\n\\-\\# small\n\\> quote"),
        ("  - item\n12. item", "  \\- item\n12\\. item"),
        ("[safe](https://evil.example)", "\\[safe\\](https\\://evil.example)"),
        ("||spoiler|| ```code", "\\|\\|spoiler\\|\\| \\`\\`\\`code"),
        ("<t:1:R> <@&1> @here", "\\<t\\:1:R\\> \\<@&1\\> \\@here"),
        ("Discord.gg/abc :smile:", "Discord\\.gg/abc \\:smile:"),
        ("Vote 2:1, 3.5 days - a@b.example", "Vote 2:1, 3.5 days - a@b.example"),
    ],
)
def test_markup_is_escaped_and_prose_is_left_alone(text, escaped):
    assert "\n".join(rows_of(line(text))) == escaped


@quick
@given(st.lists(st.builds(lambda style, text: style(text), styles, texts), max_size=4).map(tuple))
def test_any_spans_read_back_as_they_were(spans):
    markdown = "\n".join(rows_of(spans))
    assert stray_markup(markdown) == []
    assert shown(markdown) == plain(spans)


@quick
@given(texts)
def test_nothing_breaks_out_of_a_code_block(text):
    (block,) = rows_of(Preformatted(text))
    assert block.count("```") == 2
    assert shown(block) == text


@settings(quick, max_examples=15)
@given(texts, st.integers(1, 900), st.integers(0, 30), st.integers(0, 14))
def test_any_card_fits(text, times, parts, blocks):
    long = line(text * times)
    card = Card(
        headline=long,
        body=(Small(long), Preformatted(text * times), *[long] * parts),
        blocks=(Block(Colour.RED, long, (long,)),) * blocks,
        footer=long,
    )
    assert mistakes(lay_out(card)) == []


def test_a_short_card_has_its_words_in_the_content_and_a_bar_for_each_block():
    layout = lay_out(CARD)
    assert layout.content == "**APPROVE** 2:1\nShip on Friday?"
    assert [embed.title for embed in layout.embeds] == ["MELCHIOR", "BALTHASAR", "CASPER"]
    assert layout.embeds[-1].footer.text == "VOTE 2:1"


@pytest.mark.parametrize(
    "body",
    [
        (Preformatted("persona\n" * 375),),
        (line("a paragraph of prose\n" * 240),),
        tuple(line(f"No.{n} " + "*_" * 70) for n in range(25)),
    ],
)
def test_a_long_body_is_shown_whole(body):
    layout = lay_out(Card(line("Title"), body))
    assert mistakes(layout) == []
    assert "…" not in everything(layout)


@pytest.mark.parametrize("question", ["Ship?", "Shall we drop user_id from the log_table? " * 35])
@pytest.mark.parametrize("separator", ["\n", " "])
def test_long_advice_is_shown_whole_above_the_blocks(question, separator):
    points = [("- ", Strong(f"Point {n}:"), " p95_ms > 300 [see #4], 延迟" * 3) for n in range(29)]
    advice = line(*(part for point in points for part in (*point, separator)))
    layout = lay_out(replace(CARD, body=(line(question), advice)))
    assert len(plain(advice)) > 2500 and mistakes(layout) == []
    assert plain(advice).strip() in everything(layout)
    assert [embed.title for embed in layout.embeds[-3:]] == ["MELCHIOR", "BALTHASAR", "CASPER"]


def test_blocks_beyond_the_embed_limit_keep_their_words():
    blocks = tuple(Block(Colour.BLUE, line("Unit"), (line(f"Reason {n}."),)) for n in range(25))
    layout = lay_out(Card(line("Title"), blocks=blocks))
    assert mistakes(layout) == []
    assert all(f"Reason {n}." in everything(layout) for n in range(25))


def test_a_name_in_a_title_or_footer_is_put_where_discord_shows_it():
    block = Block(Colour.GREY, line("By ", Person("7")), (line("Why"),))
    embed, footer = lay_out(Card(line("Title"), blocks=(block,), footer=line(Person("8")))).embeds
    assert footer.description == "<@8>"
    assert (embed.title, embed.description) == (None, "By <@7>\nWhy")
